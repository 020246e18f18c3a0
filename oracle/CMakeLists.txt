find_package(hwy REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmpxx)

pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
add_library(modcheck_oracle STATIC
  batch.cpp batch_oracle.cpp digest.cpp files.cpp judge.cpp names.cpp obligations.cpp operation.cpp
  reference.cpp site.cpp text.cpp type.cpp value.cpp
  expression/gcd.cpp expression/integer_calls.cpp expression/lowering.cpp
  expression/parser.cpp expression/tokens.cpp expression/vocabulary.cpp
  formula/builder.cpp formula/division.cpp formula/evaluator.cpp formula/formula.cpp
  formula/precision.cpp  formula/semantics.cpp formula/simplify.cpp formula/trace.cpp
  formula/rewriting.cpp
  model/counted_loops.cpp model/invariants.cpp model/prover.cpp model/rule_model.cpp model/target_model.cpp)
# Highway includes it once for each instruction set.
set_source_files_properties(batch_oracle.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(modcheck_oracle PUBLIC fmt::fmt PkgConfig::GMP PkgConfig::XXHASH hwy::hwy Threads::Threads)

if(NOT MODCHECK_PROGRAM)
  return()
endif()

# A program that proves links one of these two.
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
add_library(modcheck_prover OBJECT
  prover/bit_encoding.cpp prover/float_abstraction.cpp prover/float_axioms.cpp
  prover/integer_encoding.cpp prover/lemmas.cpp prover/linear_arithmetic.cpp
  prover/linear_refinement.cpp prover/plain_query.cpp prover/polynomial.cpp
  prover/product_algebra.cpp
  prover/solver.cpp)
target_link_libraries(modcheck_prover PUBLIC modcheck_oracle PkgConfig::Z3)

add_library(modcheck_no_prover OBJECT prover/no_solver.cpp)
target_link_libraries(modcheck_no_prover PUBLIC modcheck_oracle)

modcheck_test(oracle_test LIBRARIES modcheck_prover SOURCES
  batch_oracle_test.cpp judge_test.cpp reference_test.cpp value_test.cpp
  expression/lowering_test.cpp formula/evaluator_test.cpp formula/precision_test.cpp
  prover/float_axioms_test.cpp prover/lemmas_test.cpp prover/solver_test.cpp)
