// Runs inside Clang, and tells modcheck what neither the IR nor the command line shows. Its one
// argument is a JSON file of settings, beside which it writes its report. `unit_report.cpp` is the
// other end of both.

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <llvm/ADT/SetVector.h>

#include "targets/front/clang/plugin/declarations.h"
#include "targets/front/clang/plugin/directives.h"
#include "targets/front/clang/plugin/evaluation_order.h"
#include "targets/front/clang/plugin/overlays.h"
#include "targets/front/clang/plugin/unseen_faults.h"

namespace modcheck::plugin {

namespace {

using clang::FunctionDecl;
using llvm::dyn_cast;
using Reached = llvm::SetVector<const clang::ValueDecl*>;

/// Adds the functions and globals that `code` names.
void add_named(const clang::Stmt* code, Reached& reached) {
  if (code == nullptr) return;
  const clang::ValueDecl* named = nullptr;
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(code)) named = name->getDecl();
  if (const auto* member = dyn_cast<clang::MemberExpr>(code)) named = member->getMemberDecl();
  if (const auto* made = dyn_cast<clang::CXXConstructExpr>(code)) {
    named = made->getConstructor();
    for (const clang::CXXMethodDecl* method : made->getConstructor()->getParent()->methods()) {
      if (method->isVirtual()) reached.insert(method);
    }
  }
  // Whatever makes an object also ends it.
  const auto* value = dyn_cast<clang::Expr>(code);
  const clang::CXXRecordDecl* record =
      value != nullptr && value->isPRValue() ? value->getType()->getAsCXXRecordDecl() : nullptr;
  if (record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor() &&
      record->getDestructor() != nullptr)
    reached.insert(record->getDestructor());
  if (named != nullptr) reached.insert(named);
  if (const auto* given = dyn_cast<clang::CXXDefaultArgExpr>(code))
    add_named(given->getExpr(), reached);
  if (const auto* given = dyn_cast<clang::CXXDefaultInitExpr>(code))
    add_named(given->getExpr(), reached);
  for (const clang::Stmt* part : code->children()) add_named(part, reached);
}

const clang::Expr* initialiser_of(const clang::ValueDecl& named) {
  if (const auto* constant = dyn_cast<clang::EnumConstantDecl>(&named))
    return constant->getInitExpr();
  if (const auto* member = dyn_cast<clang::FieldDecl>(&named))
    return member->getInClassInitializer();
  const auto* variable = dyn_cast<clang::VarDecl>(&named);
  return variable != nullptr ? variable->getAnyInitializer() : nullptr;
}

/// True if the code does something else where the compiler evaluates it.
bool asks_if_constant(const clang::Stmt* code) {
  if (code == nullptr) return false;
  const auto* branch = dyn_cast<clang::IfStmt>(code);
  const auto* name = dyn_cast<clang::DeclRefExpr>(code);
  return (branch != nullptr && branch->isConsteval()) ||
         (name != nullptr &&
          name->getDecl()->getNameAsString().ends_with("is_constant_evaluated")) ||
         llvm::any_of(code->children(), asks_if_constant);
}

/// The first call in the entry's own text, which is that of the user's function.
const clang::CallExpr* target_call(const clang::Stmt* code) {
  if (code == nullptr) return nullptr;
  const auto* call = dyn_cast<clang::CallExpr>(code);
  if (call != nullptr && call->getBuiltinCallee() != clang::Builtin::BI__builtin_memcpy)
    return call;
  for (const clang::Stmt* part : code->children()) {
    if (const clang::CallExpr* found = target_call(part)) return found;
  }
  return nullptr;
}

/// The user's flags may define what the language does not, and then it is not checked.
void drop_needless_checks(clang::CompilerInstance& compiler) {
  clang::LangOptions& language = compiler.getLangOpts();
  if (language.isSignedOverflowDefined()) {
    language.Sanitize.set(clang::SanitizerKind::SignedIntegerOverflow, false);
    language.Sanitize.set(clang::SanitizerKind::ShiftBase, false);
  }
  if (compiler.getCodeGenOpts().NullPointerIsValid)
    language.Sanitize.set(clang::SanitizerKind::Null, false);
  if (!compiler.getCodeGenOpts().StrictFloatCastOverflow)
    language.Sanitize.set(clang::SanitizerKind::FloatCastOverflow, false);
}

/// An attribute that silences a sanitizer defines nothing.
void restore_checks(clang::Decl& declaration) {
  if (auto* pattern = dyn_cast<clang::TemplateDecl>(&declaration);
      pattern != nullptr && pattern->getTemplatedDecl() != nullptr)
    restore_checks(*pattern->getTemplatedDecl());
  if (auto* befriended = dyn_cast<clang::FriendDecl>(&declaration);
      befriended != nullptr && befriended->getFriendDecl() != nullptr)
    restore_checks(*befriended->getFriendDecl());
  declaration.dropAttr<clang::NoSanitizeAttr>();
  declaration.dropAttr<clang::DisableSanitizerInstrumentationAttr>();
  if (auto* scope = dyn_cast<clang::DeclContext>(&declaration)) {
    for (clang::Decl* member : scope->decls()) restore_checks(*member);
  }
}

class Reporter : public clang::ASTConsumer {
 public:
  Reporter(clang::CompilerInstance& compiler, std::string file, llvm::json::Object settings)
      : compiler_(compiler),
        file_(std::move(file)),
        settings_(std::move(settings)),
        own_file_(compiler.getFileManager().getOptionalFileRef(*settings_.getString("file"))),
        ownership_(compiler.getSourceManager(), platform_folders()) {
    drop_needless_checks(compiler);
    compiler.getFrontendOpts().SkipFunctionBodies = *settings_.getBoolean("skips_bodies");
    watch_directives(compiler.getPreprocessor(), *settings_.getArray("pins"), own_file_, ownership_,
                     directives_);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef declarations) override {
    for (clang::Decl* declaration : declarations) {
      if (!ownership_.is_users(declaration->getLocation())) continue;
      restore_checks(*declaration);
      if (is_kernel()) cast_references_as_pointers(*declaration);
    }
    return true;
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    llvm::json::Array folders;
    for (const auto& entry : compiler_.getHeaderSearchOpts().UserEntries)
      folders.push_back(entry.Path);
    llvm::json::Object report{{"directives", std::move(directives_)},
                              {"search_folders", std::move(folders)}};
    if (!compiler_.getDiagnostics().hasErrorOccurred()) {
      const auto entry = context.getTranslationUnitDecl()->lookup(
          &context.Idents.get(*settings_.getString("entry")));
      if (entry.empty()) {
        report["functions"] =
            list_functions(context, ownership_, own_file_, *settings_.getString("function"));
        report["redefined_builtins"] = list_redefined_builtins(context, ownership_);
      } else {
        describe_entry(*entry.front()->getAsFunction(), report);
      }
    }
    std::error_code error;
    llvm::raw_fd_ostream(file_ + ".report", error) << llvm::json::Value(std::move(report));
  }

 private:
  bool is_kernel() const { return *settings_.getBoolean("is_kernel"); }

  std::vector<std::string> platform_folders() const {
    std::vector<std::string> folders{compiler_.getHeaderSearchOpts().ResourceDir};
    for (const llvm::json::Value& folder : *settings_.getArray("platform_folders"))
      folders.push_back(folder.getAsString()->str());
    return folders;
  }

  void describe_code(const clang::Stmt& code, llvm::json::Object& report) {
    const clang::LangOptions& language = compiler_.getLangOpts();
    if (asks_if_constant(&code)) report["has_constant_branch"] = true;
    // Device code reinterprets numbers freely, as the SDKs' own headers do.
    const bool is_strict =
        !language.CUDA && !language.OpenCL && !compiler_.getCodeGenOpts().RelaxedAliasing;
    describe_fault(find_unseen_fault(code, compiler_.getASTContext(), {is_strict, is_kernel()}),
                   report);
    if (const clang::Stmt* cast =
            is_kernel() ? find_overlays(code, compiler_.getASTContext(), overlays_) : nullptr)
      describe_fault(UnseenFault{cast, "casts pointers to structs of one size and two alignments"},
                     report);
  }

  void describe_fault(const std::optional<UnseenFault>& fault, llvm::json::Object& report) const {
    if (!fault) return;
    const clang::PresumedLoc place =
        compiler_.getSourceManager().getPresumedLoc(fault->place->getBeginLoc());
    report["unseen_fault"] = llvm::json::Object{{"what", fault->what},
                                                {"file", std::string(place.getFilename())},
                                                {"line", place.getLine()}};
  }

  void describe_entry(const FunctionDecl& entry, llvm::json::Object& report) {
    const clang::CallExpr* call = target_call(entry.getBody());
    if (call != nullptr && call->getDirectCallee() != nullptr) {
      report["callee"] = describe_function(*call->getDirectCallee());
      report["is_called_by_macro"] = call->getRParenLoc().isMacroID();
    }
    const clang::SourceManager& sources = compiler_.getSourceManager();
    // The entry of a kernel only takes its address.
    Reached named;
    add_named(entry.getBody(), named);
    const auto* kernel =
        call == nullptr && named.size() == 1 ? dyn_cast<FunctionDecl>(named[0]) : nullptr;
    if (kernel != nullptr) report["callee"] = describe_function(*kernel);
    Reached reached;
    reached.insert(&entry);
    EffectAnalysis effects;
    llvm::json::Array unsequenced;
    llvm::json::Array users_callees;
    bool calls_platform = false;
    for (size_t i = 0; i < reached.size(); ++i) {
      if (const clang::Expr* value = initialiser_of(*reached[i])) {
        add_named(value, reached);
        if (ownership_.is_users(reached[i]->getLocation())) describe_code(*value, report);
      }
      const auto* function = dyn_cast<FunctionDecl>(reached[i]);
      if (function == nullptr) continue;
      const bool has_body = function->hasBody(function);
      const bool is_users = ownership_.is_users(function->getLocation()) ||
                            sources.getFileID(sources.getExpansionLoc(function->getLocation())) ==
                                sources.getMainFileID();
      calls_platform = calls_platform || (!is_users && !function->isImplicit());
      if (is_users && function->getIdentifier() != nullptr)
        users_callees.push_back(function->getNameAsString());
      if (!has_body) continue;
      if (is_users) {
        find_unsequenced(*function, effects, unsequenced);
        describe_code(*function->getBody(), report);
      } else if (function->getBody() != nullptr) {
        describe_fault(find_unseen_fault_in_library(*function->getBody()), report);
      }
      add_named(function->getBody(), reached);
      if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(function)) {
        for (const clang::CXXCtorInitializer* member : constructor->inits()) {
          add_named(member->getInit(), reached);
          if (is_users && member->isWritten()) describe_code(*member->getInit(), report);
        }
      }
    }
    llvm::json::Array overlays;
    for (const auto& [size, alignment] : overlays_)
      overlays.push_back(llvm::json::Object{{"size", size}, {"alignment", alignment}});
    report["overlays"] = std::move(overlays);
    report["unsequenced"] = std::move(unsequenced);
    report["users_callees"] = std::move(users_callees);
    report["calls_platform"] = calls_platform;
  }

  clang::CompilerInstance& compiler_;
  std::string file_;
  llvm::json::Object settings_;
  clang::OptionalFileEntryRef own_file_;
  Ownership ownership_;
  llvm::json::Array directives_;
  Overlays overlays_;
};

class Action : public clang::PluginASTAction {
 protected:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& arguments) override {
    file_ = arguments.at(0);
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*unit*/) override {
    const auto text = llvm::MemoryBuffer::getFile(file_);
    llvm::json::Value settings = llvm::cantFail(llvm::json::parse(text.get()->getBuffer()));
    return std::make_unique<Reporter>(compiler, file_, std::move(*settings.getAsObject()));
  }

 private:
  std::string file_;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const clang::FrontendPluginRegistry::Add<Action> kRegistration("modcheck", "Reports to modcheck");

}  // namespace

}  // namespace modcheck::plugin
