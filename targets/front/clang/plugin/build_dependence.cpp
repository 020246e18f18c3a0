#include "targets/front/clang/plugin/build_dependence.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace modcheck::plugin {

namespace {

using llvm::dyn_cast;

bool describes_compilation(const clang::Expr& code, const clang::ASTContext& context) {
  const auto* text = dyn_cast<clang::StringLiteral>(&code);
  const auto is_predefined = [&](clang::SourceLocation token) {
    constexpr std::array kMacros{"__DATE__", "__TIME__", "__TIMESTAMP__", "__BASE_FILE__"};
    const clang::SourceManager& sources = context.getSourceManager();
    while (sources.isMacroArgExpansion(token)) token = sources.getImmediateSpellingLoc(token);
    return token.isMacroID() &&
           llvm::is_contained(
               kMacros, clang::Lexer::getImmediateMacroName(token, sources, context.getLangOpts()));
  };
  return text != nullptr && std::any_of(text->tokloc_begin(), text->tokloc_end(), is_predefined);
}

/// In C, GCC computes with such a field, and with what is made of it, at the field's own width.
bool has_width_of_field(const clang::Stmt* code, const clang::ASTContext& context) {
  const auto* value = llvm::dyn_cast_or_null<clang::Expr>(code);
  if (value == nullptr || llvm::isa<clang::ExplicitCastExpr, clang::CallExpr>(value)) return false;
  const clang::FieldDecl* field = value->getSourceBitField();
  if (field == nullptr) {
    return llvm::any_of(value->children(),
                        [&](const clang::Stmt* part) { return has_width_of_field(part, context); });
  }
  const llvm::APSInt width = field->getBitWidth()->EvaluateKnownConstInt(context);
  return width > context.getIntWidth(context.IntTy) &&
         width < context.getIntWidth(field->getType());
}

bool computes_with_wide_field(const clang::Expr& code, const clang::ASTContext& context) {
  const auto* binary = dyn_cast<clang::BinaryOperator>(&code);
  const auto* unary = dyn_cast<clang::UnaryOperator>(&code);
  const bool converts = llvm::isa<clang::ConditionalOperator>(code) ||
                        (unary != nullptr && unary->isArithmeticOp()) ||
                        (binary != nullptr && binary->getOpcode() != clang::BO_Assign &&
                         !binary->isCommaOp() && !binary->isLogicalOp());
  return converts && has_width_of_field(&code, context);
}

/// In C, Clang fills the rest with zeros, and GCC need not.
bool fills_part_of_union(const clang::Expr& code, const clang::ASTContext& context) {
  const auto* list = dyn_cast<clang::InitListExpr>(&code);
  const clang::FieldDecl* member = list != nullptr ? list->getInitializedFieldInUnion() : nullptr;
  return member != nullptr && list->getNumInits() > 0 &&
         context.getTypeSize(member->getType()) < context.getTypeSize(list->getType());
}

/// Clang wraps the lanes and checks no shift. To GCC they are as undefined as scalars.
bool may_overflow_lanes(const clang::Expr& code, const clang::ASTContext& context) {
  if (!code.getType()->isVectorType()) return false;
  // OpenCL defines every shift, and its vectors are of Clang's own kind.
  const bool is_opencl = context.getLangOpts().OpenCL;
  const auto* binary = dyn_cast<clang::BinaryOperator>(&code);
  const auto* unary = dyn_cast<clang::UnaryOperator>(&code);
  if (!is_opencl && binary != nullptr && (binary->isShiftOp() || binary->isShiftAssignOp()) &&
      !binary->getRHS()->isEvaluatable(context))
    return true;
  constexpr std::array kMayOverflow{clang::BO_Add,       clang::BO_Sub,       clang::BO_Mul,
                                    clang::BO_AddAssign, clang::BO_SubAssign, clang::BO_MulAssign};
  const bool computes = binary != nullptr
                            ? llvm::is_contained(kMayOverflow, binary->getOpcode())
                            : unary != nullptr && (unary->getOpcode() == clang::UO_Minus ||
                                                   unary->isIncrementDecrementOp());
  return computes && (is_opencl || !code.getType()->isExtVectorType()) &&
         code.getType()->hasSignedIntegerRepresentation() &&
         !context.getLangOpts().isSignedOverflowDefined();
}

/// Before C23, compilers differ on whether the small constants of such an enum are `int`.
bool names_constant_of_wide_enum(const clang::Expr& code, const clang::ASTContext& context) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(&code);
  const auto* constant =
      name != nullptr ? dyn_cast<clang::EnumConstantDecl>(name->getDecl()) : nullptr;
  if (constant == nullptr || context.getLangOpts().C23) return false;
  const auto& whole = *llvm::cast<clang::EnumDecl>(constant->getDeclContext());
  const unsigned width = context.getIntWidth(context.IntTy);
  return !whole.isFixed() &&
         (whole.getNumPositiveBits() >= width || whole.getNumNegativeBits() > width);
}

bool has_variants(const clang::Expr& code) {
  const auto* name = dyn_cast<clang::DeclRefExpr>(&code);
  return name != nullptr && name->getDecl()->hasAttr<clang::OMPDeclareVariantAttr>();
}

}  // namespace

const char* build_dependence(const clang::Expr& code, const clang::ASTContext& context) {
  if (describes_compilation(code, context)) return "uses the time or the file of its compilation";
  if (has_variants(code)) return "calls a function of which OpenMP may choose a variant";
  if (may_overflow_lanes(code, context)) return "may overflow the lanes of a vector";
  if (context.getLangOpts().CPlusPlus) return nullptr;
  if (names_constant_of_wide_enum(code, context))
    return "uses an enum that does not fit `int`, whose constants have the type that the compiler "
           "chooses";
  if (computes_with_wide_field(code, context))
    return "computes with a wide bit-field, whose type depends on the compiler";
  return fills_part_of_union(code, context) ? "sets only part of a union" : nullptr;
}

}  // namespace modcheck::plugin
