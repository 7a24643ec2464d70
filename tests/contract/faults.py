"""The faults that tests plant in what all families share."""

from tests.support.planted import Change

INCLUDE, SIM, C_DRIVER = "flow/pqflow/include", "flow/pqflow/sim", "host/c"

ONE_RESULT_WORD_SHORT = Change(
    "common/jobs.hpp", "if (result_words < words_of", "if (result_words + 1 < words_of"
)
ONE_JOB_WORD_SHORT = Change("common/jobs.hpp", "claimed > left;", "claimed > left + 1;")
COUNTER_TOO_NARROW = Change("common/shake.hpp", "fits<6>(step + 1)", "fits<5>(step + 1)")

STREAM_NOT_WIPED = Change("hls_stream.h", "0, count * sizeof(T));", "0, 0);", INCLUDE)
# The pages go back to the system as they are. This keeps them where they can be searched.
STACK_KEPT = Change("wiped_stack.hpp", "munmap(mapping_, GUARD_BYTES + BYTES);", "", SIM)
STACK_NOT_WIPED = Change("wiped_stack.hpp", "    wipe();\n", "", SIM)

LIBRARY = "host/lib"
HANDLE_NOT_WIPED = Change(
    "api/keys.c", "explicit_bzero(key, sizeof *key + key->bytes);", "", LIBRARY
)
AREA_NOT_WIPED = Change(
    "engine/slots.c", "pqfpga_clear_memory(&slot->device);", "slot->device.used_words = 0;", LIBRARY
)

C_STACK_NOT_WIPED = Change(
    "pqfpga_secrets.c", "pqfpga_wipe(frame, sizeof frame);", "(void)frame;", C_DRIVER
)
_REDUCED = "a - (ring->q & ~pqfpga_mask_below(a, ring->q))"
C_BRANCH_ON_THE_KEY = Change("pqfpga_ring.c", _REDUCED, f"a < ring->q ? a : {_REDUCED}", C_DRIVER)
