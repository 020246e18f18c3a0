#include "oracle/operation.h"

#include <fmt/format.h>

#include "oracle/errors.h"

namespace modcheck {

void require_exists(Operation op, Type type) {
  if (exists_at(op, type)) return;
  throw UnsupportedType(
      fmt::format("{} is not defined at {}: floats have floormod, floordiv and truncmod", name(op),
                  name(type)));
}

}  // namespace modcheck
