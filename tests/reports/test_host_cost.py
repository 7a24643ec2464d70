"""docs/host-cost.json against its limits and targets, and against the library of today.

Instructions and the model's time are counted, so no test here depends on the machine's speed.
"""

import json
from collections import Counter

import pytest

from pqflow.reports import recorded
from pqfpga.bench import host_cost, peers
from pqfpga.bench.targets import LARGE_BATCH
from pqfpga.cli import main
from pqfpga.families import SCHEMES, family_of
from scripts.performance.host_cost import counts, estimate, pages
from scripts.performance.host_cost.guests import Caller, Guests
from scripts.performance.host_cost.plan import Call, Costs, Pace, Session

ADVICE = "run python -m scripts.performance.host_cost"
TOLERANCE = 0.05
# The heap's layout depends even on a path's length, and has moved a call by 2,300 instructions.
ALLOCATOR_INSTRUCTIONS = 5_000
# These IPs are so fast beside the host that the call misses its share, as measurements.md says.
# It is held to its record alone.
HOST_BOUND = [
    {"scheme": "falcon-512", "call": "verify"},
    {"scheme": "ml-dsa-44", "overlay": "zcu104-mldsa-signer", "language": "Python"},
    {"scheme": "hawk-256"},
]

each_limited_scheme = pytest.mark.parametrize(
    "scheme",
    [pytest.param(s, marks=pytest.mark.family(family_of(s).name)) for s in counts.LIMITED_SCHEMES],
)


def each_of(callers):
    return pytest.mark.parametrize("caller", callers, ids="-".join)


@pytest.fixture(scope="module")
def guests(tmp_path_factory):
    return Guests(tmp_path_factory.mktemp("guests"))


def recorded_for(part, scheme, caller):
    entries = host_cost.entries(host_cost.load(), part, scheme)
    return [entry for entry in entries if (entry["language"], entry["place"]) == caller]


def about(instructions, entry):
    is_steady = (entry["language"], entry["call"]) == ("C", "verify")  # it takes no large block
    slack = 0 if is_steady else ALLOCATOR_INSTRUCTIONS
    return pytest.approx(instructions, rel=TOLERANCE, abs=slack)


def check_counts(now, before):
    def figures(entry):
        return entry["first"], entry["first"] + (counts.ITEMS - 1) * entry["further"]

    for entry, old in zip(now, before, strict=True):
        assert counts.is_within_limits(entry), f"over its limit: {entry}"
        assert figures(entry) == about(figures(old), entry), ADVICE


def check_estimates(now, before):
    def figures(entry):
        return entry["fabric_microseconds"], entry["microseconds"]["assumed"]

    for entry, old in zip(now, before, strict=True):
        is_large = entry["batch"] == LARGE_BATCH and entry["place"] == "cached"
        if is_large and not any(call.items() <= entry.items() for call in HOST_BOUND):
            assert estimate.share(entry) >= estimate.MIN_SHARE, f"short of its share: {entry}"
        assert figures(entry) == pytest.approx(figures(old), rel=TOLERANCE), ADVICE
        assert entry["events"]["instruction"] == about(old["events"]["instruction"], entry), ADVICE


# ---- The record


@pytest.mark.slow
def test_the_record_has_every_scheme_under_todays_assumptions_and_cycles():
    assert host_cost.load()["estimates"]["assumptions"] == estimate.ASSUMPTIONS, ADVICE
    for scheme in SCHEMES:
        due = estimate.workloads(recorded.load_record(), scheme)
        for caller in estimate.CALLERS:
            times = [
                each["fabric_microseconds"] for each in recorded_for("estimates", scheme, caller)
            ]
            mhz = estimate.ASSUMPTIONS["fabric_mhz"]
            assert times == pytest.approx([each.cycles / mhz for each in due], abs=0.01), ADVICE
        assert all(recorded_for("counts", scheme, caller) for caller in counts.CALLERS), ADVICE


@pytest.mark.slow
@each_limited_scheme
@each_of(counts.CALLERS)
def test_a_call_is_within_its_limits_and_takes_what_is_recorded(guests, caller, scheme):
    check_counts(counts.count(guests, caller, [scheme]), recorded_for("counts", scheme, caller))


@pytest.mark.slow
@each_limited_scheme
@each_of(estimate.CALLERS)
def test_a_batch_reaches_its_share_and_a_call_takes_what_is_recorded(guests, caller, scheme):
    now = estimate.estimate(guests, caller, recorded.load_record(), [scheme])
    check_estimates(now, recorded_for("estimates", scheme, caller))


def test_the_checks_fail_at_a_limit_at_a_share_and_on_a_stale_record():
    count = {"scheme": "falcon-512", "language": "C", "call": "verify", "first": 10_000}
    count["further"] = 1_500
    check_counts([count], [count | {"first": 10_200}])
    with pytest.raises(AssertionError, match="over its limit"):
        check_counts(*[[count | {"further": 1_501}]] * 2)
    with pytest.raises(AssertionError, match=ADVICE):
        check_counts([count], [count | {"first": 10_600}])
    batch = {"language": "C", "call": "verify", "batch": LARGE_BATCH, "place": "cached"}
    batch |= {"events": {"instruction": 1000}, "microseconds": {"assumed": 100}}
    batch |= {"fabric_microseconds": 80, "scheme": "ml-dsa-44"}
    check_estimates([batch], [batch])
    with pytest.raises(AssertionError, match="short of its share"):
        check_estimates(*[[batch | {"fabric_microseconds": 79}]] * 2)
    with pytest.raises(AssertionError, match=ADVICE):
        check_estimates([batch], [batch | {"events": {"instruction": 940}}])


# ---- The method


@pytest.mark.slow
@each_of([Caller("C", "csim"), Caller("Python", "board")])
def test_leaving_out_the_device_leaves_out_nothing_of_the_library(guests, caller):
    calls = [Call("verify", 2)]
    session = Session("falcon-512", calls * 2, calls)
    ((_, kept),), ((_, whole),) = (
        guests.profile(caller, [session], **options) for options in ({}, {"leave_out": ()})
    )
    ours = "caller" if caller.language == "C" else "_core.abi3.so"

    def of_library(profile):
        found = Counter()
        for function, count in profile.items():
            # Callgrind numbers what it takes for recursion. Cython's are the fake board's glue too.
            name = function.name.partition("'")[0]
            if function.file == ours and "call_kernel" not in name and "_ask_model" not in name:
                found[name] += count
        return {
            name: count for name, count in found.items() if not name.startswith(("__Pyx", "0x"))
        }

    assert of_library(kept) == of_library(whole)
    assert {"pqfpga_lay_out", "pqfpga_read_results"} <= set(of_library(kept))
    assert whole.total() > 20 * kept.total()
    if caller.place == "board":
        assert {"read_register", "write_register", "flush", "invalidate"} <= set(of_library(kept))
    else:
        assert {f.file for f in kept} <= {ours, "libc.so.6", "ld-linux-x86-64.so.2"}


def timed(guests, *calls, place="cached"):
    ((_, *accounts),) = guests.time(Caller("C", place), [Session("falcon-512", calls, calls)])
    return accounts


@pytest.mark.slow
def test_the_models_time_is_the_sum_of_its_parts_when_nothing_overlaps(guests):
    paces = {"verify": Pace(4000, 2000)}
    slow = Costs(instruction=2, system_call=1000, register_access=100, cache_line=7)
    free, account = timed(guests, Call("verify", paces=paces), Call("verify", 1, slow, paces))
    assert free["nanoseconds"] == 6000
    events = account["events"]
    assert events["system_call"] >= 2  # the lock is taken and given back
    spent = sum(events[name] * cost for name, cost in slow._asdict().items())
    assert account["nanoseconds"] == pytest.approx(spent, abs=1)
    idle = account["before"]["nanoseconds"] + account["after"]["nanoseconds"]
    assert account["nanoseconds"] == pytest.approx(6000 + idle, abs=2)


@pytest.mark.slow
def test_a_fast_host_hides_behind_the_fabric_and_a_slow_one_starves_it(guests):
    paces = {"verify": Pace(0, 2500)}
    fast, slow = timed(guests, *(Call("verify", 256, Costs(ns), paces) for ns in (0.1, 20)))
    assert fast["nanoseconds"] < 1.02 * 256 * 2500
    assert slow["between"]["nanoseconds"] > 256 * 2500


@pytest.mark.slow
def test_a_long_wait_sleeps_and_pays_for_the_overshoot(guests):
    paces = {"verify": Pace(0, 1.1e6)}
    (account,) = timed(guests, Call("verify", 1, Costs(instruction=1, sleep=5e6), paces))
    assert account["events"]["sleep"] == 1
    assert account["after"]["nanoseconds"] > 4.9e6


# ---- What is made of the record


def toy_record():
    def timing(caller, microseconds):
        ends = {"assumed": microseconds, "least": 2 * microseconds, "most": microseconds / 2}
        call = {"scheme": "s", "call": "sign_first", "batch": 10, "overlay": None}
        place = dict(zip(("language", "place"), caller, strict=True))
        return call | place | {"fabric_microseconds": 50, "microseconds": ends}

    def software(name, is_same_scheme=True, **means):
        steps = {step: {"mean": mean} for step, mean in means.items()}
        return {
            "scheme": "s",
            "name": name,
            "is_same_scheme": is_same_scheme,
            "instructions": steps,
        }

    assumed = {"processor_mhz": 1000, "software_ipc": {"assumed": 1, "least": 0.5, "most": 2}}
    timings = [timing(host_cost.PYTHON, 100), timing(host_cost.C, 200)]
    candidates = [
        software("plain", sign=50_000),
        software("prepared", prepare=30_000, sign=40_000),
        software("another scheme", is_same_scheme=False, sign=1),
    ]
    return {
        "estimates": {"assumptions": assumed, "entries": timings},
        "board_software": {"entries": candidates},
    }


def test_a_rate_stands_beside_the_fastest_software_of_the_same_scheme():
    record = toy_record()
    (first,) = host_cost.estimates(record, "s")
    assert (first.fabric_per_second, first.python.assumed, first.c.assumed) == (2e5, 1e5, 5e4)
    assert first.software == ("plain", 50_000, (20_000, 10_000, 40_000))
    assert first.speedup == (5, 1.25, 20)
    for entry in record["estimates"]["entries"]:
        entry["call"] = "sign"
    assert host_cost.estimates(record, "s")[0].software.name == "prepared"


def test_at_200_mhz_only_the_fabrics_part_of_a_call_grows():
    record = host_cost.load()
    for entry in record["estimates"]["entries"]:
        entry["fabric_microseconds"] = 40 * entry["batch"]
        entry["microseconds"]["assumed"] = (40 + 50) * entry["batch"]
    table = pages.rates(record, recorded.load_record())
    assert list(table.headings[-2:]) == ["Fabric at 200 MHz", "Python at 200 MHz"]
    assert {tuple(row[-2:]) for row in table.rows} == {("20,000", "10,000")}


def test_bench_gives_the_recorded_counts_and_calls_the_rate_an_estimate(capsys, monkeypatch):
    monkeypatch.setattr(peers, "_MIN_SECONDS", 0)
    command = ["bench", "--scheme", "ml-dsa-44", "--backend", "csim", "--ops", "verify"]
    command += ["--count", "1", "--batch", "1"]
    assert main([*command, "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    count = recorded_for("counts", "ml-dsa-44", ("Python", "board"))[0]
    shown = {key: count[key] for key in ("call", "language", "first", "further")}
    assert shown in result["host_instructions"]["rows"]
    timing = recorded_for("estimates", "ml-dsa-44", host_cost.PYTHON)[0]
    rate = result["board_estimate"]["rows"][0]["python_per_second"]["assumed"]
    assert rate == 1e6 / timing["microseconds"]["assumed"]

    assert main(command) == 0
    text = capsys.readouterr().out
    assert f"{count['first']:,} + {count['further']:,}" in text
    assert host_cost.rounded(rate) in text
    assert "an estimate" in text
    assert "0.5 instructions a cycle" in text


def test_a_scheme_that_the_record_lacks_is_benchmarked_without_it(capsys, monkeypatch):
    monkeypatch.setattr(peers, "_MIN_SECONDS", 0)
    monkeypatch.setattr(host_cost, "load", toy_record)
    command = "bench --scheme ml-dsa-44 --backend csim --ops verify --count 1 --batch 1 --json"
    assert main(command.split()) == 0
    (result,) = json.loads(capsys.readouterr().out)["results"]
    assert (result["host_instructions"], result["board_estimate"]) == (None, None)
