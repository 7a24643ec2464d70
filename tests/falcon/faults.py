"""The faults that tests plant in Falcon's kernels."""

from tests.support.planted import Change, stall_on_a_bit

ESTIMATE, TABLES, EXACT = (f"falcon/sign/sampler/{n}.hpp" for n in ("estimate", "tables", "exact"))
SIGNER = "falcon/sign/sign.hpp"

# Timing

SLOW_EXPANSION = stall_on_a_bit("falcon_expand_privkey", "falcon::expand_batch(", "jobs[2]", 1)
SLOW_SIGNING = stall_on_a_bit("falcon_sign", "falcon::sign_batch(", "key[1]", 2000)
# Without BerExp's factor sigma_min / sigma, the number of trials depends on sigma.
UNSCALED_ACCEPTANCE = Change(
    ESTIMATE,
    "const uint32_t step = isigma >> (ISIGMA_BITS - ISIGMA_STEP_BITS);",
    "const uint32_t step = ISIGMA_FIRST_STEP + (isigma & 1);",
)
SECRET_JUMPS = {
    "keygen": Change(
        "common/solver/bezout.hpp",
        "batch < gcd_batches + 2;",
        "batch < gcd_batches + 2 + (y_inverse >> 1 & 1);",
    ),
    "expand_privkey": Change(
        "falcon/expand/gram_matrix.hpp",
        "step < steps;",
        "step < steps && (satisfied || !only_checks);",
    ),
    "sign": Change("falcon/sign/signature_encoder.hpp", "= declassified(s2[", "= (s2["),
}

# Residue

MISSING_WIPES = {
    "keygen": Change("falcon/keygen/keygen.hpp", "key_g[i] = 0;", ""),
    "expand_privkey": Change("falcon/expand/ldl_tree.hpp", "leaves[slot] = {0, 0};", ""),
    "sign": Change("falcon/sign/signing_key.hpp", "wipe_pair(key[address | 1]);", ""),
}
SAMPLES_NOT_WIPED = Change("falcon/sign/transforms.hpp", "wipe_pair(z1[old_way][j]);", "")
ONLY_THE_FIRST_JOB_WIPED = Change(SIGNER, "wipe_group(logn, used_ways,", "wipe_group(logn, 1,")
_KEY_WIPE = "  wipe_signing_key(is_last, logn, key);\n"
KEY_NOT_WIPED = Change(SIGNER, _KEY_WIPE, "")
FLUSH_BEFORE_THE_WIPES = (
    Change(SIGNER, _KEY_WIPE, ""),
    Change(
        SIGNER, "  flush(records);\n", "  flush(records);\n  wipe_signing_key(true, logn, key);\n"
    ),
)

# Arithmetic

NO_DOMAIN_CHECK = Change(ESTIMATE, "return bits >= ISIGMA_MIN_BITS &&", "return bits != 1 ||")
COARSE_SQUARE = Change(ESTIMATE, "NARROW_BITS = 13;", "NARROW_BITS = 7;")
COARSE_CENTRE = Change(ESTIMATE, "| part << 1 | 1;", "| (part & 0xe00) << 1 | 1;")
DIVIDES_THROUGH_SUBNORMALS = Change(
    "fft/complex.hpp", "(1 / squared_norm(b))", "(1e-302 / squared_norm(b) * 1e302)"
)
REAL_PART_ONLY = Change(
    "falcon/expand/ntru_equation.hpp", "(real_part_fits && imaginary_part_fits)", "real_part_fits"
)
# Each with the complaint of the sampler's proof.
AGAINST_THE_PROOF = {
    Change(ESTIMATE, "FRACTION_BITS = 12", "FRACTION_BITS = 10"): "exceeds the margin",
    Change(ESTIMATE, "(halves + 1) >> 1", "halves >> 1"): "nearest step",
    Change(ESTIMATE, "(cheap || !byte.highest)", "true"): "exactly two bytes",
    Change(TABLES, " 11123,", " 11223,"): "exceeds the margin",
    Change(TABLES, " 53113,", " 47113,"): "exceeds the margin",
    Change(EXACT, "0x155555555581ff00", "0x165555555581ff00"): "exceeds the margin",
    Change(EXACT, "0x3ff71547652b82fe", "0x3ff71547652b8300"): "remainder is negative",
}
