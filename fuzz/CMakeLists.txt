add_library(modcheck_inputs STATIC
  engines/edges.cpp engines/layouts.cpp engines/sweep.cpp
  inputs/fuzz_input.cpp inputs/generator.cpp inputs/operands.cpp)
target_link_libraries(modcheck_inputs PUBLIC modcheck_oracle)
if(NOT MODCHECK_PROGRAM)
  return()
endif()

# The hot loop: the examiner and its worker. It links neither LLVM nor Z3.
add_library(modcheck_engines STATIC
  examiner.cpp sightings.cpp
  engines/call_shrinker.cpp engines/shrinker.cpp
  standalone/bundle.cpp
  worker/device_lease.cpp worker/protocol.cpp worker/supervisor.cpp worker/worker_process.cpp)
target_link_libraries(modcheck_engines PUBLIC modcheck_inputs modcheck_runners
                      PRIVATE nlohmann_json::nlohmann_json)

# modcheck_fuzzing_program(NAME SOURCE RUNTIME): a program with the harness and one of libFuzzer's
# libraries. The targets that it loads call its hooks.
add_library(modcheck_harness OBJECT engines/feedback.cpp engines/harness.cpp)
target_link_libraries(modcheck_harness PUBLIC modcheck_engines)
function(modcheck_fuzzing_program name source runtime)
  string(REPLACE clang_rt.builtins clang_rt.${runtime} library ${clang_builtins})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE modcheck_harness
                        -Wl,--whole-archive ${library} -Wl,--no-whole-archive)
  foreach(symbol modcheck_reached_site modcheck_exited modcheck_kernel_* __sanitizer_cov_* __sancov_*)
    target_link_options(${name} PRIVATE -Wl,--export-dynamic-symbol=${symbol})
  endforeach()
endfunction()
modcheck_fuzzing_program(modcheck-worker worker/worker_main.cpp fuzzer_no_main)
modcheck_fuzzing_program(modcheck-fuzzer standalone/fuzzer_main.cpp fuzzer)
# A bundle can carry its own libraries.
set_target_properties(modcheck-fuzzer PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/lib")

find_package(tomlplusplus REQUIRED)
add_library(modcheck_check STATIC
  campaign/campaign.cpp campaign/shards.cpp campaign/suite.cpp
  check/check.cpp check/findings.cpp check/fingerprint.cpp check/plane.cpp check/proof.cpp
   check/result.cpp check/rules.cpp
  check/spec.cpp check/target_check.cpp check/verdict.cpp check/workshop.cpp
  corpus/call_file.cpp corpus/replay.cpp corpus/reproducer.cpp corpus/seeds.cpp
  request/identity.cpp request/options.cpp request/options_page.cpp request/paths.cpp
  request/request_file.cpp request/toml_table.cpp)
target_link_libraries(modcheck_check PUBLIC modcheck_engines modcheck_lifting
                      tomlplusplus::tomlplusplus)
add_subdirectory(audit)
