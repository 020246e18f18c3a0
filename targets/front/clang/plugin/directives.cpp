#include "targets/front/clang/plugin/directives.h"

#include <clang/Lex/Lexer.h>

#include <array>
#include <map>
#include <set>

namespace modcheck::plugin {

namespace {

using clang::SourceLocation;
using clang::Token;

/// A feature that modcheck's build has, and the user's may not.
constexpr auto kOurChecks = "undefined_behavior_sanitizer";
/// And the reverse.
constexpr std::array kOtherSanitizers{"address", "hwaddress", "memory", "thread", "leak"};

class DirectiveLog : public clang::PPCallbacks {
 public:
  DirectiveLog(clang::Preprocessor& preprocessor, clang::OptionalFileEntryRef own_file,
               Ownership& ownership, llvm::json::Array& directives)
      : preprocessor_(preprocessor),
        sources_(preprocessor.getSourceManager()),
        own_file_(own_file),
        ownership_(ownership),
        directives_(directives) {}

  /// Overwrites conditions with constants. No other byte moves, so every location stays right.
  void pin(const llvm::json::Array& pins) {
    std::map<const clang::FileEntry*, std::pair<clang::FileEntryRef, std::string>> pinned;
    for (const llvm::json::Value& value : pins) {
      const llvm::json::Object& pin = *value.getAsObject();
      const auto file = preprocessor_.getFileManager().getOptionalFileRef(*pin.getString("file"));
      if (!file) continue;
      const std::string& original =
          originals_.try_emplace(*file, sources_.getMemoryBufferForFileOrFake(*file).getBuffer())
              .first->second;
      std::string& text = pinned.try_emplace(*file, *file, original).first->second.second;
      const size_t begin = *pin.getInteger("offset");
      const std::string constant = std::string(original.at(begin) == 'e' ? "elif " : "if ") +
                                   (*pin.getBoolean("holds") ? "1" : "0");
      for (size_t i = begin, end = read_line(original, begin).second; i < end; ++i) {
        if (text[i] != '\n' && text[i] != '\r') text[i] = ' ';
      }
      text.replace(begin, constant.size(), constant);
    }
    for (const auto& [entry, contents] : pinned) {
      sources_.overrideFileContents(contents.first,
                                    llvm::MemoryBuffer::getMemBufferCopy(contents.second));
    }
  }

  void InclusionDirective(SourceLocation hash, const Token& /*keyword*/, llvm::StringRef name,
                          bool is_angled, clang::CharSourceRange /*range*/,
                          clang::OptionalFileEntryRef file, llvm::StringRef /*search_path*/,
                          llvm::StringRef /*relative_path*/, const clang::Module* /*module*/,
                          bool /*is_imported*/, clang::SrcMgr::CharacteristicKind kind) override {
    const bool is_from_flags = sources_.getFileID(hash) == preprocessor_.getPredefinesFileID();
    enters_users_file_ = false;
    if (!is_from_flags && !ownership_.is_users(hash)) return;
    if (!file && !is_angled) directives_.push_back(llvm::json::Object{{"included", ""}});
    if (!file) return;
    enters_users_file_ =
        *file == own_file_ ||
        !ownership_.is_platform_header(name, file->getName(), clang::SrcMgr::isSystem(kind));
    // What Clang and modcheck put first is no part of the user's build.
    const bool is_ours = is_from_flags && (name.starts_with("/") || name.starts_with("__clang") ||
                                           name.starts_with("opencl-c"));
    if (enters_users_file_)
      directives_.push_back(llvm::json::Object{{"included", file->getName().str()}});
    if (!enters_users_file_ && !is_ours) add("include <" + name.str() + ">");
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*previous*/,
                        SourceLocation /*place*/) override {
    if (reason == LexedFileChangeReason::EnterFile && std::exchange(enters_users_file_, false))
      ownership_.mark_users(file);
  }

  void MacroDefined(const Token& name, const clang::MacroDirective* macro) override {
    if (!ownership_.is_users(name.getLocation())) return;
    add("define " + line_at(name.getLocation()));
    // nvcc reads its preprocessor's output again, so a macro may expand to `#pragma unroll`.
    const llvm::ArrayRef<Token> body = macro->getMacroInfo()->tokens();
    if (preprocessor_.getLangOpts().CUDA && body.size() >= 3 && body[0].is(clang::tok::hash) &&
        preprocessor_.getSpelling(body[1]) == "pragma") {
      preprocessor_.appendDefMacroDirective(name.getIdentifierInfo(),
                                            preprocessor_.AllocateMacroInfo(name.getLocation()));
    }
  }

  void MacroUndefined(const Token& name, const clang::MacroDefinition& /*macro*/,
                      const clang::MacroDirective* /*undefine*/) override {
    if (ownership_.is_users(name.getLocation())) add("undef " + line_at(name.getLocation()));
  }

  void PragmaDirective(SourceLocation hash, clang::PragmaIntroducerKind introducer) override {
    if (introducer != clang::PIK_HashPragma || !ownership_.is_users(hash)) return;
    const std::string line = line_at(hash.getLocWithOffset(1));
    const llvm::StringRef text = line;
    if (text.contains("_macro") || text.contains("target") || text.contains("_options")) add(line);
  }

  /// A predefined number that the code computes with becomes the question whether it has that
  /// value.
  void MacroExpands(const Token& name, const clang::MacroDefinition& definition,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    const clang::MacroInfo* macro = definition.getMacroInfo();
    if (preprocessor_.isParsingIfOrElifDirective() || macro == nullptr ||
        !ownership_.is_users(name.getLocation()))
      return;
    const std::string identifier = name.getIdentifierInfo()->getName().str();
    const auto ask = [&](const std::string& condition) {
      if (used_.insert(condition + identifier).second)
        directives_.push_back(llvm::json::Object{
            {"text", "if " + condition}, {"holds", true}, {"macro", identifier}});
    };
    if (identifier == "__INCLUDE_LEVEL__") return ask("defined " + identifier);
    if (macro->isBuiltinMacro() &&
        (identifier == "__has_feature" || identifier == "__has_extension")) {
      if (may_name_our_checks(name.getLocation())) ask(identifier + "(" + kOurChecks + ")");
      for (const char* kind : kOtherSanitizers) ask("!" + identifier + "(" + kind + "_sanitizer)");
    }
    // Only another Clang is sure to answer these as this one does.
    if (identifier == "__VERSION__" ||
        (macro->isBuiltinMacro() && identifier.starts_with("__has_")))
      return ask("defined __clang__");
    const bool tells_compiler =
        identifier.starts_with("__GNUC") || identifier.starts_with("__clang");
    if (macro->getNumTokens() != 1 || !macro->tokens()[0].is(clang::tok::numeric_constant) ||
        sources_.getFileID(macro->getDefinitionLoc()) != preprocessor_.getPredefinesFileID() ||
        !(tells_compiler || ownership_.is_users(sources_.getSpellingLoc(name.getLocation()))))
      return;
    const std::string value = preprocessor_.getSpelling(macro->tokens()[0]);
    if (!value.contains('.')) ask("defined " + identifier + " && " + identifier + " == " + value);
  }

  void If(SourceLocation at, clang::SourceRange /*range*/, ConditionValueKind value) override {
    add_condition(at, value == CVK_True);
  }
  void Elif(SourceLocation at, clang::SourceRange /*range*/, ConditionValueKind value,
            SourceLocation /*start*/) override {
    if (value != CVK_NotEvaluated) add_condition(at, value == CVK_True);
  }
  void Ifdef(SourceLocation at, const Token& /*name*/,
             const clang::MacroDefinition& macro) override {
    add_condition(at, static_cast<bool>(macro));
  }
  void Ifndef(SourceLocation at, const Token& /*name*/,
              const clang::MacroDefinition& macro) override {
    add_condition(at, !macro);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation at, const Token& name, const clang::MacroDefinition& macro) override {
    Ifdef(at, name, macro);
  }
  void Elifndef(SourceLocation at, const Token& name,
                const clang::MacroDefinition& macro) override {
    Ifndef(at, name, macro);
  }

 private:
  /// The operand of a built-in macro is not yet read. It comes from a macro, or from this file.
  bool may_name_our_checks(SourceLocation macro) const {
    const clang::IdentifierTable& seen = preprocessor_.getIdentifierTable();
    const clang::FileID file = sources_.getFileID(sources_.getExpansionLoc(macro));
    return seen.find(kOurChecks) != seen.end() || sources_.getBufferData(file).contains(kOurChecks);
  }

  /// The rest of a directive without its comments, and the offset at which its last token ends.
  std::pair<std::string, size_t> read_line(llvm::StringRef text, size_t offset) const {
    clang::Lexer lexer(SourceLocation(), preprocessor_.getLangOpts(), text.begin(),
                       text.begin() + offset, text.end());
    lexer.setParsingPreprocessorDirective(true);
    std::string line;
    size_t end = offset;
    Token token{};
    for (lexer.LexFromRawLexer(token); !token.isOneOf(clang::tok::eod, clang::tok::eof);
         lexer.LexFromRawLexer(token)) {
      end = lexer.getBufferLocation() - text.begin();
      if (token.hasLeadingSpace() && !line.empty()) line += ' ';
      line += text.slice(end - token.getLength(), end);
    }
    return {line, end};
  }

  /// As the user wrote it, pinned or not.
  std::string line_at(SourceLocation place) const {
    const auto [file, offset] = sources_.getDecomposedLoc(place);
    const auto original = originals_.find(sources_.getFileEntryForID(file));
    const std::string line =
        read_line(original != originals_.end() ? original->second : sources_.getBufferData(file),
                  offset)
            .first;
    return llvm::json::fixUTF8(line);
  }

  void add(const std::string& text) { directives_.push_back(llvm::json::Object{{"text", text}}); }

  void add_condition(SourceLocation keyword, bool holds) {
    if (!ownership_.is_users(keyword)) return;
    const std::string line = line_at(keyword);
    directives_.push_back(
        llvm::json::Object{{"text", line.starts_with("el") ? line.substr(2) : line},
                           {"holds", holds},
                           {"file", sources_.getFilename(keyword).str()},
                           {"offset", sources_.getFileOffset(keyword)},
                           {"line", sources_.getPresumedLineNumber(keyword)}});
  }

  clang::Preprocessor& preprocessor_;
  clang::SourceManager& sources_;
  clang::OptionalFileEntryRef own_file_;
  Ownership& ownership_;
  llvm::json::Array& directives_;
  std::map<const clang::FileEntry*, std::string> originals_;
  std::set<std::string> used_;
  bool enters_users_file_ = false;
};

}  // namespace

void watch_directives(clang::Preprocessor& preprocessor, const llvm::json::Array& pins,
                      clang::OptionalFileEntryRef own_file, Ownership& ownership,
                      llvm::json::Array& directives) {
  auto log = std::make_unique<DirectiveLog>(preprocessor, own_file, ownership, directives);
  log->pin(pins);
  preprocessor.addPPCallbacks(std::move(log));
}

}  // namespace modcheck::plugin
