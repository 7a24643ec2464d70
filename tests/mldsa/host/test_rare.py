"""ML-DSA's rare branches: the model confirms that each stored case reaches its own."""

import functools
from functools import partial
from itertools import islice

import pytest

from mldsa_cases import branches, forge, model, search
from mldsa_cases.model import LEVELS
from pqfpga import Accelerator
from pqfpga.kat import runner, store, unchecked
from pqfpga.mldsa.interface import MAX_ATTEMPTS
from pqfpga.mldsa.keys import key_pair_of
from pqfpga.mldsa.known_answers import rule, stored
from pqfpga.mldsa.params import PARAMETER_SETS, TR

# The figures that kat/README.md gives.
LONGEST = {
    "ml-dsa-44": (6, 41, 61),
    "ml-dsa-65": (7, 45, 74),
    "ml-dsa-87": (6, 31, 93),
}
MEASURED = branches.LONGEST_ENTRY, branches.MOST_ATTEMPTS, branches.LONGEST_CHALLENGE

each_level = pytest.mark.parametrize("scheme", LEVELS)
each_backend = pytest.mark.parametrize(
    "backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)]
)


@functools.cache
def cases(scheme, forged):
    rare = [record for record in stored.load(scheme) if record.why]
    return {record.why: record for record in rare if (record.seed is None) == forged}


@each_level
def test_each_signing_case_reaches_its_branch(scheme):
    level = LEVELS[scheme]
    in_signing = branches.SIGNING_BRANCHES | branches.crafted_branches(level)
    reach = {}
    for why, record in cases(scheme, forged=False).items():
        key = model.Key(level, record.seed, record.t0_row)
        attempts = list(key.attempts(record.message))
        # The model walked the path that dilithium-py did, or it would end elsewhere.
        assert store.sha256(key.signature(attempts[-1])) == record.digests["signature"], why
        if why in in_signing:
            reach[why] = in_signing[why](level, attempts)
        else:
            reach[why] = branches.KEY_BRANCHES[why](key)
    wanted = dict.fromkeys([*branches.KEY_BRANCHES, *in_signing], True)
    assert reach == wanted | dict(zip(MEASURED, LONGEST[scheme], strict=True))


def test_an_ordinary_input_reaches_no_rare_branch():
    level = LEVELS["ml-dsa-65"]
    key = model.Key(level, bytes(range(32)))
    attempts = list(key.attempts(b"ordinary"))
    in_signing = branches.SIGNING_BRANCHES | branches.crafted_branches(LEVELS["ml-dsa-44"])
    reached = [why for why, measure in branches.KEY_BRANCHES.items() if measure(key)]
    reached += [why for why, measure in in_signing.items() if measure(level, attempts)]
    assert tuple(reached) == MEASURED


@each_level
def test_each_forgery_has_its_one_fault_and_sits_on_its_boundary(scheme):
    level, records = LEVELS[scheme], cases(scheme, forged=True)
    forgeries = forge.forgeries(level)
    assert [forgery.why for forgery in forgeries] == list(records)
    found = {}
    for why, _, _, _, fault, overrun, _ in forgeries:
        record = records[why]
        inputs = record.public_key, record.message, record.signature
        found[why] = model.verify(level, *inputs, overrun=overrun)
        assert (found[why].failed, record.valid) == ({fault} - {None}, fault is None), why
    for why, value in forge.hinted_values(level).items():
        assert found[why].w[found[why].hints].tolist() == [value], why
    for why, value in forge.z_values(level).items():
        assert found[why].z[found[why].z != 0].tolist() == [value], why
    assert {forgery.fault for forgery in forgeries} == {
        *(None, "z", "commitment"),
        *("order", "repeat", "falling count", "count above omega", "padding"),
    }


@each_level
@each_backend
def test_the_verifier_judges_each_forgery(accelerators, scheme, backend):
    records = list(cases(scheme, forged=True).values())
    acc = accelerators(scheme, backend)
    assert runner.run(acc, records) == runner.Report(checked=31)
    # In one batch too, where a refused job could leave something behind for the next.
    messages, signatures = [r.message for r in records], [r.signature for r in records]
    verdicts = acc.verify_many(records[0].public_key, messages, signatures)
    assert list(verdicts) == [record.valid for record in records]


@each_level
@each_backend
def test_the_ips_take_each_branch(accelerators, scheme, backend):
    records = cases(scheme, forged=False).values()
    assert runner.run(accelerators(scheme, backend), records) == runner.Report(len(records))


@each_level
@pytest.mark.parametrize(
    "backend",
    [pytest.param("csim", marks=pytest.mark.slow), pytest.param("rtl", marks=pytest.mark.full)],
)
def test_the_low_memory_signer_takes_each_branch(scheme, backend):
    records = cases(scheme, forged=False).values()
    with Accelerator(scheme, backend=backend, overlay="kv260-mldsa-small") as acc:
        assert runner.run(acc, records, ["sign"]) == runner.Report(len(records))


@each_backend
def test_a_batch_takes_the_branches_one_after_another(accelerators, backend):
    acc = accelerators("ml-dsa-44", backend)
    signing = cases("ml-dsa-44", forged=False)
    records = [signing[why] for why in branches.SIGNING_BRANCHES]
    key = key_pair_of(PARAMETER_SETS["ml-dsa-44"], records[0].seed)[1]
    made = acc.sign_many(key, [r.message for r in records], deterministic=True)
    assert list(map(store.sha256, made)) == [record.digests["signature"] for record in records]


@each_level
def test_every_byte_of_the_commitment_is_compared(accelerators, scheme):
    """Under the zero key, a change of the commitment does not change the one that is recomputed."""
    record, size = cases(scheme, forged=True)["hints: none"], LEVELS[scheme].commitment_bytes
    signatures = [bytearray(record.signature) for _ in range(size + 1)]
    for index in range(size):
        signatures[index][index] ^= 1 << index % 8
    acc = accelerators(scheme, "csim")
    verdicts = acc.verify_many(record.public_key, [record.message] * (size + 1), signatures)
    assert list(verdicts) == [False] * size + [True]


@each_level
@each_backend
def test_a_signature_of_the_wrong_length_is_invalid(accelerators, scheme, backend):
    record = cases(scheme, forged=True)["hints: none"]
    good = record.signature
    # This signature ends in zeros, as the padding of its last word does.
    wrong = [b"", good[:1], good[:-8], good[:-1], good + bytes(1), good + bytes(1 << 16)]
    acc = accelerators(scheme, backend)
    verdicts = acc.verify_many(record.public_key, [record.message] * 7, [*wrong, good])
    assert list(verdicts) == [False] * 6 + [True]


@each_level
@each_backend
def test_a_secret_key_with_s_out_of_range_is_refused(accelerators, scheme, backend):
    acc, params = accelerators(scheme, backend), PARAMETER_SETS[scheme]
    public_key, key = key_pair_of(params, bytes(32))
    # The IPs must refuse it too, for those who drive them without this package.
    sign = partial(unchecked.sign_known_answer, acc, public_key, message=b"m", seed=bytes(32))
    width, eta = (2 * params.eta).bit_length(), params.eta
    s2_start, end = 256 * params.columns, 256 * (params.columns + params.rows)

    def with_field(index, value):
        shift = 8 * TR.stop + width * index
        number = int.from_bytes(key, "little") & ~((1 << width) - 1 << shift) | value << shift
        return number.to_bytes(len(key), "little")

    largest = (1 << width) - 1
    fields = {0: 2 * eta + 1, s2_start - 1: largest, s2_start: largest, end - 1: 2 * eta + 1}
    for index, value in fields.items():
        for use in (sign, partial(unchecked.expand_privkey, acc), acc.expand_privkey):
            with pytest.raises(ValueError, match="out of range"):
                use(with_field(index, value))
    assert len(sign(with_field(end - 1, 2 * eta))) == params.signature_bytes


@pytest.mark.slow
def test_a_key_that_keeps_giving_too_many_hints_is_refused(accelerators):
    level, params = LEVELS["ml-dsa-44"], PARAMETER_SETS["ml-dsa-44"]
    seed, row = bytes(32), search.scattered_t0(4095)
    attempts = model.Key(level, seed, row).attempts(b"2")
    assert all(attempt.failed for attempt in islice(attempts, MAX_ATTEMPTS))
    public_key, sound = key_pair_of(params, seed)
    acc, key = accelerators("ml-dsa-44", "csim"), rule.with_t0(params, sound, row)
    with pytest.raises(ValueError, match="gives no short signature"):
        unchecked.sign_known_answer(acc, public_key, key, b"2", seed=bytes(32))


@pytest.mark.full
def test_the_search_finds_the_stored_cases_again(monkeypatch):
    """All but the longest entry of A, which takes a minute."""
    monkeypatch.setattr(search, "MATRIX_ENTRIES", 1000)
    records = cases("ml-dsa-65", forged=False)
    _, *found = search.find_all(LEVELS["ml-dsa-65"])
    assert found == [(r.why, r.seed, r.message, r.t0_row) for r in records.values()][1:]
