#include "oracle/prover/plain_query.h"

#include "oracle/prover/bit_encoding.h"
#include "oracle/text.h"

namespace modcheck {

std::string plain_query(const Formula& goal) {
  z3::context context;
  z3::solver solver(context);
  solver.add(BitEncoding(context, goal).facts());
  return "(set-logic QF_BV)\n" + replace_all(solver.to_smt2(), "(set-info :status unknown)", "");
}

}  // namespace modcheck
