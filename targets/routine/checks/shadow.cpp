#include "targets/routine/checks/shadow.h"

namespace modcheck {
namespace {

using llvm::Value;

unsigned part_count(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return vector->getNumElements();
  if (type->isStructTy()) return type->getStructNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : 0;
}

bool is_clean(const Value* shadow) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(shadow);
  return constant != nullptr && constant->isNullValue();
}

}  // namespace

llvm::Type* shadow_type(llvm::Type* type) {
  if (type->isArrayTy()) {
    return llvm::ArrayType::get(shadow_type(type->getArrayElementType()), part_count(type));
  }
  if (type->isStructTy()) {
    const auto parts = llvm::to_vector(llvm::map_range(type->subtypes(), shadow_type));
    return llvm::StructType::get(type->getContext(), parts);
  }
  return type->getWithNewType(llvm::Type::getInt32Ty(type->getContext()));
}

llvm::Constant* Shadows::of_constant(llvm::Constant* constant, llvm::Constant* site) {
  llvm::Type* type = shadow_type(constant->getType());
  if (type->isIntegerTy() && llvm::isa<llvm::UndefValue>(constant)) return site;
  std::vector<llvm::Constant*> parts;
  for (unsigned i = 0; i < part_count(type); ++i) {
    llvm::Constant* part = constant->getAggregateElement(i);
    if (part != nullptr) parts.push_back(of_constant(part, site));
  }
  if (parts.empty()) return llvm::Constant::getNullValue(type);
  if (type->isVectorTy()) return llvm::ConstantVector::get(parts);
  if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type))
    return llvm::ConstantArray::get(array, parts);
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), parts);
}

Value* Shadows::first(Value* x, Value* y) const {
  if (is_clean(x) || x == y) return y;
  if (is_clean(y)) return x;
  if (!x->getType()->isAggregateType())
    return builder_.CreateSelect(builder_.CreateIsNull(x), y, x);
  Value* result = x;
  for (unsigned i = 0; i < part_count(x->getType()); ++i) {
    Value* part = first(builder_.CreateExtractValue(x, i), builder_.CreateExtractValue(y, i));
    result = builder_.CreateInsertValue(result, part, i);
  }
  return result;
}

Value* Shadows::any(Value* shadow) const {
  if (shadow->getType()->isIntegerTy()) return shadow;
  Value* site = builder_.getInt32(0);
  for (unsigned i = 0; i < part_count(shadow->getType()); ++i) {
    site =
        first(site, any(shadow->getType()->isVectorTy() ? builder_.CreateExtractElement(shadow, i)
                                                        : builder_.CreateExtractValue(shadow, i)));
  }
  return site;
}

Value* Shadows::reshape(Value* shadow, llvm::Type* value_type) const {
  llvm::Type* type = shadow_type(value_type);
  if (shadow->getType() == type) return shadow;
  if (type->isIntegerTy()) return any(shadow);
  Value* result = llvm::Constant::getNullValue(type);
  if (is_clean(shadow)) return result;
  const unsigned from = part_count(shadow->getType());
  const unsigned to = part_count(type);
  for (unsigned i = 0; i < to; ++i) {
    if (type->isAggregateType()) {
      llvm::Type* part = llvm::ExtractValueInst::getIndexedType(type, i);
      result = builder_.CreateInsertValue(result, reshape(shadow, part), i);
      continue;
    }
    Value* site = shadow->getType()->isVectorTy() ? builder_.getInt32(0) : any(shadow);
    for (unsigned k = i * from / to; shadow->getType()->isVectorTy() && k * to < (i + 1) * from;
         ++k) {
      site = first(site, builder_.CreateExtractElement(shadow, k));
    }
    result = builder_.CreateInsertElement(result, site, i);
  }
  return result;
}

Value* Shadows::where(Value* condition, uint32_t site) const {
  llvm::Type* type = shadow_type(condition->getType());
  return builder_.CreateSelect(condition, llvm::ConstantInt::get(type, site),
                               llvm::Constant::getNullValue(type));
}

}  // namespace modcheck
