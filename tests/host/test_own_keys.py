"""When the library gives each job of a verification its own key, and when a start has one."""

import random
from collections import Counter

import pytest

from pqfpga import Accelerator, bench
from pqfpga.falcon.point import Q
from pqfpga.runtime.interface import SELECT_OWN_KEYS
from pqfpga.runtime.messages import MAX_INLINE_BYTES
from tests.falcon.samples import with_field
from tests.host.callers import (
    Gate,
    each_simulator,
    first_run_held,
    queued,
    results,
    signer_of,
    usage,
)
from tests.support.devices import Watch
from tests.support.families import LARGEST, each_scheme, each_smallest_scheme, schemes
from tests.support.profile import flipped

AREA_BYTES = 512 << 10
# More items of one key than any family sends with a key each.
MANY = 20
OWN = "a key for each job"


@pytest.fixture
def signers(scheme):
    return [signer_of(scheme, name) for name in ("mine", "theirs", "third")]


@pytest.fixture
def watch(scheme):
    with Watch(scheme) as watch:
        # That of a board and of rtl.
        watch.acc._core.limit(max_jobs=4096)
        yield watch


def note_starts(watch):
    """Gives a list that will hold the key, or OWN, and the jobs of each verification."""
    starts = []

    def note(run):
        if run.role == "verify":
            has_own = run.selector & SELECT_OWN_KEYS
            starts.append((OWN if has_own else run.key.tobytes()[: run.key_bytes], run.count))

    watch.after = note
    return starts


def copied(item):
    """With a key that is equal, but never the same object."""
    return bytes(bytearray(item[0])), *item[1:]


def under_other_keys(item, count):
    """So many items that are not valid. Each key has lost another one, so it stays in range."""
    key = item[0]
    # From the middle on, where no family has a header or a part that must be invertible.
    ones = [bit for bit in range(4 * len(key), 8 * len(key)) if key[bit // 8] >> bit % 8 & 1]
    assert len(ones) >= count
    return [(flipped(key, bit), *item[1:]) for bit in ones[:count]]


def verify_many(acc, items):
    return acc.verify_many(*map(list, zip(*items, strict=True)))


@each_simulator
def test_items_under_different_keys_take_one_start(scheme, backend, signers):
    items = [signer.item() for signer in signers]
    # Under a key of its own, since two items of one key may be worth a start.
    items.insert(1, (signer_of(scheme, "fourth").public, *items[0][1:]))
    with Accelerator(scheme, backend=backend) as acc:
        assert verify_many(acc, items) == [True, False, True, True]
        assert [(each["starts"], each["jobs"]) for each in usage(acc, "verify")] == [(1, 4)]


@each_scheme
def test_common_keys_get_a_start_each_and_the_rest_share_one(watch, signers):
    first, second, third = (signer.item() for signer in signers)
    items = [*[first, second] * MANY, third, *under_other_keys(third, 9)]
    random.Random(1).shuffle(items)
    starts = note_starts(watch)
    verdicts = verify_many(watch.acc, map(copied, items))
    assert verdicts == [item in (first, second, third) for item in items]
    assert Counter(starts) == Counter([(first[0], MANY), (second[0], MANY), (OWN, 10)])


@each_smallest_scheme
def test_a_rare_key_that_has_no_company_is_the_key_of_its_start(watch, signers):
    common, rare = signers[0].item(), signers[1].item()
    starts = note_starts(watch)
    assert all(verify_many(watch.acc, [rare, *[common] * MANY]))
    assert starts == [(common[0], MANY), (rare[0], 1)]


@pytest.mark.parametrize(
    ("scheme", "enough"),
    [
        *(("falcon-512", 14), ("falcon-1024", 8)),
        *(("ml-dsa-44", 6), ("ml-dsa-65", 3), ("ml-dsa-87", 2)),
        *(("haetae-2", 6), ("haetae-3", 4), ("haetae-5", 3)),
        *(("hawk-256", 2), ("hawk-512", 2), ("hawk-1024", 3)),
    ],
)
def test_each_scheme_says_how_many_items_are_worth_a_start(watch, signers, enough):
    common, *rare = (signer.item() for signer in signers)
    starts = note_starts(watch)
    for count in (enough - 1, enough):
        assert all(verify_many(watch.acc, [common] * count + rare))
    assert starts == [(OWN, enough + 1), (common[0], enough), (OWN, 2)]


@each_smallest_scheme
def test_threads_that_wait_under_different_keys_join_one_batch(watch, signers):
    first, second, third = (signer.item() for signer in signers)
    acc, starts = watch.acc, note_starts(watch)
    # No key comes twice, since two items of one key may be worth a start.
    stray, other_stray = under_other_keys(first, 2)
    with first_run_held(watch, acc.verify, *first) as held:
        calls = [queued(acc.verify, *item) for item in (first, stray, second)]
        calls.append(queued(acc.verify_many, *map(list, zip(third, other_stray, strict=True))))
    assert results([held, *calls]) == [True, True, False, True, [True, False]]
    assert starts == [(first[0], 1), (OWN, 5)]


@each_smallest_scheme
@pytest.mark.parametrize("rare_is_first", [True, False])
def test_futures_join_by_their_key_if_it_is_common_among_all_that_wait(
    watch, signers, rare_is_first
):
    common, valid = signers[0].item(), signers[1].item()
    rare = [valid, *under_other_keys(valid, MANY - 1)]
    pairs = zip(rare, [common] * MANY, strict=True)
    items = [item for pair in pairs for item in (pair if rare_is_first else pair[::-1])]
    watch.before, starts = (gate := Gate()), note_starts(watch)
    watch.acc.submit_verify(*common)
    with gate:
        futures = [watch.acc.submit_verify(*copied(item)) for item in items]
    assert results(futures) == [item in (common, valid) for item in items]
    expected = [(OWN, MANY), (common[0], MANY)]
    assert starts[1:] == (expected if rare_is_first else expected[::-1])


@pytest.mark.parametrize("scheme", ["falcon-512"])
def test_a_key_that_the_ip_refuses_fails_its_own_future_alone(watch, signers):
    good, other = signers[0].item(), signers[1].item()
    bad = (with_field(good[0], 14, 14, Q), *good[1:])
    watch.before, starts = (gate := Gate()), note_starts(watch)
    watch.acc.submit_verify(*good)
    with gate:
        before, refused, after = (watch.acc.submit_verify(*item) for item in (good, bad, other))
    assert results([before, after]) == [True, True]
    with pytest.raises(ValueError, match="public key: a coefficient"):
        results([refused])
    assert starts[1:] == [(OWN, 3)]


@each_smallest_scheme
@pytest.mark.parametrize("instances", [1, 3])
def test_a_long_call_of_rare_keys_is_cut_like_any_other(scheme, signers, instances):
    valid = [signer.item() for signer in signers]
    items = [*under_other_keys(valid[0], 256 - len(valid)), *valid]
    random.Random(1).shuffle(items)
    sizes = []
    for batch in (items, [valid[0]] * len(items)):
        with Watch(scheme, instances) as watch:
            watch.acc._core.limit(max_jobs=4096)
            assert verify_many(watch.acc, batch) == [item in valid for item in batch]
        sizes.append([run.count for run in watch.runs])
    assert sizes[0] == sizes[1]


@pytest.mark.parametrize("scheme", schemes(chosen=LARGEST))
def test_keys_and_the_longest_inline_messages_fill_their_area_and_fit(watch, signers):
    valid = signers[0].item(bytes(MAX_INLINE_BYTES))
    items, spans = [*under_other_keys(valid, 59), valid], []
    watch.before = lambda run: spans.append(
        run.results.ctypes.data + run.results.nbytes - run.jobs.ctypes.data
    )
    assert verify_many(watch.acc, items) == [False] * 59 + [True]
    assert 0.9 * AREA_BYTES < max(spans) <= AREA_BYTES


@each_smallest_scheme
def test_the_benchmark_measures_a_batch_whose_keys_all_differ(monkeypatch, watch):
    calls, verify = [], watch.acc.verify_many
    monkeypatch.setattr(watch.acc, "verify_many", lambda *call: calls.append(call) or verify(*call))
    starts = note_starts(watch)
    bench.measure(watch.acc, "verify", runs=2, batch=3, own_keys=True)
    assert set(starts) == {(OWN, 3)}
    assert len({key for keys, _, _ in calls for key in keys}) == 6
    with pytest.raises(ValueError, match="sign takes no key for each item"):
        bench.measure(watch.acc, "sign", runs=1, batch=3, own_keys=True)
