// How the matrix B gets into its RAM, in the first pass of a call.
#ifndef PQFPGA_HAETAE_SIGN_STORED_MATRIX_HPP
#define PQFPGA_HAETAE_SIGN_STORED_MATRIX_HPP

#include <stdint.h>

#include "common/vectors.hpp"
#include "haetae/matrix.hpp"

namespace haetae {

// Takes column 0 as a vector of `transforms`, unless the mode is 5, and the rest from `entries`.
inline void store_matrix(uint32_t mode, PairStream &transforms, PairStream &entries,
                         Matrix &matrix) {
#pragma HLS inline
  const uint32_t transformed = a_rows(mode) != 0 ? 1 : 0;
  if (transformed != 0) {
    skip_header(transforms);
  }
  store_columns(mode, 0, transformed, transforms, matrix);
  store_columns(mode, transformed, columns(mode) - transformed, entries, matrix);
}

} // namespace haetae

#endif
