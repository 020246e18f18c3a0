#pragma once

#include "targets/source.h"

namespace modcheck {

/// `py:MODULE.FUNCTION`, `adapter:NAME`, or a `.py` file.
std::unique_ptr<Source> open_python(const SourceRequest& request,
                                    const std::filesystem::path& folder);

/// The text of a ready adapter. Throws InputError.
std::string_view adapter_source(std::string_view name);

}  // namespace modcheck
