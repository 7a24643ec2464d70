"""The faults that tests plant in ML-DSA's kernels."""

from tests.support.planted import Change, stall_on_a_bit

# Timing

# Both wait on the first bit of K.
SLOW_EXPANSION = stall_on_a_bit("mldsa_expand_privkey", "mldsa::expand_batch(", "jobs[5]", 1)
SLOW_SIGNING = stall_on_a_bit("mldsa_sign", "mldsa::sign_batch(", "key[4]", 200)
SLOW_ON_THE_WEIGHT = Change(
    "mldsa/top/mldsa_keygen.cpp",
    "return mldsa::STATUS_OK;",
    # Words 180 to 275 of an ML-DSA-44 result are s1 and s2.
    """for (uint32_t i = 180; i != 276; i++) {
         for (uint64_t word = results[i]; word != 0; word &= word - 1) {}
       }
       return mldsa::STATUS_OK;""",
)
# An attempt is also rejected for the size of c s2.
BOUND_ON_THE_SECRET = Change(
    "mldsa/sign/round.hpp",
    "all_pass &= of.are_sound",
    "all_pass &= lane != 0 || is_below(of.of_s2, 26); all_pass &= of.are_sound",
)
SECRET_JUMPS = {
    "keygen": Change("mldsa/expand_s.hpp", "return declassified(", "return ("),
    "expand_privkey": Change(
        "mldsa/expand/expand.hpp",
        "range.take(word);",
        "range.take(word); if (!range.holds()) break;",
    ),
    "sign": Change("mldsa/sign/attempts.hpp", "declassified(found.all_pass)", "found.all_pass"),
}

# Residue

MISSING_WIPES = {
    "keygen": Change("mldsa/keygen/seed_sponge.hpp", "clear_registers(secret_seed);", ""),
    "expand_privkey": Change("mldsa/expand/expand.hpp", "held[i % HELD_ROWS] = 0;", ""),
    "sign": Change("mldsa/sign/multiply.hpp", "secrets[0][i % VECTOR_SLICES] = {};", ""),
}
CHALLENGE_AND_LAST_HASH_KEPT = (
    Change("mldsa/sign/multiply.hpp", "c[i % SLICES] = {};", ""),
    Change("mldsa/sign/sample.hpp", "seed[i] = wipes ? 0 : word;", "seed[i] = word;"),
)
T0_NOT_FLUSHED = (
    Change("mldsa/keygen/round.hpp", "  flush_halves(t0, T_DEPTH);\n", ""),
    Change("mldsa/keygen/records.hpp", "  drop_flushes(t0, T_DEPTH);\n", ""),
)

# Bad input, and faults

WRITES_ANY_ATTEMPT = Change(
    "mldsa/sign/response.hpp", "wanted = orders.ended_status == STATUS_OK", "wanted = true"
)
UNBOUNDED_HINTS = (
    Change("mldsa/hints.hpp", "position = bytes[used % HINT_BYTES]", "position = bytes[used]"),
    Change("mldsa/hints.hpp", " && claimed <= omega(level)", ""),
)
ANY_HINT_PADDING = Change("mldsa/hints.hpp", "canonical &= bytes[used % HINT_BYTES] == 0;", "")
# Every other coefficient of y is one too large.
FAULT_IN_Y = Change(
    "mldsa/packing.hpp", "pair = {top - fields.even,", "pair = {top - fields.even + 1,"
)
# Each with the assertion that it breaks.
MISREAD_HEADERS = {
    "is_header": Change("mldsa/expand/expand.hpp", "skip_end(secrets);", "skip_header(secrets);"),
    "is_end": Change("mldsa/expand/expand.hpp", "skip_header(secrets);", ""),
}
# For the fuzzer: many damaged keys never give a signature, and would take up all of its time.
FEW_ATTEMPTS = Change("mldsa/interface.hpp", "MAX_ATTEMPTS = 1024;", "MAX_ATTEMPTS = 4;")
