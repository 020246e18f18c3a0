// Holds each form of inline PTX to the ISA's own description, written out in C++.
// RUN 0: check %s --fn compared --device cpu --engine edges,fuzz --time 2s --assume "a < 2**15 and b < 32"
#include "support/samples.h"

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using s64 = long long;
using u128 = unsigned __int128;

#define PTX(T, out, text, ...) [&] { T result; asm(text : "=" out(result) : __VA_ARGS__); return result; }()
#define R1(text) PTX(u32, "r", text " %0, %1;", "r"(u))
#define R2(text) PTX(u32, "r", text " %0, %1, %2;", "r"(u), "r"(v))
#define R3(text) PTX(u32, "r", text " %0, %1, %2, %3;", "r"(u), "r"(v), "r"(w))
#define L2(text) PTX(u64, "l", text " %0, %1, %2;", "l"(x), "l"(y))
#define F1(text) PTX(float, "f", text " %0, %1;", "f"(f))
#define F2(text) PTX(float, "f", text " %0, %1, %2;", "f"(f), "f"(g))
#define F3(text) PTX(float, "f", text " %0, %1, %2, %3;", "f"(f), "f"(g), "f"(h))
#define TEST(text, kind, a, b) PTX(u32, "r", "{ .reg .pred p; setp." text " p, %1, %2; selp.u32 %0, 1, 0, p; }", kind(a), kind(b))

__device__ s64 clamped(__int128 x, s64 low, s64 high) { return x < low ? low : x > high ? high : x; }
__device__ s64 whole(double x, double low, double high) { return x != x ? 0 : x < low ? low : x > high ? high : x; }
__device__ float flush(float x) { return __builtin_fabsf(x) < 0x1p-126f ? __builtin_copysignf(0, x) : x; }
__device__ float after(float x) { return x == 0 ? 0x1p-149f : as<float>(__builtin_bit_cast(int, x) + (x > 0 ? 1 : -1)); }

// `down` and `up` enclose a value: they are equal where it is one of them, and else neighbours.
// `order` gives the sign of a float less that value.
template <class Order>
__device__ bool enclose(float down, float up, float zero, float nearest, Order order) {
  if (nearest != nearest) return down != down && up != up && zero != zero;
  const bool is_tight = order(down) == 0 ? down == up : order(down) < 0 && order(up) > 0 && after(down) == up;
  return is_tight && zero == (up > 0 ? down : up);
}
#define ROUNDINGS(FORM, op, type, ...) \
  enclose(FORM(op ".rm" type), FORM(op ".rp" type), FORM(op ".rz" type), FORM(op ".rn" type), [&](float r) __VA_ARGS__)
#define SIGN(left, right) (((left) > (right)) - ((left) < (right)))
#define FROM_INT(text) PTX(float, "f", text " %0, %1;", "r"(u))
#define FROM_LONG(text) PTX(float, "f", text " %0, %1;", "l"(x))
#define FROM_DOUBLE(text) PTX(float, "f", text " %0, %1;", "d"(d))

__device__ bool agrees(int check, u64 x, u64 y, u64 z) {
  const u32 u = x, v = y, w = z;
  const int i = x, j = y;
  const float f = as<float>(x), g = as<float>(y), h = as<float>(z);
  const double d = as<double>(x), e = as<double>(y);
  const bool are_plain = __builtin_isfinite(f) && __builtin_isfinite(g) && __builtin_isfinite(h);
  const s64 low_i = int(u << 8) >> 8, low_j = int(v << 8) >> 8;
  switch (check) {
    case 1: return R2("add.u32") == u + v && R2("sub.s32") == u - v && R1("neg.s32") == -u && R1("abs.s32") == (i < 0 ? -u : u) &&
                   int(R2("add.sat.s32")) == clamped(s64(i) + j, -0x80000000ll, 0x7FFFFFFF) &&
                   int(R2("sub.sat.s32")) == clamped(s64(i) - j, -0x80000000ll, 0x7FFFFFFF);
    case 2: return R2("mul.lo.s32") == u * v && R2("mul.hi.u32") == u64(u) * v >> 32 && int(R2("mul.hi.s32")) == s64(i) * j >> 32 &&
                   L2("mul.hi.u64") == u128(x) * y >> 64 && PTX(s64, "l", "mul.wide.s32 %0, %1, %2;", "r"(u), "r"(v)) == s64(i) * j;
    case 3: return R3("mad.lo.u32") == u * v + w && R3("mad.hi.u32") == u32(u64(u) * v >> 32) + w &&
                   PTX(u64, "l", "mad.wide.u32 %0, %1, %2, %3;", "r"(u), "r"(v), "l"(z)) == u64(u) * v + z;
    case 4: return R2("mul24.lo.s32") == u32(low_i * low_j) && R2("mul24.hi.s32") == u32(low_i * low_j >> 16) &&
                   R3("mad24.lo.u32") == (u & 0xFFFFFF) * (v & 0xFFFFFF) + w;
    case 5: return v == 0 || (R2("div.u32") == u / v && R2("rem.u32") == u % v && L2("div.u64") == x / y &&
                              (j == -1 || (int(R2("div.s32")) == i / j && int(R2("rem.s32")) == i % j)));
    case 6: return R2("min.u32") == (u < v ? u : v) && int(R2("max.s32")) == (i > j ? i : j) && int(R2("min.s32")) == (i < j ? i : j) &&
                   R2("max.u32") == (u > v ? u : v) && R3("sad.s32") == w + (i < j ? v - u : u - v);
    case 7: return R2("and.b32") == (u & v) && R2("or.b32") == (u | v) && R2("xor.b32") == (u ^ v) && R1("not.b32") == ~u;
    case 8: return R2("shl.b32") == (v > 31 ? 0 : u << v) && R2("shr.u32") == (v > 31 ? 0 : u >> v) && int(R2("shr.s32")) == i >> (v > 31 ? 31 : v) &&
                   PTX(u64, "l", "shr.b64 %0, %1, %2;", "l"(x), "r"(v)) == (v > 63 ? 0 : x >> v);
    case 9: {
      u32 ones = 0, reversed = 0, top = -1, signed_top = -1;
      for (int k = 0; k < 32; ++k) {
        ones += u >> k & 1;
        reversed |= (u >> k & 1) << (31 - k);
        if (u >> k & 1) top = k;
        if ((u >> k & 1) != u >> 31) signed_top = k;
      }
      return R1("popc.b32") == ones && R1("brev.b32") == reversed && R1("clz.b32") == 31 - top && R1("bfind.u32") == top &&
             R1("bfind.s32") == signed_top && R1("bfind.shiftamt.u32") == (u == 0 ? top : 31 - top);
    }
    case 10: return PTX(u64, "l", "{ .reg .u32 a, b, c, d;\n mov.b64 {a, b}, %1; mov.b64 {c, d}, %2; // halves\n"
                        "add.cc.u32 a, a, c; addc.u32 b, b, d; mov.b64 %0, {a, b}; }", "l"(x), "l"(y)) == x + y &&
                    PTX(u64, "l", "{ .reg .u32 a, b, c, d; mov.b64 {a, b}, %1; mov.b64 {c, d}, %2;"
                        "sub.cc.u32 a, a, c; subc.u32 b, b, d; mov.b64 %0, {a, b}; }", "l"(x), "l"(y)) == x - y;
    case 11: {
      u32 low, high = 5;
      asm("mad.lo.cc.u32 %0, %2, %3, %4; madc.hi.u32 %1, %2, %3, %1;" : "=r"(low), "+r"(high) : "r"(u), "r"(v), "r"(w));
      return (u64(high) << 32 | low) == u64(u) * v + w + (5ull << 32);
    }
    case 12: return TEST("lt.s32", "r", u, v) == (i < j) && TEST("le.u32", "r", u, v) == (u <= v) && TEST("hi.u32", "r", u, v) == (u > v) &&
                    TEST("hs.u32", "r", u, v) == (u >= v) && TEST("lo.u32", "r", u, v) == (u < v) && TEST("ls.u32", "r", u, v) == (u <= v) &&
                    TEST("ne.b32", "r", u, v) == (u != v) && TEST("ge.s64", "l", x, y) == (s64(x) >= s64(y));
    case 13: return TEST("ne.f32", "f", f, g) == (f < g || f > g) && TEST("neu.f32", "f", f, g) == (f != g) && TEST("gt.f64", "d", d, e) == (d > e) &&
                    TEST("ltu.f32", "f", f, g) == !(f >= g) && TEST("eq.ftz.f32", "f", f, g) == (flush(f) == flush(g));
    case 14: return PTX(u32, "r", "{ .reg .pred p; mov.u32 %0, -010; setp.eq.u32 p, %1, 0x1F; @!p add.u32 %0, %0, %2; }", "r"(u), "n"(-3)) == (u == 31 ? -8u : -11u);
    case 15: return same(F2("add.rn.f32"), f + g) && same(F2("sub.f32"), f - g) && same(F2("mul.rn.f32"), f * g) && same(F2("div.rn.f32"), f / g) &&
                    same(F1("rcp.rn.f32"), 1 / f) && same(F1("neg.f32"), -f) && same(F1("abs.f32"), __builtin_fabsf(f)) &&
                    same(F3("fma.rn.f32"), __builtin_fmaf(f, g, h)) && same(F1("sqrt.rn.f32"), __builtin_sqrtf(f)) &&
                    same(F2("copysign.f32"), __builtin_copysignf(g, f)) && same(F2("mul.rn.ftz.f32"), flush(flush(f) * flush(g))) &&
                    same(PTX(float, "f", "add.f32 %0, %1, 0f3F000000; mul.rn.f32 %0, %0, 1.5;", "f"(f)), (f + 0.5f) * 1.5f);
    case 16: return (f == g || (same(F2("min.f32"), g != g || f < g ? f : g) && same(F2("max.f32"), g != g || f > g ? f : g))) &&
                    same(F1("cvt.sat.f32.f32"), f > 1 ? 1 : f > 0 ? f : 0);
    case 17: return same(F1("cvt.rmi.f32.f32"), __builtin_floorf(f)) && same(F1("cvt.rpi.f32.f32"), __builtin_ceilf(f)) &&
                    same(F1("cvt.rzi.f32.f32"), __builtin_truncf(f)) && same(F1("cvt.rni.f32.f32"), __builtin_rintf(f));
    case 18: return PTX(int, "r", "cvt.rzi.s32.f32 %0, %1;", "f"(f)) == whole(f, -0x1p31, 0x1p31 - 1) &&
                    PTX(u32, "r", "cvt.rpi.u32.f32 %0, %1;", "f"(f)) == whole(__builtin_ceilf(f), 0, 0x1p32 - 1) &&
                    PTX(int, "r", "cvt.rmi.s16.f32 %0, %1;", "f"(f)) == whole(__builtin_floorf(f), -32768, 32767) &&
                    PTX(int, "r", "cvt.rzi.u8.f32 %0, %1;", "f"(f)) == whole(f, 0, 255) &&
                    PTX(int, "r", "cvt.rzi.s32.f64 %0, %1;", "d"(d)) == (d != d ? -0x80000000ll : whole(d, -0x1p31, 0x1p31 - 1));
    case 19: return R1("cvt.s32.s8") == u32((signed char)u) && R1("cvt.u32.u16") == u16(u) && R1("cvt.s16.u32") == u32(short(u)) &&
                    R1("cvt.sat.u8.s32") == clamped(i, 0, 255) && PTX(int, "r", "cvt.sat.s32.u64 %0, %1;", "l"(x)) == clamped(x, 0, 0x7FFFFFFF);
    case 20: return same(as<_Float16>(PTX(u16, "h", "cvt.rn.f16.f32 %0, %1;", "f"(f))), _Float16(f)) &&
                    same(PTX(float, "f", "cvt.f32.f16 %0, %1;", "h"(u16(u >> 16))), float(as<_Float16>(u >> 16)));
    case 21: return ROUNDINGS(FROM_INT, "cvt", ".f32.s32", { return SIGN(double(r), i); }) &&
                    ROUNDINGS(FROM_LONG, "cvt", ".f32.u64", { return SIGN(u128(r), x); }) &&
                    ROUNDINGS(FROM_DOUBLE, "cvt", ".f32.f64", { return SIGN(double(r), d); });
    case 22: return !are_plain || ROUNDINGS(F2, "mul", ".f32", { return SIGN(double(r), double(f) * g); });
    case 23: return !are_plain || g == 0 || ROUNDINGS(F2, "div", ".f32", { return SIGN(double(r) * g, double(f)) * SIGN(g, 0); });
    case 24: return !are_plain || ROUNDINGS(F1, "sqrt", ".f32", { return SIGN(double(r) * r, double(f)); });
    // Taking the larger term from a neighbour of the sum is exact.
    case 25: return !are_plain || __builtin_fabsf(f) < __builtin_fabsf(g) ||
                    (ROUNDINGS(F2, "add", ".f32", { return SIGN(double(r) - f, double(g)); }) &&
                     ROUNDINGS(F2, "sub", ".f32", { return SIGN(double(r) - f, -double(g)); }) &&
                     same(PTX(float, "f", "sub.rm.f32 %0, %1, %1;", "f"(f)), -0.0f));
    case 26: {
      const double product = double(f) * g;
      const bool leads = __builtin_fabs(product) > __builtin_fabsf(h);
      return !are_plain || ROUNDINGS(F3, "fma", ".f32", { return leads ? SIGN(r - product, double(h)) : SIGN(double(r) - h, product); });
    }
    default: return true;
  }
}
