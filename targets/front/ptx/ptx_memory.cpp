#include "targets/front/ptx/ptx_memory.h"

namespace modcheck {

namespace {

using llvm::Value;

/// Empty for a generic address.
std::string take_state_space(PtxInstruction& instruction) {
  for (const llvm::StringRef name : {"global", "local", "const", "shared", "shared::cta", "param",
                                     "param::entry", "param::func"}) {
    if (instruction.take(name)) return name.split(':').first.str();
  }
  return {};
}

/// These change how long an access takes, and nothing else.
void take_cache_hints(PtxInstruction& instruction) {
  for (const char* hint :
       {"weak", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "L1::evict_normal", "L1::evict_unchanged",
        "L1::evict_first", "L1::evict_last", "L1::no_allocate", "L2::evict_normal",
        "L2::evict_first", "L2::evict_last", "L2::64B", "L2::128B", "L2::256B"})
    instruction.take(hint);
}

}  // namespace

void access_ptx_memory(PtxInstruction& instruction, const std::vector<PtxOperand>& operands,
                       PtxFrame& frame) {
  llvm::IRBuilderBase& builder = instruction.builder;
  const bool stores = instruction.op == "st";
  const std::string space = take_state_space(instruction);
  take_cache_hints(instruction);
  const bool is_volatile = instruction.take("volatile");
  const bool is_non_coherent = !stores && (instruction.take("nc") || instruction.op == "ldu");
  const size_t count = instruction.take("v2")   ? 2
                       : instruction.take("v4") ? 4
                       : instruction.take("v8") ? 8
                                                : 1;
  if (operands.size() != (instruction.take("L2::cache_hint") ? 3 : 2) ||
      instruction.types.size() != 1 || !instruction.modifiers.empty() ||
      (stores && space == "const"))
    PtxInstruction::fail();
  const PtxType type = instruction.types[0];
  const PtxOperand& data = operands[stores ? 1 : 0];
  const bool is_vector = data.kind == PtxOperand::Kind::Vector;
  if (type.is_pair || type.bits() < 8 || count != (is_vector ? data.parts.size() : 1))
    PtxInstruction::fail();

  const uint64_t size = type.bits() / 8;
  Value* start = frame.pointer(operands[stores ? 0 : 1], space);
  for (size_t i = 0; i < count; ++i) {
    const PtxOperand& element = is_vector ? data.parts[i] : data;
    Value* address = i == 0 ? start : builder.CreatePtrAdd(start, builder.getInt64(i * size));
    const llvm::Align alignment(i == 0 ? count * size : size);
    if (stores) {
      if (element.text == "_") PtxInstruction::fail();
      builder.CreateAlignedStore(frame.read(element, type.type), address, alignment, is_volatile);
      continue;
    }
    llvm::LoadInst* load = builder.CreateAlignedLoad(type.type, address, alignment, is_volatile);
    if (is_non_coherent)
      load->setMetadata(kNonCoherentLoad, llvm::MDNode::get(builder.getContext(), {}));
    frame.write(element, load, type.is_signed);
  }
}

Value* convert_ptx_address(PtxInstruction& instruction, PtxFrame& frame) {
  llvm::IRBuilderBase& builder = instruction.builder;
  const std::string space = take_state_space(instruction);
  if (space.empty() || instruction.source_count != 1 || instruction.types.size() != 1 ||
      !instruction.types[0].type->isIntegerTy(64))
    PtxInstruction::fail();
  llvm::Type* from = frame.pointer_type(space);
  llvm::Type* to = builder.getPtrTy();
  if (instruction.take("to")) std::swap(from, to);
  Value* pointer = builder.CreateIntToPtr(instruction.source(0), from);
  return frame.as_number(builder.CreateAddrSpaceCast(pointer, to), builder.getInt64Ty());
}

}  // namespace modcheck
