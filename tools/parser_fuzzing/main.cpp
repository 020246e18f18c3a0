// A libFuzzer binary for the parser that MODCHECK_PARSER names. `tools/fuzz-parsers` runs it.
#include <cstdint>
#include <cstdlib>

#include "tools/parser_fuzzing/parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const char* parser = std::getenv("MODCHECK_PARSER");
  modcheck::exercise_parser(parser == nullptr ? "" : parser,
                            {reinterpret_cast<const char*>(data), size});
  return 0;
}
