#include "oracle/digest.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>
#include <memory>

#include "oracle/errors.h"

namespace modcheck {
namespace {

std::string digits_of(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string digest(std::string_view bytes) {
  return digits_of(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string file_digest(const std::filesystem::path& file) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return {};
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::ifstream stream(file, std::ios::binary);
  std::string block(1 << 16, '\0');
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0)
    XXH3_128bits_update(state.get(), block.data(), stream.gcount());
  if (!stream.eof()) throw InputError("cannot read " + file.string());
  return digits_of(XXH3_128bits_digest(state.get()));
}

}  // namespace modcheck
