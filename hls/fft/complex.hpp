// Complex arithmetic. The order of the operations is part of the result: do not rearrange it.
#ifndef PQFPGA_FFT_COMPLEX_HPP
#define PQFPGA_FFT_COMPLEX_HPP

#include "fft/real.hpp"

struct Complex {
  Real re;
  Real im;
};

inline Complex operator+(const Complex &a, const Complex &b) {
#pragma HLS inline
  return {a.re + b.re, a.im + b.im};
}

inline Complex operator-(const Complex &a, const Complex &b) {
#pragma HLS inline
  return {a.re - b.re, a.im - b.im};
}

inline Complex operator-(const Complex &a) {
#pragma HLS inline
  return {-a.re, -a.im};
}

inline Complex operator*(const Complex &a, const Complex &b) {
#pragma HLS inline
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

inline Complex operator*(const Complex &a, Real t) {
#pragma HLS inline
  return {a.re * t, a.im * t};
}

// Part by part: `?:` on two structs chooses between their addresses, which HLS cannot always build.
inline Complex choose(bool first, const Complex &a, const Complex &b) {
#pragma HLS inline
  return {first ? a.re : b.re, first ? a.im : b.im};
}

inline Complex conjugate(const Complex &a) {
#pragma HLS inline
  return {a.re, -a.im};
}

inline Complex halve(const Complex &a) {
#pragma HLS inline
  return {real_scale_down(a.re, 1), real_scale_down(a.im, 1)};
}

inline Real squared_norm(const Complex &a) {
#pragma HLS inline
  return a.re * a.re + a.im * a.im;
}

inline Complex operator/(const Complex &a, const Complex &b) {
#pragma HLS inline
  return a * (conjugate(b) * (1 / squared_norm(b)));
}

#endif
