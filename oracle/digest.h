#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace modcheck {

/// 32 hexadecimal digits that tell contents apart. It is no defence against forgery.
std::string digest(std::string_view bytes);

/// The digest of a file of any size. Empty if there is no such file. Throws InputError if there is
/// one, and it cannot be read.
std::string file_digest(const std::filesystem::path& file);

}  // namespace modcheck
