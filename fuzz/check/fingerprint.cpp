#include "fuzz/check/fingerprint.h"

#include "fuzz/check/versions.h"
#include "fuzz/request/identity.h"
#include "oracle/digest.h"
#include "oracle/text.h"
#include "targets/run/cpu/native_runner.h"

namespace modcheck {

namespace fs = std::filesystem;

std::string fingerprint_of(const Request& request, const Dependencies& dependencies) {
  Settings settings{request};
  std::string text = assignments(tool_versions()) + compiler_environment(false);
  for (std::string& flag : settings.request.source.flags) {
    // As in `-ffile-prefix-map=CHECKOUT=.`.
    if (flag.contains("prefix-map=")) flag = flag.substr(flag.rfind('='));
    if (flag.ends_with("=native")) text += native_devices().at(0).driver;
  }
  // A folder counts only through the files that were read from it.
  text += identity(settings, Option::Level::Claim,
                   [](const NamedPath& path) { return file_digest(path.text); });
  Words contents;
  for (const fs::path file : dependencies.files)
    contents.push_back(file.filename().string() + " " + file_digest(file));
  std::ranges::sort(contents);
  return digest(text + join(contents, "\n"));
}

}  // namespace modcheck
