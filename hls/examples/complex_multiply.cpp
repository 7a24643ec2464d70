// The four products of a complex multiplication, on at most MULTIPLIERS operators.
#include "fft/complex.hpp"

#ifndef MULTIPLIERS
#define MULTIPLIERS 4
#endif

static Complex multiply(const Complex &a, const Complex &b) {
#pragma HLS inline off
#pragma HLS allocation operation instances = dmul limit = MULTIPLIERS
  return a * b;
}

void complex_multiply(double a_re, double a_im, double b_re, double b_im, double *product) {
  const Complex result = multiply({a_re, a_im}, {b_re, b_im});
  product[0] = result.re;
  product[1] = result.im;
}
