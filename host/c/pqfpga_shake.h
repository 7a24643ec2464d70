// SHAKE128 and SHAKE256 (FIPS 202) in software, in pieces of any size. The time depends on the
// lengths alone. Call init, update for each piece of input, read for any pieces of output, and
// final.
#ifndef PQFPGA_SHAKE_H
#define PQFPGA_SHAKE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The members are the driver's own.
typedef struct {
  uint64_t lanes[25];
  size_t rate, position; // in bytes
  bool is_padded;
} pqfpga_shake;

void pqfpga_shake128_init(pqfpga_shake *shake);
void pqfpga_shake256_init(pqfpga_shake *shake);

void pqfpga_shake_update(pqfpga_shake *shake, const uint8_t *bytes, size_t count);

// The next bytes of output. No update may follow.
void pqfpga_shake_read(pqfpga_shake *shake, uint8_t *bytes, size_t count);

// The same, and then wipe the state, which could be run backwards. Only init may follow.
void pqfpga_shake_final(pqfpga_shake *shake, uint8_t *bytes, size_t count);

#ifdef __cplusplus
}
#endif

#endif
