"""The C driver against ML-DSA's simulated IPs, with dilithium-py and NIST's vectors as judges."""

import hashlib
import json
import random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

from pqfpga.mldsa.message import PREHASHES
from pqfpga.mldsa.params import PARAMETER_SETS, TR
from pqfpga.runtime.interface import IDENTIFY, MAX_BATCH, Status
from tests.mldsa.profile import MLDSA
from tests.support.c_binding import Error, make_key, types_of

DETERMINISTIC, EXTERNAL_MU = 1, 2
OPERATIONS = ("keygen", "expand_privkey", "sign", "verify")
ORACLES = {44: ML_DSA_44, 65: ML_DSA_65, 87: ML_DSA_87}

SMALL = PARAMETER_SETS["ml-dsa-44"]
SEED, RND = bytes(range(32)), bytes(range(32, 64))
MESSAGE, CONTEXT = b"a message", b"its context"
PUBLIC_KEY, SECRET_KEY = ML_DSA_44.key_derive(SEED)
SIGNATURE = ML_DSA_44.sign(SECRET_KEY, MESSAGE, ctx=CONTEXT, deterministic=True)

each_level = pytest.mark.parametrize("params", PARAMETER_SETS.values(), ids=list(PARAMETER_SETS))
_, SignJob, VerifyJob = types_of(MLDSA)


def sign_job(message, context=b"", rnd=b""):
    return SignJob.of(message, context=context, rnd=rnd)


def verify_job(message, signature, context):
    return VerifyJob.of(message, signature, context=context)


@pytest.fixture
def attach(attach_ip):
    def get(operation, backend="csim", level=44, count=1, message_bytes=64):
        return attach_ip(f"mldsa_{operation}", backend, level, count, message_bytes)

    return get


def shake(data):
    return hashlib.shake_256(data).digest(64)


def framed(message, context, domain=0):
    return bytes([domain, len(context)]) + context + message


@each_level
@pytest.mark.parametrize("backend", ["csim", pytest.param("rtl", marks=pytest.mark.slow)])
def test_every_operation_agrees_with_dilithium_py(attach, params, backend):
    """The longest context and an empty message leave the memory macro the least to spare."""
    level, oracle, context = params.level, ORACLES[params.level], bytes(range(255))
    ips = keygen, expander, signer, verifier = [attach(o, backend, level, 1, 0) for o in OPERATIONS]
    public_key, secret_key = oracle.key_derive(SEED)
    signature = oracle.sign(secret_key, b"", ctx=context, deterministic=True)

    assert keygen.keygen(level, SEED) == (Status.OK, public_key, secret_key)
    outcome, expanded_key = expander.expand(level, secret_key)
    assert outcome == Status.OK
    for key in (secret_key, expanded_key):
        encoded_key = None if key is secret_key else public_key
        _, handle = make_key(signer.library, MLDSA, level, key, encoded_key)
        outcome, (job,) = signer.sign(verifier, handle, DETERMINISTIC, [sign_job(b"", context)])
        assert (outcome, job.status, job.result) == (Status.OK, Status.OK, signature)
    for given, verdict in ((context, Status.VALID), (context[:-1], Status.INVALID)):
        jobs = [verify_job(b"", signature, given)]
        assert verifier.batch("verify", level, public_key, 0, jobs)[0] == verdict
    assert all(ip.is_clear for ip in ips)


def acvp_cases(shared, file, params):
    """Each test with its group's fields, and its hexadecimal fields as bytes."""
    groups = json.loads((shared / "data/mldsa" / file).read_text())["testGroups"]
    octets = ("seed", "pk", "sk", "message", "context", "mu", "rnd", "signature")
    return [
        group | test | {name: bytes.fromhex(test[name]) for name in octets if name in test}
        for group in groups
        if group["parameterSet"].lower() == params.name
        for test in group["tests"]
    ]


def acvp_message(case, tr):
    """The options, message and context. What the driver does not frame itself goes as mu."""
    if case.get("externalMu"):
        return EXTERNAL_MU, case["mu"], b""
    if case["signatureInterface"] == "internal":
        return EXTERNAL_MU, shake(tr + case["message"]), b""
    if case["preHash"] == "pure":
        return 0, case["message"], case["context"]
    prehash = PREHASHES[case["hashAlg"].lower()]
    hashed = prehash.identifier + prehash.digest([case["message"]])
    return EXTERNAL_MU, shake(tr + framed(hashed, case["context"], domain=1)), b""


@each_level
def test_acvp_vectors(attach, shared, params):
    level = params.level
    keygen, _, signer, verifier = (attach(o, "csim", level, 1, 8192) for o in OPERATIONS)
    pairs, plain, seeded, checked = (
        acvp_cases(shared, f"{name}.json", params)
        for name in ("keyGen", "sigGen", "sigGen-tr1-seed", "sigVer")
    )
    assert len(pairs + plain + seeded + checked) == 351 // 3
    for case in pairs:
        assert keygen.keygen(level, case["seed"]) == (Status.OK, case["pk"], case["sk"])
    for case in plain + seeded:
        key = case.get("sk") or keygen.keygen(level, case["seed"])[2]
        options, message, context = acvp_message(case, key[TR])
        options |= DETERMINISTIC if case["deterministic"] else 0
        jobs = [sign_job(message, context, case.get("rnd", b""))]
        _, handle = make_key(signer.library, MLDSA, level, key)
        outcome, (job,) = signer.sign(verifier, handle, options, jobs)
        assert (outcome, job.result) == (Status.OK, case["signature"]), case["tcId"]
    for case in checked:
        options, message, context = acvp_message(case, shake(case["pk"]))
        jobs = [verify_job(message, case["signature"], context)]
        outcome, _ = verifier.batch("verify", level, case["pk"], options, jobs)
        refusals = (Status.INVALID, Status.SIGNATURE_MALFORMED)
        assert outcome in ((Status.VALID,) if case["testPassed"] else refusals), case["tcId"]


def test_a_context_and_a_message_join_at_every_offset_in_a_word(attach):
    rng = random.Random(1)
    inputs = [(rng.randbytes(3 * n % 11), rng.randbytes(n)) for n in range(9)]
    signer, verifier = (attach(operation, count=len(inputs)) for operation in ("sign", "verify"))
    jobs = [sign_job(*fields, rng.randbytes(32)) for fields in inputs]
    outcome, signed = signer.batch("sign_unchecked", 44, SECRET_KEY, 0, jobs)
    assert outcome == Status.OK
    checks = []
    for (message, context), job in zip(inputs, signed, strict=True):
        assert ML_DSA_44.verify(PUBLIC_KEY, message, job.result, ctx=context)
        checks.append(verify_job(message, job.result, context))
    assert verifier.batch("verify", 44, PUBLIC_KEY, 0, checks)[0] == Status.VALID


def test_rnd_signs_once_and_is_left_alone_when_deterministic(attach):
    signer = attach("sign")
    fresh = [sign_job(MESSAGE, CONTEXT, RND)]
    outcome, (job,) = signer.batch("sign_unchecked", 44, SECRET_KEY, DETERMINISTIC, fresh)
    assert (outcome, job.result, bytes(job.rnd)) == (Status.OK, SIGNATURE, RND)
    outcome, (job,) = signer.batch("sign_unchecked", 44, SECRET_KEY, 0, fresh)
    assert (outcome, bytes(job.rnd)) == (Status.OK, bytes(32))
    assert job.result != SIGNATURE
    outcome, (job,) = signer.batch("sign_unchecked", 44, SECRET_KEY, 0, [job])
    assert (outcome, job.status, job.result) == (Error.SEED, Error.SEED, b"")
    assert attach("keygen").keygen(44, bytes(32))[0] == Error.SEED


def test_a_mu_of_another_length_fails_its_own_job(attach):
    mu = shake(SECRET_KEY[TR] + framed(MESSAGE, CONTEXT))
    jobs = [sign_job(given) for given in (mu, mu[:-1], mu)]
    options = DETERMINISTIC | EXTERNAL_MU
    signer, verifier = attach("sign", count=3), attach("verify", count=3)
    _, key = make_key(signer.library, MLDSA, 44, SECRET_KEY)
    outcome, signed = signer.sign(verifier, key, options, jobs)
    assert outcome == signed[1].status == Status.JOB_HEADER
    assert [job.result for job in signed] == [SIGNATURE, b"", SIGNATURE]


def test_one_bad_signature_fails_the_batch_and_leaves_the_others(attach):
    verdicts = [
        (SIGNATURE, Status.VALID),
        (b"!" + SIGNATURE[1:], Status.INVALID),
        (SIGNATURE[:-1], Status.SIGNATURE_MALFORMED),
        (SIGNATURE[:-1] + b"\xff", Status.SIGNATURE_MALFORMED),  # more hints than there may be
        (SIGNATURE + bytes(1 << 16), Status.SIGNATURE_MALFORMED),  # the right length in 16 bits
        (SIGNATURE, Status.VALID),
    ]
    jobs = [verify_job(MESSAGE, signature, CONTEXT) for signature, _ in verdicts]
    outcome, done = attach("verify", count=len(jobs)).batch("verify", 44, PUBLIC_KEY, 0, jobs)
    assert outcome == Status.INVALID
    assert [job.status for job in done] == [verdict for _, verdict in verdicts]


@pytest.mark.parametrize("operation", ["sign_unchecked", "verify"])
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"level": 2}, Status.BAD_PARAMETER_SET),
        ({"level": IDENTIFY}, Status.BAD_PARAMETER_SET),
        ({"level": 65}, Status.KEY_LENGTH),
        ({"key": SEED}, Status.KEY_LENGTH),
        ({"count": 0}, Status.BAD_COUNT),
        ({"count": MAX_BATCH + 1}, Status.BAD_COUNT),
        ({"count": 30}, Error.MEMORY),
        ({"options": 4}, Error.ARGUMENT),
        ({"options": EXTERNAL_MU}, Error.CONTEXT),
        ({"context_bytes": 256}, Error.CONTEXT),
        ({"context": None}, Error.ARGUMENT),
        ({"message": None}, Error.ARGUMENT),
        ({"message_bytes": 1 << 20}, Error.MEMORY),
        # With the context in front, this length would wrap to a small one.
        ({"message_bytes": (1 << 64) - 1}, Status.BAD_JOB_WORDS),
    ],
    ids=lambda value: getattr(value, "name", None) or next(iter(value)),
)
def test_a_refused_call_leaves_no_earlier_result(attach, operation, change, expected):
    ip = attach(operation.removesuffix("_unchecked"))
    if operation == "sign_unchecked":
        key, success, job = SECRET_KEY, Status.OK, sign_job(MESSAGE, CONTEXT, RND)
    else:
        key, success, job = PUBLIC_KEY, Status.VALID, verify_job(MESSAGE, SIGNATURE, CONTEXT)
    changed = type(job).from_buffer_copy(job)
    changed.status, changed.signature_bytes = success, len(SIGNATURE)
    given = {"level": 44, "key": key, "options": 0, "count": 1}
    for name in change.keys() - given.keys():
        setattr(changed, name, change[name])
    given |= change
    jobs = [changed] * given["count"]
    outcome, done = ip.batch(operation, given["level"], given["key"], given["options"], jobs)
    assert {outcome, *(each.status for each in done)} == {expected}
    if operation == "sign_unchecked":
        assert all((each.signature_bytes, bytes(each.rnd)) == (0, RND) for each in done)
    assert ip.is_clear
    assert ip.batch(operation, 44, key, 0, [job])[0] == success


def test_verifying_has_no_deterministic_option(attach):
    jobs = [verify_job(MESSAGE, SIGNATURE, CONTEXT)]
    outcome, _ = attach("verify").batch("verify", 44, PUBLIC_KEY, DETERMINISTIC, jobs)
    assert outcome == Error.ARGUMENT


def test_a_malformed_key_gives_nothing(attach):
    expander, signer = attach("expand_privkey"), attach("sign")
    out_of_range = SECRET_KEY[: TR.stop] + b"\xff" + SECRET_KEY[TR.stop + 1 :]
    nothing = bytes(SMALL.expanded_key_bytes)
    assert expander.expand(44, SEED) == (Status.KEY_LENGTH, nothing)
    assert expander.expand(44, out_of_range) == (Status.KEY_COEFFICIENT, nothing)
    assert expander.is_clear
    untagged = b"\0" + expander.expand(44, SECRET_KEY)[1][1:]
    for key, fault in ((out_of_range, Status.KEY_COEFFICIENT), (untagged, Status.KEY_HEADER)):
        outcome, (job,) = signer.batch(
            "sign_unchecked", 44, key, DETERMINISTIC, [sign_job(MESSAGE)]
        )
        assert (outcome, job.status, job.result) == (fault, fault, b"")


def test_another_schemes_ip_is_refused(attach, attach_ip):
    falcon_verifier = attach_ip("falcon_verify", "csim", 9, 1, 0)
    job = (VerifyJob * 1)(verify_job(MESSAGE, SIGNATURE, CONTEXT))
    arguments = (44, PUBLIC_KEY, len(PUBLIC_KEY), 0, job, 1)
    assert falcon_verifier.call("mldsa_verify", *arguments) == Error.WRONG_IP
    assert attach("verify").open(falcon_verifier.identity) == Error.WRONG_IP
