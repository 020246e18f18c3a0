#include "targets/front/clang/plugin/parameters.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>

#include <optional>

namespace modcheck::plugin {

using clang::QualType;

namespace {

/// No kernel has a use for more, and an array parameter must not make a report of any size.
constexpr size_t kMostMembers = 512;

struct Member {
  std::string name;
  QualType type;
  uint64_t offset = 0;
};

/// The numbers, pointers and whatever else that a value is made of. With `opens_unions` they may
/// overlap.
void flatten(const clang::ASTContext& context, const Member& whole, std::vector<Member>& members,
             bool opens_unions = false) {
  const QualType type = whole.type.getCanonicalType();
  const auto* record = number_type(context, type).empty() ? type->getAsRecordDecl() : nullptr;
  const auto* array = context.getAsConstantArrayType(type);
  const auto* vector = type->getAs<clang::VectorType>();
  if (members.size() > kMostMembers) return;
  if (array != nullptr || vector != nullptr) {
    const QualType element = array != nullptr ? array->getElementType() : vector->getElementType();
    const uint64_t count = array != nullptr ? array->getZExtSize() : vector->getNumElements();
    for (uint64_t i = 0; i < std::min(count, kMostMembers + 1); ++i)
      flatten(context,
              {whole.name + "_" + std::to_string(i), element,
               whole.offset + i * context.getTypeSizeInChars(element).getQuantity()},
              members, opens_unions);
  } else if (record != nullptr && record->getDefinition() != nullptr &&
             (opens_unions || !record->isUnion())) {
    const clang::ASTRecordLayout& layout = context.getASTRecordLayout(record);
    const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(record);
    if (derived != nullptr && derived->isDynamicClass()) return members.push_back(whole);
    for (unsigned i = 0; derived != nullptr && i < derived->getNumBases(); ++i) {
      const QualType base = derived->bases_begin()[i].getType();
      flatten(context,
              {whole.name, base,
               whole.offset + layout.getBaseClassOffset(base->getAsCXXRecordDecl()).getQuantity()},
              members, opens_unions);
    }
    for (const clang::FieldDecl* field : record->fields()) {
      const std::string own = field->getName().empty()
                                  ? "_" + std::to_string(field->getFieldIndex())
                                  : "." + field->getNameAsString();
      // A bit-field is left to be reported, as a type that cannot be passed.
      flatten(context,
              {whole.name + own, field->isBitField() ? context.VoidTy : field->getType(),
               whole.offset + layout.getFieldOffset(field->getFieldIndex()) / 8},
              members, opens_unions);
    }
  } else {
    members.push_back(whole);
  }
}

/// The one type of the numbers in an array's elements, and how many each element has.
void describe_elements(const clang::ASTContext& context, QualType element,
                       llvm::json::Object& description) {
  // Like `void`, plain `char` says nothing of what a buffer holds. In OpenCL it is a number.
  const bool is_bytes =
      context.hasSameUnqualifiedType(element, context.CharTy) && !context.getLangOpts().OpenCL;
  if (element->isIncompleteType() || is_bytes) return;
  std::vector<Member> members;
  flatten(context, {"", element}, members, true);
  const std::string type =
      members.empty() ? "" : number_type(context, members[0].type.getCanonicalType());
  const auto is_alike = [&](const Member& member) {
    return number_type(context, member.type.getCanonicalType()) == type;
  };
  if (type.empty() || !llvm::all_of(members, is_alike)) return;
  description["type"] = type;
  description["lanes"] = context.getTypeSize(element) / context.getTypeSize(members[0].type);
}

}  // namespace

std::string number_type(const clang::ASTContext& context, QualType type) {
  if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
    const std::string name = record->getQualifiedNameAsString();
    return name == "__half" ? "f16" : name == "__nv_bfloat16" ? "bf16" : "";
  }
  if (!type->isBuiltinType() || type->isBooleanType() || !type->isArithmeticType()) return {};
  if (type->isBFloat16Type()) return "bf16";
  const uint64_t bits = context.getTypeSize(type);
  const char* kind = type->isFloatingType() ? "f" : type->isSignedIntegerType() ? "i" : "u";
  return bits > 64 ? "" : kind + std::to_string(bits);
}

llvm::json::Array describe_parameters(const clang::FunctionDecl& function) {
  const clang::ASTContext& context = function.getASTContext();
  llvm::json::Array parameters;
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const QualType whole = parameter->getType();
    const std::string name = parameter->getName().empty()
                                 ? "arg" + std::to_string(parameters.size())
                                 : parameter->getNameAsString();
    std::vector<Member> members;
    flatten(context, {name, whole}, members);
    llvm::json::Array parts;
    for (const Member& member : members) {
      QualType type = member.type.getCanonicalType();
      if (const auto* choice = type->getAs<clang::EnumType>())
        type = choice->getDecl()->getIntegerType().getCanonicalType();
      llvm::json::Object part{{"name", member.name},
                              {"offset", member.offset},
                              {"spelling", member.type.getAsString(context.getPrintingPolicy())},
                              {"is_array", type->isPointerType()},
                              {"is_truth", type->isBooleanType()},
                              {"type", type->isBooleanType() ? "u8" : number_type(context, type)}};
      if (type->isPointerType()) describe_elements(context, type->getPointeeType(), part);
      parts.push_back(std::move(part));
    }
    const bool is_local = whole->isPointerType() &&
                          whole->getPointeeType().getAddressSpace() == clang::LangAS::opencl_local;
    parameters.push_back(
        llvm::json::Object{{"size", context.getTypeSizeInChars(whole).getQuantity()},
                           {"is_local", is_local},
                           {"parts", std::move(parts)}});
  }
  return parameters;
}

}  // namespace modcheck::plugin
