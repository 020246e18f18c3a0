#include "targets/process/dependency_file.h"

#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {

namespace fs = std::filesystem;

std::vector<std::string> read_prerequisites(const fs::path& list) {
  const std::string text = replace_all(read_file(list), "\\\n", " ");
  std::vector<std::string> words(1);
  for (size_t i = 0; i < text.size() && text[i] != '\n'; ++i) {
    const std::string_view pair = std::string_view(text).substr(i, 2);
    if (text[i] == ' ') {
      words.emplace_back();
    } else {
      const bool escapes = pair == "\\ " || pair == "\\#" || pair == "\\:" || pair == "$$";
      words.back() += text[escapes ? ++i : i];
    }
  }
  words.erase(words.begin());
  std::erase(words, "");
  return words;
}

Dependencies files_read(const fs::path& list, const fs::path& scratch) {
  Dependencies read;
  for (const std::string& file : read_prerequisites(list)) {
    // Make has no way to write some names, and such a file cannot be watched.
    read.is_complete = read.is_complete && fs::exists(file);
    if (fs::exists(file) && !file.starts_with(scratch.string())) read.files.insert(file);
  }
  return read;
}

}  // namespace modcheck
