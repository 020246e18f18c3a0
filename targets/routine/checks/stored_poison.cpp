#include "targets/routine/checks/stored_poison.h"

#include <fmt/format.h>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/checks/shadow.h"

namespace modcheck {

using llvm::Value;

namespace {

constexpr int kSlots = 8;

}  // namespace

StoredPoison::Slot StoredPoison::places(int index) {
  const auto global = [&](const char* part, llvm::Type* type) {
    return poison_global(*builder_.GetInsertBlock()->getModule(),
                         fmt::format("slot {} {}", index, part), type);
  };
  return {global("begin", builder_.getPtrTy()), global("end", builder_.getPtrTy()),
          global("site", builder_.getInt32Ty())};
}

StoredPoison::Slot StoredPoison::contents(int index) {
  const Slot slot = places(index);
  return {builder_.CreateLoad(builder_.getPtrTy(), slot.begin),
          builder_.CreateLoad(builder_.getPtrTy(), slot.end),
          builder_.CreateLoad(builder_.getInt32Ty(), slot.site)};
}

void StoredPoison::reset() {
  for (int i = 0; i < kSlots; ++i) builder_.CreateStore(builder_.getInt32(0), places(i).site);
}

void StoredPoison::mark(Value* address, Value* size, Value* site) {
  Value* begin = builder_.CreateAddrSpaceCast(address, builder_.getPtrTy());
  Value* end = builder_.CreatePtrAdd(begin, size);
  for (int i = 0; i < kSlots; ++i) {
    const Slot now = contents(i);
    const Slot place = places(i);
    Value* is_free = builder_.CreateOr(builder_.CreateIsNull(now.site),
                                       builder_.CreateAnd(builder_.CreateICmpULE(begin, now.begin),
                                                          builder_.CreateICmpULE(now.end, end)));
    builder_.CreateStore(builder_.CreateSelect(is_free, begin, now.begin), place.begin);
    builder_.CreateStore(builder_.CreateSelect(is_free, end, now.end), place.end);
    builder_.CreateStore(builder_.CreateSelect(is_free, site, now.site), place.site);
    if (site != builder_.getInt32(0))
      site = builder_.CreateSelect(is_free, builder_.getInt32(0), site);
  }
  emit_check(builder_, site);
}

Value* StoredPoison::site_in(Value* address, Value* size) {
  Value* begin = builder_.CreateAddrSpaceCast(address, builder_.getPtrTy());
  Value* end = builder_.CreatePtrAdd(begin, size);
  Value* site = builder_.getInt32(0);
  for (int i = 0; i < kSlots; ++i) {
    const Slot now = contents(i);
    Value* overlaps = builder_.CreateAnd(builder_.CreateICmpULT(begin, now.end),
                                         builder_.CreateICmpULT(now.begin, end));
    site = Shadows(builder_).first(site,
                                   builder_.CreateSelect(overlaps, now.site, builder_.getInt32(0)));
  }
  return site;
}

std::vector<std::pair<Value*, Value*>> StoredPoison::parts(Value* address, llvm::Type* type) {
  const llvm::DataLayout& layout = builder_.GetInsertBlock()->getModule()->getDataLayout();
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  const unsigned bits = type->getScalarSizeInBits();
  if (vector == nullptr || bits == 0 || bits % 8 != 0)
    return {
        {address, builder_.CreateTypeSize(builder_.getInt64Ty(), layout.getTypeStoreSize(type))}};
  std::vector<std::pair<Value*, Value*>> lanes;
  lanes.reserve(vector->getNumElements());
  for (uint64_t i = 0; i < vector->getNumElements(); ++i)
    lanes.emplace_back(builder_.CreatePtrAdd(address, builder_.getInt64(i * bits / 8)),
                       builder_.getInt64(bits / 8));
  return lanes;
}

void StoredPoison::store(Value* address, llvm::Type* type, Value* shadow) {
  const auto lanes = parts(address, type);
  for (size_t i = 0; i < lanes.size(); ++i) {
    mark(lanes[i].first, lanes[i].second,
         lanes.size() == 1 ? Shadows(builder_).any(shadow)
                           : builder_.CreateExtractElement(shadow, i));
  }
}

Value* StoredPoison::load(Value* address, llvm::Type* type) {
  const auto lanes = parts(address, type);
  if (lanes.size() == 1)
    return Shadows(builder_).reshape(site_in(lanes[0].first, lanes[0].second), type);
  Value* shadow = Shadows::clean(type);
  for (size_t i = 0; i < lanes.size(); ++i)
    shadow = builder_.CreateInsertElement(shadow, site_in(lanes[i].first, lanes[i].second), i);
  return shadow;
}

}  // namespace modcheck
