#include "targets/clang/declarations.h"

#include <clang-c/Index.h>

#include "oracle/text.h"
#include "targets/function_choice.h"
#include "targets/lifting/source_excerpts.h"
#include "targets/llvm/ir_target.h"
#include "targets/process/toolchain.h"

namespace modcheck {
namespace {

std::string take(CXString string) {
  const char* text = clang_getCString(string);
  std::string result = text == nullptr ? "" : text;
  clang_disposeString(string);
  return result;
}

/// The type of the value that is passed, even if by constant reference.
CXType value_type(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_LValueReference &&
      clang_isConstQualifiedType(clang_getPointeeType(type)) != 0) {
    type = clang_getPointeeType(type);
  }
  return clang_getUnqualifiedType(type);
}

std::optional<Type> number_type(CXType type) {
  // libclang has a kind for it, but never reports that kind.
  const std::string spelling = take(clang_getTypeSpelling(type));
  if (spelling == "__bf16" || spelling == "__nv_bfloat16") return Type::BF16;
  if (spelling == "__half") return Type::F16;
  const int bits =
      8 * static_cast<int>(type.kind < CXType_LastBuiltin ? clang_Type_getSizeOf(type) : 0);
  switch (type.kind) {
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong: return integer_type(bits, true);
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong: return integer_type(bits, false);
    case CXType_Half:
    case CXType_Float16: return Type::F16;

    case CXType_Float: return Type::F32;
    case CXType_Double: return Type::F64;
    default: return std::nullopt;
  }
}

/// libclang shows a template's parameter as a type that it has no name for.
bool is_dependent(CXType type) {
  if (type.kind == CXType_LValueReference || type.kind == CXType_RValueReference) {
    type = clang_getPointeeType(type);
  }
  return type.kind == CXType_Unexposed && !number_type(type);
}

void classify(CXCursor cursor, Function& function) {
  const CXType type = clang_getCursorType(cursor);
  const int count = clang_getNumArgTypes(type);
  std::vector<CXType> operands;
  operands.reserve(std::max(count, 0));
  for (int i = 0; i < count; ++i) operands.push_back(value_type(clang_getArgType(type, i)));
  const auto is_pointer = [](CXType operand) { return operand.kind == CXType_Pointer; };
  if (count == 4 && std::all_of(operands.begin(), operands.end() - 1, is_pointer) &&
      number_type(operands.back())) {
    function.shape = Function::Shape::Array;
    operands.pop_back();
    for (CXType& operand : operands) operand = value_type(clang_getPointeeType(operand));
  } else if (count == 2) {
    function.shape = Function::Shape::Scalar;
  } else {
    return;
  }
  if (cursor.kind == CXCursor_FunctionTemplate && std::ranges::all_of(operands, is_dependent))
    return;
  if (count == 2) operands.push_back(value_type(clang_getResultType(type)));
  function.type = number_type(operands[0]);
  function.operand_spelling = take(clang_getTypeSpelling(operands[0]));
  const auto differs = [&](CXType operand) { return number_type(operand) != function.type; };
  // A deduced result is unknown while bodies are skipped. The compiler checks it later.
  if (operands.back().kind == CXType_Auto) operands.pop_back();
  if (!function.type || std::ranges::any_of(operands, differs))
    function.shape = Function::Shape::Other;
}

std::string qualified_name(CXCursor cursor) {
  std::string name = take(clang_getCursorSpelling(cursor));
  for (CXCursor scope = clang_getCursorSemanticParent(cursor); clang_isDeclaration(scope.kind) != 0;
       scope = clang_getCursorSemanticParent(scope)) {
    const std::string part = take(clang_getCursorSpelling(scope));
    if (part.empty() || clang_Cursor_isInlineNamespace(scope) != 0) continue;
    name.insert(0, part + "::");
  }
  return name;
}

bool is_prototype(CXCursor cursor) {
  const CXSourceLocation end = clang_getRangeEnd(clang_getCursorExtent(cursor));
  CXFile file = nullptr;
  unsigned offset = 0;
  clang_getExpansionLocation(end, &file, nullptr, nullptr, &offset);
  size_t size = 0;
  const char* text = clang_getFileContents(clang_Cursor_getTranslationUnit(cursor), file, &size);
  return text != nullptr && offset < size && trim({text + offset, size - offset}).starts_with(';');
}

class Collector {
 public:
  Collector(CXFile own_file, std::string_view wanted) : own_file_(own_file), wanted_(wanted) {}

  static CXChildVisitResult visit(CXCursor cursor, CXCursor /*parent*/, CXClientData collector) {
    switch (cursor.kind) {
      case CXCursor_Namespace:
      case CXCursor_LinkageSpec:
      case CXCursor_UnexposedDecl:
      case CXCursor_StructDecl:
      case CXCursor_ClassDecl: return CXChildVisit_Recurse;
      case CXCursor_FunctionDecl:
      case CXCursor_FunctionTemplate:
      case CXCursor_CXXMethod: static_cast<Collector*>(collector)->add(cursor); break;
      default: break;
    }
    return CXChildVisit_Continue;
  }

  std::vector<Function> functions() const {
    const auto is_wanted = [&](const Function& function) {
      return names_function(wanted_, function.name);
    };
    std::vector<Function> result = own_;
    if (std::ranges::none_of(own_, is_wanted))
      std::ranges::copy(included_, std::back_inserter(result));
    return result;
  }

 private:
  void add(CXCursor cursor) {
    CXFile file = nullptr;
    unsigned line = 0;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, &line, nullptr, nullptr);
    const bool is_own = clang_File_isEqual(file, own_file_) != 0;
    if (!is_own && wanted_.empty()) return;
    Function function{.name = qualified_name(cursor)};
    if (!is_own && !names_function(wanted_, function.name)) return;
    function.signature =
        function.name + ": " + take(clang_getTypeSpelling(clang_getCursorType(cursor)));
    function.location = {display_path(take(clang_getFileName(file))), static_cast<int>(line)};
    function.is_helper =
        clang_getCursorLinkage(cursor) != CXLinkage_External || is_prototype(cursor);
    const bool in_class = clang_getCursorSemanticParent(cursor).kind == CXCursor_StructDecl ||
                          clang_getCursorSemanticParent(cursor).kind == CXCursor_ClassDecl;
    if (!in_class || clang_CXXMethod_isStatic(cursor) != 0) classify(cursor, function);

    std::vector<Function>& list = is_own ? own_ : included_;
    const auto [place, is_new] =
        places_.try_emplace({is_own, take(clang_getCursorUSR(cursor))}, list.size());
    if (is_new) list.push_back(function);
    if (!is_prototype(cursor)) list[place->second] = function;
  }

  CXFile own_file_;
  std::string_view wanted_;
  std::vector<Function> own_;
  std::vector<Function> included_;
  std::map<std::pair<bool, std::string>, size_t> places_;
};

bool has_errors(CXTranslationUnit unit) {
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit); ++i) {
    const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> diagnostic(
        clang_getDiagnostic(unit, i), clang_disposeDiagnostic);
    if (clang_getDiagnosticSeverity(diagnostic.get()) >= CXDiagnostic_Error) return true;
  }
  return false;
}

}  // namespace

std::optional<std::vector<Function>> list_declarations(const std::filesystem::path& unit,
                                                       const std::vector<std::string>& flags,
                                                       const SourceRequest& request) {
  register_llvm_targets();
  const std::string compiler = llvm_tool("clang");
  std::vector<const char*> arguments{compiler.c_str()};
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  const std::unique_ptr<void, decltype(&clang_disposeIndex)> index(clang_createIndex(0, 0),
                                                                   clang_disposeIndex);
  CXTranslationUnit parsed = nullptr;
  clang_parseTranslationUnit2FullArgv(index.get(), unit.c_str(), arguments.data(),
                                      static_cast<int>(arguments.size()), nullptr, 0,
                                      CXTranslationUnit_SkipFunctionBodies, &parsed);
  const std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> owner(
      parsed, clang_disposeTranslationUnit);
  if (parsed == nullptr || has_errors(parsed)) return std::nullopt;
  Collector collector(clang_getFile(parsed, request.path.c_str()), request.function);
  clang_visitChildren(clang_getTranslationUnitCursor(parsed), Collector::visit, &collector);
  return collector.functions();
}

}  // namespace modcheck
