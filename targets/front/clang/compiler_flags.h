#pragma once

#include <string>
#include <vector>

#include "targets/dependencies.h"
#include "targets/language.h"

namespace modcheck {

using Flags = std::vector<std::string>;

Flags operator+(Flags first, const Flags& second);

/// The flags with response and configuration files read in, and without those that only ask for
/// outputs, such as coverage. Adds the files to `read`. Throws InputError.
Flags expand_flags(const Flags& flags, Dependencies& read);

/// The first flag that is not known to leave its whole effect in Clang's IR, if there is one.
std::optional<std::string> flag_not_understood(const Flags& flags);

/// The last flag that starts so, or nothing.
std::string last_flag(const Flags& flags, std::string_view prefix);

/// What `-x` says, or else `-std`.
std::optional<Language> language_of(const Flags& flags);

/// Without the files that are read before the source.
Flags without_forced_includes(const Flags& flags);
Flags without_language(const Flags& flags);

/// For `-include x.h`, Clang's driver would take any `x.h.pch` that lies beside it.
Flags without_precompiled_headers(const Flags& flags);

}  // namespace modcheck
