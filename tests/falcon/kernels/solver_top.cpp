// The NTRU solver as a top function of its own. A word of `candidate` holds a coefficient of f in
// its low byte and that of g in the next. A word of `solution` is a coefficient of F.
#include "falcon/keygen/solver/solver.hpp"

uint32_t solver_top(const uint64_t *candidate, uint64_t *solution, uint32_t logn) {
#pragma HLS interface mode = m_axi port = candidate bundle = gmem offset = slave depth = 1024
#pragma HLS interface mode = m_axi port = solution bundle = gmem offset = slave depth = 1024
#pragma HLS interface mode = s_axilite port = candidate bundle = control
#pragma HLS interface mode = s_axilite port = solution bundle = control
#pragma HLS interface mode = s_axilite port = logn bundle = control
#pragma HLS interface mode = s_axilite port = return bundle = control
  int8_t f[falcon::MAX_N];
  int8_t g[falcon::MAX_N];
  int8_t big_f[falcon::MAX_N];
  const uint32_t n = falcon::degree(logn);
read_loop:
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
    const uint64_t word = candidate[i];
    f[i] = static_cast<int8_t>(word);
    g[i] = static_cast<int8_t>(word >> 8);
    big_f[i] = 0;
  }
  const uint32_t outcome = falcon::solve_ntru(logn, falcon::GOAL_SOLVE, f, g, big_f);
wipe_loop:
  for (uint32_t row = 0; row < falcon::solver::ROWS; row++) {
#pragma HLS pipeline II = 1
    falcon::wipe_solver_row(row);
  }
write_loop:
  for (uint32_t i = 0; i < n; i++) {
#pragma HLS pipeline II = 1
    solution[i] = static_cast<uint64_t>(int64_t{big_f[i]});
  }
  return outcome;
}
