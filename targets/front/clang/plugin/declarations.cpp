#include "targets/front/clang/plugin/declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include "targets/front/clang/plugin/parameters.h"

namespace modcheck::plugin {

namespace {

using clang::FunctionDecl;
using clang::QualType;
using Functions = llvm::SetVector<const FunctionDecl*>;

/// The type of the value that is passed, even if by a constant or an rvalue reference.
QualType value_type(QualType type) {
  type = type.getCanonicalType();
  if ((type->isLValueReferenceType() && type->getPointeeType().isConstQualified()) ||
      (type->isRValueReferenceType() && !type->isDependentType()))
    type = type->getPointeeType();
  return type.getUnqualifiedType();
}

/// `T` or `typename X<T>::type` may stand for a number. `pack<T>` and `T*` cannot.
bool may_become_number(QualType type) {
  type = type.getNonReferenceType();
  return type->isDependentType() &&
         llvm::isa<clang::TemplateTypeParmType, clang::DependentNameType, clang::DecltypeType,
                   clang::UnaryTransformType>(type.getTypePtr());
}

bool can_be_called(const FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  const bool is_for_host_alone =
      function.getLangOpts().CUDA && !function.hasAttr<clang::CUDADeviceAttr>();
  return !function.isDeleted() && !function.isVariadic() && !is_for_host_alone &&
         (method == nullptr || method->isStatic());
}

bool is_kernel(const FunctionDecl& function) {
#if LLVM_VERSION_MAJOR >= 21
  return function.hasAttr<clang::CUDAGlobalAttr>() || function.hasAttr<clang::DeviceKernelAttr>();
#else
  return function.hasAttr<clang::CUDAGlobalAttr>() || function.hasAttr<clang::OpenCLKernelAttr>();
#endif
}

/// A kernel, or on the CPU any function of several arrays.
void classify_as_kernel(const FunctionDecl& function, llvm::json::Object& description) {
  const auto is_array = [](const clang::ParmVarDecl* parameter) {
    return parameter->getType()->isPointerType();
  };
  const clang::LangOptions& language = function.getLangOpts();
  if (!is_kernel(function) && (language.CUDA || language.OpenCL || !can_be_called(function) ||
                               llvm::count_if(function.parameters(), is_array) < 2))
    return;
  description["shape"] = "kernel";
  const auto is_known = [](const clang::ParmVarDecl* parameter) {
    return !parameter->getType()->isDependentType() && !parameter->getType()->isIncompleteType();
  };
  if (llvm::all_of(function.parameters(), is_known))
    description["parameters"] = describe_parameters(function);
}

void classify(const FunctionDecl& function, llvm::json::Object& description) {
  const clang::ASTContext& context = function.getASTContext();
  std::vector<QualType> operands;
  for (const clang::ParmVarDecl* parameter : function.parameters())
    operands.push_back(value_type(parameter->getType()));
  const auto is_pointer = [](QualType type) { return type->isPointerType(); };
  // An array function that takes its result first is checked as a kernel.
  const bool is_array = operands.size() == 4 &&
                        llvm::all_of(llvm::drop_end(operands), is_pointer) &&
                        !number_type(context, operands.back()).empty() &&
                        !operands[2]->getPointeeType().isConstQualified();
  if (!is_array && operands.size() > 2 && function.getMinRequiredArguments() <= 2) {
    operands.resize(2);
    description["is_helper"] = true;
  }
  if (!can_be_called(function) || (!is_array && operands.size() != 2)) return;
  description["takes_mutable_reference"] =
      llvm::any_of(operands, [](QualType type) { return type->isReferenceType(); });
  if (is_array) {
    operands.pop_back();
    for (QualType& operand : operands) operand = value_type(operand->getPointeeType());
  }
  if (!llvm::all_of(operands, may_become_number)) {
    // A result that is deduced or depends on a template is checked once it is known.
    const QualType result = value_type(function.getReturnType());
    if (!is_array && function.getDeclaredReturnType()->getContainedAutoType() == nullptr &&
        !result->isDependentType())
      operands.push_back(result);
    const std::string type = number_type(context, operands[0]);
    const auto differs = [&](QualType other) { return number_type(context, other) != type; };
    if (type.empty() || llvm::any_of(operands, differs)) return;
    description["type"] = type;
    description["spelling"] = operands[0].getAsString(context.getPrintingPolicy());
  }
  description["shape"] = is_array ? "array" : "scalar";
  const QualType length = function.parameters().back()->getType();
  if (is_array && length->isIntegerType())
    description["length_bits"] =
        context.getIntWidth(length) - (length->isSignedIntegerType() ? 1 : 0);
}

std::string qualified_name(const FunctionDecl& function) {
  std::string name = function.getNameAsString();
  for (const clang::DeclContext* scope = function.getDeclContext(); scope != nullptr;
       scope = scope->getParent()) {
    const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope);
    if (named != nullptr && named->getIdentifier() != nullptr && !scope->isInlineNamespace())
      name.insert(0, named->getNameAsString() + "::");
  }
  return name;
}

const FunctionDecl* definition_of(const FunctionDecl& function) {
  const FunctionDecl* definition = nullptr;
  return function.isDefined(definition) ? definition : nullptr;
}

/// Each function at its definition, if it has one.
void collect(const clang::DeclContext& scope, Functions& functions) {
  for (const clang::Decl* declaration : scope.decls()) {
    if (declaration->isImplicit()) continue;
    if (const FunctionDecl* function = declaration->getAsFunction()) {
      if (function->getDeclContext()->isDependentContext()) continue;
      const FunctionDecl* definition = definition_of(*function);
      functions.insert(definition != nullptr ? definition : function->getCanonicalDecl());
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::RecordDecl>(
                   declaration) &&
               !llvm::isa<clang::ClassTemplateSpecializationDecl>(declaration)) {
      collect(*llvm::cast<clang::DeclContext>(declaration), functions);
    }
  }
}

Functions all_functions(clang::ASTContext& context) {
  Functions functions;
  collect(*context.getTranslationUnitDecl(), functions);
  return functions;
}

}  // namespace

llvm::json::Object describe_function(const FunctionDecl& function) {
  const clang::ASTContext& context = function.getASTContext();
  const clang::SourceManager& sources = context.getSourceManager();
  const FunctionDecl* pattern =
      function.isTemplateInstantiation() ? function.getTemplateInstantiationPattern() : nullptr;
  const FunctionDecl& written = pattern != nullptr ? *pattern : function;
  const FunctionDecl* definition = definition_of(written);
  const clang::SourceLocation place = sources.getExpansionLoc(
      (definition != nullptr ? definition : written.getCanonicalDecl())->getLocation());
  const std::string name = qualified_name(function);
  const std::string file = sources.getFilename(place).str();
  const auto signature = [&](const FunctionDecl& of) {
    return name + ": " + of.getType().getAsString(context.getPrintingPolicy());
  };
  // One use of a macro may define several functions at one place.
  const std::string id = file + ":" + std::to_string(sources.getFileOffset(place)) + ":" +
                         signature(definition != nullptr ? *definition : written);
  llvm::json::Object description{
      {"id", id},
      {"name", name},
      {"signature", signature(function)},
      {"file", file},
      {"line", sources.getSpellingLineNumber(place)},
      {"is_helper", definition == nullptr || !function.isExternallyVisible()},
      {"is_template", written.getDescribedFunctionTemplate() != nullptr}};
  classify_as_kernel(function, description);
  if (!is_kernel(function)) classify(function, description);
  return description;
}

llvm::json::Array list_functions(clang::ASTContext& context, const Ownership& ownership,
                                 clang::OptionalFileEntryRef own_file, llvm::StringRef wanted) {
  const clang::SourceManager& sources = context.getSourceManager();
  const auto is_own = [&](const FunctionDecl* function) {
    return llvm::any_of(function->redecls(), [&](const FunctionDecl* declaration) {
      const clang::SourceLocation place = sources.getExpansionLoc(declaration->getLocation());
      return !declaration->isImplicit() &&
             sources.getFileEntryRefForID(sources.getFileID(place)) == own_file;
    });
  };
  const Functions functions = all_functions(context);
  llvm::StringSet<> own_names;
  for (const FunctionDecl* function : llvm::make_filter_range(functions, is_own))
    own_names.insert(qualified_name(*function));
  llvm::json::Array list;
  for (const FunctionDecl* function : functions) {
    const bool is_users = ownership.is_users(function->getLocation());
    const bool is_wanted = function->getIdentifier() != nullptr && function->getName() == wanted;
    const bool is_listed =
        is_own(function) || (is_users && own_names.contains(qualified_name(*function)));
    if (!is_listed && !is_wanted) continue;
    llvm::json::Object description = describe_function(*function);
    description["is_listed"] = is_listed;
    list.push_back(std::move(description));
  }
  return list;
}

llvm::json::Array list_redefined_builtins(clang::ASTContext& context, const Ownership& ownership) {
  llvm::json::Array names;
  for (const FunctionDecl* function : all_functions(context)) {
    if (function->getBuiltinID() != 0 && function->isThisDeclarationADefinition() &&
        function->isExternC() && ownership.is_users(function->getLocation()))
      names.push_back(function->getNameAsString());
  }
  return names;
}

}  // namespace modcheck::plugin
