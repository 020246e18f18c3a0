find_package(CLI11 REQUIRED)

add_library(modcheck_reports STATIC
  report/ci_reports.cpp report/escaping.cpp report/html_report.cpp report/json_reader.cpp
  report/json_report.cpp report/progress_bar.cpp report/text_report.cpp)
target_link_libraries(modcheck_reports PUBLIC modcheck_check nlohmann_json::nlohmann_json)

add_library(modcheck_cli OBJECT
  cli/check_commands.cpp cli/completions.cpp cli/lookup_commands.cpp cli/main.cpp cli/project_commands.cpp
  cli/publish.cpp cli/requests.cpp export/onnx_tests.cpp
  manifest/file_states.cpp manifest/gate.cpp manifest/manifest.cpp
  manifest/result_cache.cpp manifest/starter.cpp)
target_link_libraries(modcheck_cli PUBLIC modcheck_reports CLI11::CLI11)

add_executable(modcheck)
target_link_libraries(modcheck PRIVATE modcheck_cli modcheck_llvm modcheck_prover)
add_dependencies(modcheck modcheck-worker modcheck-fuzzer)

add_executable(modcheck-slim)
target_link_libraries(modcheck-slim PRIVATE modcheck_cli modcheck_no_llvm modcheck_no_prover)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/modcheck-slim.tar.gz
  COMMAND ${CMAKE_COMMAND} -DBIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} -DSOURCE=${PROJECT_SOURCE_DIR}
          -DOUT=${PROJECT_BINARY_DIR}/modcheck-slim -P ${CMAKE_CURRENT_SOURCE_DIR}/packaging/slim.cmake
  DEPENDS modcheck modcheck-slim modcheck-worker gpu-check packaging/slim.cmake VERBATIM)
add_custom_target(slim ALL DEPENDS ${PROJECT_BINARY_DIR}/modcheck-slim.tar.gz)

# A standard libFuzzer binary that gives each batch to a CPU, a CUDA, an OpenCL and a Vulkan target.
file(GLOB catalog ${PROJECT_SOURCE_DIR}/targets/catalog/correct/floormod.*)
add_custom_command(OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fuzz_catalog
  COMMAND modcheck harness ${catalog} --type i32 --out ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fuzz_catalog
  DEPENDS modcheck modcheck-fuzzer ${catalog} VERBATIM)
add_custom_target(fuzzers ALL DEPENDS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/fuzz_catalog)

add_library(modcheck_mutants STATIC EXCLUDE_FROM_ALL mutants/formula_mutants.cpp mutants/originals.cpp)
target_link_libraries(modcheck_mutants PUBLIC modcheck_check)
add_executable(modcheck-mutants EXCLUDE_FROM_ALL mutants/main.cpp)
target_link_libraries(modcheck-mutants PRIVATE modcheck_mutants modcheck_llvm modcheck_prover CLI11::CLI11)
add_dependencies(modcheck-mutants modcheck-worker)

add_library(modcheck_parsers OBJECT EXCLUDE_FROM_ALL parser_fuzzing/parsers.cpp)
target_link_libraries(modcheck_parsers PUBLIC modcheck_check)
add_executable(modcheck-parser-fuzzer EXCLUDE_FROM_ALL parser_fuzzing/main.cpp)
target_link_libraries(modcheck-parser-fuzzer PRIVATE modcheck_parsers modcheck_llvm modcheck_prover)
target_link_options(modcheck-parser-fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(modcheck-bench EXCLUDE_FROM_ALL
  benchmarks/commands.cpp benchmarks/main.cpp benchmarks/searching.cpp benchmarks/throughput.cpp)
target_link_libraries(modcheck-bench PRIVATE modcheck_mutants modcheck_llvm modcheck_prover
                      CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(modcheck-bench PRIVATE MODCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# It loads drivers, whose own LLVM must not bind to our instances of LLVM's templates.
file(CONFIGURE OUTPUT bench.map CONTENT "{ local: _ZT?N4llvm*; _ZN4llvm*; };")
target_link_options(modcheck-bench PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/bench.map)
add_dependencies(modcheck-bench modcheck)

modcheck_test(tools_test
  SOURCES cli/cases_test.cpp cli/commands_test.cpp cli/docs_test.cpp cli/black_box_test.cpp
  cli/robustness_test.cpp api/api_test.cpp layers_test.cpp packaging/install_test.cpp
  parser_fuzzing/inputs_test.cpp cli/project_test.cpp cli/evidence_test.cpp cli/formats_test.cpp
    mutants/mutants_test.cpp
  LIBRARIES modcheck_api modcheck_parsers modcheck_reports modcheck_mutants
  modcheck_llvm modcheck_prover CLI11::CLI11
  NEEDS modcheck fuzzers slim)

# Tests whose other side owes nothing to modcheck: a real compiler, a driver, or plain enumeration.
file(GLOB soundness_tests CONFIGURE_DEPENDS soundness/*_test.cpp)
if(soundness_tests)
  modcheck_test(soundness_test SOURCES ${soundness_tests}
    LIBRARIES modcheck_reports modcheck_llvm modcheck_prover NEEDS modcheck)
endif()

add_subdirectory(fake_cuda)

include(packaging/install.cmake)
