#pragma once

#include "fuzz/request/toml_table.h"
#include "oracle/layout.h"

namespace modcheck {

// A call as a reproducer's `[layout]` table. Every element is the reproducer's own pair, except
// for those that `others` lists by index.

Call read_call(const TomlTable& reproducer, Type type, Pair pair);
std::string write_call(const Call& call, Type type, Pair pair);

}  // namespace modcheck
