#pragma once

#include <optional>
#include <string>
#include <vector>

namespace modcheck {

/// The command line as typed. Each command reads the members that it offers as options.
struct Arguments {
  std::vector<std::string> operands;
  /// The words after `--`.
  std::vector<std::string> trailing;

  std::vector<std::string> expressions;
  std::string function;
  /// Empty for the default.
  std::string op;
  std::vector<std::string> types;
  std::vector<std::string> assumptions;
  std::vector<std::string> allowed;
  std::vector<std::string> divisors;
  std::string env = "vulkan";
  std::string exceptional = "report";
  std::string device;
  std::vector<std::string> bindings;
  std::vector<std::string> constants;
  std::string compiler;
  std::string python;

  std::vector<std::string> engines;
  std::string require;
  std::string time;
  std::optional<uint64_t> seed;
  std::string shard;
  unsigned jobs = 0;
  std::string query_folder;

  std::string save;
  std::string target;
  std::string language;
  std::string adapter;
  std::string output;
  std::string manifest;
  std::string corpus;
  std::string cache;
  bool no_cache = false;
  std::string service;

  bool json = false;
  std::string junit;
  std::string sarif;
  std::string html;
  std::string markdown;
};

}  // namespace modcheck
