// A device's registers and memory, as pqfpga_batch.c uses them. Not for applications.
#ifndef PQFPGA_CALL_H
#define PQFPGA_CALL_H

#include "pqfpga.h"

// Check that the device is this IP, and idle. With PQFPGA_OK its memory is empty.
uint32_t pqfpga_begin(pqfpga_device *device, uint32_t identity);

size_t pqfpga_free_words(const pqfpga_device *device);

// Append to what the memory holds. The caller has seen that there is room.
void pqfpga_put_word(pqfpga_device *device, uint64_t word);
uint64_t pqfpga_get_word(const pqfpga_device *device, size_t index);

void pqfpga_set_scalar(const pqfpga_device *device, uint32_t offset, uint32_t value);
void pqfpga_set_pointer(const pqfpga_device *device, uint32_t offset, size_t first_word);

// Hand the memory to the IP, run it, and take the memory back. Gives the IP's return value.
uint32_t pqfpga_run(const pqfpga_device *device);

// Zero what the memory holds, in the cache and behind it.
void pqfpga_clear_memory(pqfpga_device *device);

#endif
