/* The marks of the emulator's marks.h, for a guest that runs on this computer.
 *
 * Each region gives a line of the error output, with its nanoseconds of CPU time.
 */
#ifndef PQFPGA_STOPWATCH_H
#define PQFPGA_STOPWATCH_H

#include <stdio.h>
#include <time.h>

enum count_mark { COUNT_BEGIN, COUNT_END, COUNT_PAUSE, COUNT_RESUME };

static long long region_began;

static inline long long cpu_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (now.tv_sec * 1000000000LL) + now.tv_nsec;
}

/* Before main, so that the lines make few system calls and the empty region meets no page fault. */
__attribute__((constructor)) static void prepare_stopwatch(void) {
  static char lines[1 << 16];
  setvbuf(stderr, lines, _IOFBF, sizeof lines);
  region_began = cpu_nanoseconds();
}

/* A pause is ignored: reading the clock takes as long as the few random bytes that it would hide.
 */
static inline void count_mark(enum count_mark mark) {
  if (mark == COUNT_BEGIN)
    region_began = cpu_nanoseconds();
  else if (mark == COUNT_END)
    fprintf(stderr, "%lld\n", cpu_nanoseconds() - region_began);
}

#endif
