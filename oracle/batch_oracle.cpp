#include "oracle/batch_oracle.h"

#include "oracle/reference.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/batch_oracle.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The kernels need a fused multiply-add and exact half-precision conversion.
#if HWY_NATIVE_FMA
#include "oracle/simd_float-inl.h"
#include "oracle/simd_integer-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace modcheck::HWY_NAMESPACE {
namespace {

#if HWY_NATIVE_FMA
template <Operation kOp>
void run_operation(const Batch& batch, Column& out) {
  switch (batch.type()) {
    case Type::I8: return divide_integers<kOp, int8_t>(batch, out);
    case Type::I16: return divide_integers<kOp, int16_t>(batch, out);
    case Type::I32: return divide_integers<kOp, int32_t>(batch, out);
    case Type::I64: return divide_integers<kOp, int64_t>(batch, out);
    case Type::U8: return divide_integers<kOp, uint8_t>(batch, out);
    case Type::U16: return divide_integers<kOp, uint16_t>(batch, out);
    case Type::U32: return divide_integers<kOp, uint32_t>(batch, out);
    case Type::U64: return divide_integers<kOp, uint64_t>(batch, out);
    case Type::F16: return divide_floats<kOp, Type::F16>(batch, out);
    case Type::BF16: return divide_floats<kOp, Type::BF16>(batch, out);
    case Type::F32: return divide_floats<kOp, Type::F32>(batch, out);
    case Type::F64: return divide_floats<kOp, Type::F64>(batch, out);
  }
}

void run_batch(Operation op, const Batch& batch, Column& out) {
  switch (op) {
    case Operation::FloorMod: return run_operation<Operation::FloorMod>(batch, out);
    case Operation::FloorDiv: return run_operation<Operation::FloorDiv>(batch, out);
    case Operation::TruncMod: return run_operation<Operation::TruncMod>(batch, out);
    case Operation::TruncDiv: return run_operation<Operation::TruncDiv>(batch, out);
    case Operation::CeilDiv: return run_operation<Operation::CeilDiv>(batch, out);
    case Operation::EuclidMod: return run_operation<Operation::EuclidMod>(batch, out);
    case Operation::EuclidDiv: return run_operation<Operation::EuclidDiv>(batch, out);
  }
}
#else
void run_batch(Operation op, const Batch& batch, Column& out) {
  for (size_t i = 0; i < batch.size(); ++i) out.set(i, reference(op, batch.type(), batch[i]));
}
#endif

}  // namespace
}  // namespace modcheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace modcheck {

HWY_EXPORT(run_batch);

void reference_batch(Operation op, const Batch& batch, Column& out) {
  out.resize(batch.size());
  HWY_DYNAMIC_DISPATCH(run_batch)(op, batch, out);
}

}  // namespace modcheck
#endif
