// Holds the bit fields, comparisons, pairs of halves, loops and memory accesses of inline PTX to the
// ISA's own description, written out in C++.
// RUN 0: check %s --fn compared --device cpu --engine edges,fuzz --time 2s --assume "a < 2**15 and b < 16"
#include "../../device/cases/support/samples.h"

using u32 = unsigned;
using u64 = unsigned long long;

#define PTX(T, out, text, ...) [&] { T result; asm(text : "=" out(result) : __VA_ARGS__); return result; }()
#define R3(text) PTX(u32, "r", text " %0, %1, %2, %3;", "r"(u), "r"(v), "r"(w))
#define CLASS(text) PTX(u32, "r", "{ .reg .pred p; testp." text ".f32 p, %1; selp.u32 %0, 1, 0, p; }", "f"(f))
#define BOTH(text) PTX(u32, "r", "{ .reg .pred p, q, c; setp.ne.u32 c, %3, 0; " text "; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }", "r"(u), "r"(v), "r"(w))

template <class T>
__device__ T extracted(T a, u32 start, u32 length, bool is_signed) {
  const u32 top = 8 * sizeof(T) - 1;
  start &= 0xFF, length &= 0xFF;
  const T sign = is_signed && length > 0 ? a >> (start + length - 1 < top ? start + length - 1 : top) & 1 : 0;
  T field = 0;
  for (u32 i = 0; i <= top; ++i) field |= (i < length && start + i <= top ? a >> (start + i) & 1 : sign) << i;
  return field;
}

template <class T>
__device__ T inserted(T a, T b, u32 start, u32 length) {
  start &= 0xFF, length &= 0xFF;
  for (u32 i = 0; i < length && start + i < 8 * sizeof(T); ++i) b = (b & ~(T(1) << (start + i))) | (a >> i & 1) << (start + i);
  return b;
}

// `source` gives the number of the byte that goes to each place.
template <class Source>
__device__ u32 permuted(u32 low, u32 high, Source source) {
  u32 result = 0;
  for (u32 i = 0; i < 4; ++i) {
    const u32 byte = (u64(high) << 32 | low) >> 8 * (source(i) & 7) & 0xFF;
    result |= (source(i) & 8 ? (byte >> 7) * 0xFF : byte) << 8 * i;
  }
  return result;
}
#define BYTES(...) permuted(u, v, [&](u32 i) { return __VA_ARGS__; })

__device__ bool agrees(int check, u64 x, u64 y, u64 z) {
  const u32 u = x, v = y, w = z, m = w & 3, start = v % 71, length = w % 67;
  const int i = x, j = y;
  const float f = as<float>(x), g = as<float>(y);
  switch (check) {
    case 1: return R3("bfe.u32") == extracted(u, v, w, false) && R3("bfe.s32") == extracted(u, v, w, true) &&
                   PTX(u32, "r", "bfe.s32 %0, %1, %2, %3;", "r"(u), "r"(start), "r"(length)) == extracted(u, start, length, true) &&
                   PTX(u64, "l", "bfe.s64 %0, %1, %2, %3;", "l"(x), "r"(start), "r"(length)) == extracted(x, start, length, true) &&
                   PTX(u64, "l", "bfe.u64 %0, %1, %2, %3;", "l"(x), "r"(start), "r"(length)) == extracted(x, start, length, false);
    case 2: return PTX(u32, "r", "bfi.b32 %0, %1, %2, %3, %4;", "r"(u), "r"(~u * 5), "r"(v), "r"(w)) == inserted(u, ~u * 5, v, w) &&
                   PTX(u64, "l", "bfi.b64 %0, %1, %2, %3, %4;", "l"(x), "l"(y), "r"(start), "r"(length)) == inserted(x, y, start, length);
    case 3: return R3("prmt.b32") == BYTES(w >> 4 * i) && R3("prmt.b32.f4e") == BYTES(m + i) && R3("prmt.b32.b4e") == BYTES((m - i) & 7) &&
                   R3("prmt.b32.rc8") == BYTES(m) && R3("prmt.b32.ecl") == BYTES(i > m ? i : m) &&
                   R3("prmt.b32.ecr") == BYTES(i < m ? i : m) && R3("prmt.b32.rc16") == BYTES(2 * (m & 1) + (i & 1));
    case 4: {
      const u64 both = u64(v) << 32 | u;
      const u32 most = w < 32 ? w : 32;
      return R3("shf.l.wrap.b32") == both << (w & 31) >> 32 && R3("shf.r.wrap.b32") == u32(both >> (w & 31)) &&
             R3("shf.l.clamp.b32") == both << most >> 32 && R3("shf.r.clamp.b32") == u32(both >> most);
    }
    case 5: return PTX(u32, "r", "lop3.b32 %0, %1, %2, %3, %4;", "r"(u), "r"(v), "r"(w), "n"(((0xF0 & ~0xCC) | 0xAA) & 0xFF)) == ((u & ~v) | w) &&
                   PTX(u32, "r", "lop3.b32 %0, %1, %2, %3, 0x1A;", "r"(u), "r"(v), "r"(w)) == (((u & v) | w) ^ u) &&
                   PTX(u32, "r", "cnot.b32 %0, %1;", "r"(u)) == !u;
    case 6: return PTX(u32, "r", "set.lt.u32.s32 %0, %1, %2;", "r"(u), "r"(v)) == -u32(i < j) &&
                   PTX(float, "f", "set.gtu.f32.f32 %0, %1, %2;", "f"(f), "f"(g)) == !(f <= g) &&
                   PTX(u32, "r", "set.nan.s32.f32 %0, %1, %2;", "f"(f), "f"(g)) == -u32(f != f || g != g) &&
                   R3("slct.u32.s32") == (int(w) >= 0 ? u : v) &&
                   PTX(u64, "l", "slct.b64.f32 %0, %1, %2, %3;", "l"(y), "l"(z), "f"(f)) == (f >= 0 ? y : z);
    case 7: return BOTH("setp.lt.s32 p|q, %1, %2") == (i < j ? 1 : 2) && BOTH("setp.lt.and.s32 p|q, %1, %2, c") == (w == 0 ? 0 : i < j ? 1 : 2) &&
                   BOTH("setp.lt.or.u32 p|q, %1, %2, !c") == (w == 0 ? 3 : u < v ? 1 : 2) &&
                   BOTH("setp.eq.xor.b32 p|q, %1, %2, c") == ((u == v) != (w != 0) ? 1 : 2);
    case 8: return CLASS("finite") == __builtin_isfinite(f) && CLASS("infinite") == !!__builtin_isinf(f) && CLASS("number") == (f == f) &&
                   CLASS("notanumber") == (f != f) && CLASS("normal") == (__builtin_isnormal(f) || f == 0) &&
                   CLASS("subnormal") == (f != 0 && __builtin_fabsf(f) < 0x1p-126f);
    case 9: {
      const u32 sum = PTX(u32, "r", "add.rn.f16x2 %0, %1, %2;", "r"(u), "r"(v));
      const u32 pair = PTX(u32, "r", "cvt.rn.f16x2.f32 %0, %1, %2;", "f"(f), "f"(g));
      const auto half = as<_Float16>;
      return same(half(sum), _Float16(half(u) + half(v))) && same(half(sum >> 16), _Float16(half(u >> 16) + half(v >> 16))) &&
             same(half(pair >> 16), _Float16(f)) && same(half(pair), _Float16(g)) &&
             BOTH("setp.lt.f16x2 p|q, %1, %2") == (half(u) < half(v)) + 2 * (half(u >> 16) < half(v >> 16));
    }
    case 10: return PTX(u32, "r", "{ .reg .pred p; .reg .b32 rest; mov.b32 rest, %1; mov.b32 %0, 0;"
                        "again: setp.eq.u32 p, rest, 0; @p bra done; shr.u32 rest, rest, 1; add.u32 %0, %0, 1; bra again; done: }", "r"(u)) ==
                    (u == 0 ? 0 : 32 - __builtin_clz(u));
    case 11: {
      alignas(16) u32 words[4] = {u, v, 0, 0};
      int low = 7;
      asm volatile("{ .reg .pred p; .reg .b32 a, b; setp.ne.u32 p, %2, 0; ld.v2.b32 {a, b}, [%1];"
                   "@p st.v2.b32 [%1 + 8], {b, a}; @!p ld.s8 %0, [%1+4]; }" : "+r"(low) : "l"(words), "r"(w) : "memory");
      return w != 0 ? low == 7 && words[2] == v && words[3] == u : low == (signed char)v && words[2] == 0;
    }
    case 12: return PTX(u32, "r", "sub.cc.u32 %0, %1, %2; addc.u32 %0, 0, 0;", "r"(u), "r"(v)) == (u >= v);
    default: return true;
  }
}
