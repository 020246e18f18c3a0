#include "targets/process/dependency_file.h"

#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {

namespace fs = std::filesystem;

Dependencies files_read(const fs::path& list, const fs::path& scratch) {
  const std::string text = replace_all(read_file(list), "\\\n", " ") + "\n";
  Dependencies read;
  std::string word;
  for (size_t i = text.find(':') + 1; i < text.size() && (text[i - 1] != '\n'); ++i) {
    const std::string_view pair = std::string_view(text).substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      word += text[++i];
    } else if (text[i] != ' ' && text[i] != '\n') {
      word += text[i];
    } else if (!word.empty()) {
      // Make has no way to write some names, and such a file cannot be watched.
      read.is_complete = read.is_complete && fs::exists(word);
      if (fs::exists(word) && !word.starts_with(scratch.string())) read.files.insert(word);
      word.clear();
    }
  }
  return read;
}

}  // namespace modcheck
