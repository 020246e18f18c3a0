#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// Runs the `function` of the Python file `program.artefact`, under the interpreter
/// `program.flags[0]`. `program.entry` is the file's name in tracebacks, and `program.flags[1]` is
/// a shorter text for it, if there is one, which only bug reports use.
std::unique_ptr<Runner> open_python_worker(const Program& program, const Contract& contract);

}  // namespace modcheck
