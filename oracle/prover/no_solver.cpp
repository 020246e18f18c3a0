// The slim build's solver, which decides nothing.
#include "oracle/prover/solver.h"

namespace modcheck {

class Solver::Search {};

Solver::Solver(SolverOptions /*options*/) {}  // NOLINT(performance-unnecessary-value-param)
Solver::~Solver() = default;

Answer Solver::find(const Formula& /*goal*/, double /*share*/) { return {}; }

std::string Solver::version() { return std::string(kNoSolver); }

}  // namespace modcheck
