// Common ways to write floor and ceiling division, for 32- and 64-bit T.
// cases.tsv says which are right, and under what assumption.
#pragma once
#include <cstdint>
#include <type_traits>

template <class T> using Unsigned = std::make_unsigned_t<T>;
template <class T> using Wide = std::conditional_t<sizeof(T) == 4, int64_t, __int128>;
template <class T> constexpr int kSignBit = 8 * sizeof(T) - 1;
template <class T> Unsigned<T> magnitude(T x) { return x < 0 ? -Unsigned<T>(x) : Unsigned<T>(x); }

template <class T> T floormod_by_sign_compare(T a, T b) {
  if (b == -1) return 0;
  T r = a % b;
  return r != 0 && (a < 0) != (b < 0) ? r + b : r;
}

template <class T> T floormod_branch_free(T a, T b) {
  T r = a % (b == -1 ? 1 : b);
  return r + (b & (((r ^ b) & (r | T(-Unsigned<T>(r)))) >> kSignBit<T>));
}

template <class T> T floormod_from_magnitudes(T a, T b) {
  Unsigned<T> d = magnitude(b), r = magnitude(a) % d;
  if (r != 0 && (a ^ b) < 0) r = d - r;
  return b < 0 ? -r : r;
}

template <class T> T floormod_in_double_width(T a, T b) {
  return (Wide<T>(a) % b + b) % b;
}

template <class T> T floormod_from_quotient(T a, T b) {
  if (b == -1) return 0;
  T q = a / b - ((a % b != 0) & ((a ^ b) < 0));
  return Unsigned<T>(a) - Unsigned<T>(q) * b;
}

template <class T> T floordiv_multiplying_back(T a, T b) {
  T q = a / b;
  return q * b != a && (a ^ b) < 0 ? q - 1 : q;
}

template <class T> T floordiv_by_complement(T a, T b) {
  T s = a >> kSignBit<T>;
  return ((a ^ s) / b) ^ s;
}

template <class T> T ceildiv_by_remainder(T a, T b) {
  return a / b + (a % b != 0 && (a ^ b) >= 0);
}

template <class T> T ceildiv_with_bias(T a, T b) {
  return a >= 0 ? (a + b - 1) / b : a / b;
}

template <class T> T floormod_without_zero_test(T a, T b) {
  if (b == -1) return 0;
  T r = a % b;
  return (a ^ b) < 0 ? r + b : r;
}

// RUN 0: check %s --op floormod --type i32 --fn floormod_by_sign_compare
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i64 --fn floormod_by_sign_compare
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i32 --fn floormod_branch_free
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i64 --fn floormod_branch_free
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i32 --fn floormod_from_magnitudes
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i64 --fn floormod_from_magnitudes
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i32 --fn floormod_in_double_width
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i64 --fn floormod_in_double_width
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i32 --fn floormod_from_quotient
// SHOWS: PROVED
// RUN 0: check %s --op floormod --type i64 --fn floormod_from_quotient
// SHOWS: PROVED
// RUN 0: check %s --op floordiv --type i32 --fn floordiv_multiplying_back
// SHOWS: PROVED
// RUN 0: check %s --op floordiv --type i64 --fn floordiv_multiplying_back
// SHOWS: PROVED
// RUN 0: check %s --op floordiv --type i32 --fn floordiv_by_complement --assume 'b > 0'
// SHOWS: PROVED
// RUN 0: check %s --op floordiv --type i64 --fn floordiv_by_complement --assume 'b > 0'
// SHOWS: PROVED
// RUN 0: check %s --op ceildiv --type i32 --fn ceildiv_by_remainder
// SHOWS: PROVED
// RUN 0: check %s --op ceildiv --type i64 --fn ceildiv_by_remainder
// SHOWS: PROVED
// RUN 1: check %s --op ceildiv --type i32 --fn ceildiv_with_bias --assume 'b > 0'
// SHOWS: REFUTED
// RUN 1: check %s --op ceildiv --type i64 --fn ceildiv_with_bias --assume 'b > 0'
// SHOWS: REFUTED
// RUN 1: check %s --op floormod --type i32 --fn floormod_without_zero_test
// SHOWS: REFUTED
// RUN 1: check %s --op floormod --type i64 --fn floormod_without_zero_test
// SHOWS: REFUTED
