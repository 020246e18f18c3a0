#include "fuzz/corpus/seeds.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <boost/algorithm/hex.hpp>

#include "fuzz/inputs/fuzz_input.h"
#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/child.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kHeader = "modcheck seeds, format 1";

std::optional<std::string> input_of(const std::string& line) {
  try {
    std::string bytes = boost::algorithm::unhex(line);
    if (FuzzInput::decode({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()}))
      return bytes;
    return std::nullopt;
  } catch (const boost::algorithm::hex_decode_error&) {
    return std::nullopt;
  }
}

}  // namespace

fs::path seed_folder(const fs::path& corpus, const Request& spec) {
  return corpus / "seeds" / spec.stem();
}

fs::path seed_file(const fs::path& corpus, const Result& result) {
  const std::string by =
      result.divisor.empty() ? "" : " by " + replace_all(result.divisor, "-", "minus ");
  return seed_folder(corpus, result.spec.value()) /
         (file_stem(result.op + " " + result.type + by) + ".seeds");
}

Seeds read_seeds(const fs::path& file) {
  Seeds seeds;
  if (!fs::exists(file)) return seeds;
  int number = 0;
  bool has_header = false;
  for (const std::string& line : split_lines(read_file(file))) {
    ++number;
    const std::string text(trim(line));
    has_header = has_header || text == kHeader;
    if (text.empty() || text == kHeader) continue;
    const std::optional<std::string> input = input_of(text);
    if (!input || !has_header) {
      throw InputError(
          fmt::format("{}:{}: this is damaged, or not in the format '{}'. Restore the file, or "
                      "delete it to start afresh",
                      file.string(), number, kHeader));
    }
    seeds.insert(*input);
  }
  return seeds;
}

void update_seeds(const fs::path& file, const Seeds& removed, const Seeds& added) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (error) throw InputError(fmt::format("cannot write {}: {}", file.string(), error.message()));
  const Descriptor lock(open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  flock(lock.get(), LOCK_EX);
  const Seeds before = read_seeds(file);
  Seeds seeds = added;
  std::ranges::set_difference(before, removed, std::inserter(seeds, seeds.end()));
  if (seeds == before) return;
  std::string text = std::string(kHeader) + "\n";
  for (const std::string& seed : seeds) text += boost::algorithm::hex_lower(seed) + "\n";
  write_file(file, text, Durability::OnDisk);
}

}  // namespace modcheck
