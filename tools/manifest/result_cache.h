#pragma once

#include <map>

#include "fuzz/campaign/suite.h"

namespace modcheck {

/// Keeps each entry's results under a digest of all that could change them. It is only ever a
/// short cut: whatever it cannot vouch for, read or write is simply checked again.
class ResultCache {
 public:
  ResultCache(std::filesystem::path folder, const Suite& suite, const CheckOptions& options);

  /// Empty unless the entry and its inputs are unchanged.
  std::vector<Job> find(const Entry& entry);
  void store(const Entry& entry);

 private:
  std::string settings_of(const Entry& entry) const;
  std::filesystem::path file_of(const Entry& entry) const;
  std::string state_of(const Entry& entry, const std::vector<std::string>& inputs,
                       bool uses_devices);
  const std::string& contents(const std::string& path);

  std::filesystem::path folder_;
  const Suite& suite_;
  std::filesystem::file_time_type start_ = std::filesystem::file_time_type::clock::now();
  std::string tools_;
  std::string devices_;
  /// By path: a digest, or nothing where there is no such file.
  std::map<std::string, std::string> contents_;
};

}  // namespace modcheck
