find_package(CLI11 REQUIRED)

add_library(modcheck_reports STATIC
  report/json_report.cpp report/progress_bar.cpp report/text_report.cpp)
target_link_libraries(modcheck_reports PUBLIC modcheck_check nlohmann_json::nlohmann_json)

add_executable(modcheck
  cli/check_commands.cpp cli/lookup_commands.cpp cli/main.cpp cli/requests.cpp)
target_link_libraries(modcheck PRIVATE modcheck_reports CLI11::CLI11)
add_dependencies(modcheck modcheck-worker modcheck-fuzzer)

modcheck_test(cli_test SOURCES cli/cases_test.cpp
              LIBRARIES modcheck_reports CLI11::CLI11 NEEDS modcheck)
