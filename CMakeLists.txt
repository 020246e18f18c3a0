cmake_minimum_required(VERSION 3.22)
project(modcheck VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Proves or refutes implementations of % and //")

option(MODCHECK_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(MODCHECK_TESTS "Build the tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The oracle's floats must round after every operation, whatever an enclosing project asks for.
add_compile_options(-ffp-contract=off -fno-fast-math -fno-semantic-interposition)
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

if(MODCHECK_PROGRAM)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
    message(FATAL_ERROR "modcheck embeds libFuzzer, so it builds with Clang 19 or newer. "
                        "Run tools/run, or set CMAKE_CXX_COMPILER.")
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  # Where the slim build keeps its libraries.
  set(CMAKE_BUILD_RPATH "$ORIGIN/../lib/modcheck")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-c23-extensions
                      -Wno-deprecated-declarations --embed-dir=${PROJECT_SOURCE_DIR})
  add_link_options(-fuse-ld=lld -Wl,--as-needed -Wl,--disable-new-dtags)
  find_package(nlohmann_json REQUIRED)
endif()

if(MODCHECK_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

# modcheck_test(NAME SOURCES file... LIBRARIES library...)
function(modcheck_test name)
  if(MODCHECK_TESTS)
    cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES;NEEDS" ${ARGN})
    add_executable(${name} ${TEST_SOURCES})
    target_link_libraries(${name} PRIVATE ${TEST_LIBRARIES} GTest::gmock GTest::gtest_main)
    target_compile_options(${name} PRIVATE -O1)
    target_compile_definitions(${name} PRIVATE MODCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    if(TEST_NEEDS)
      add_dependencies(${name} ${TEST_NEEDS})
    endif()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
  endif()
endfunction()

add_subdirectory(oracle)
add_subdirectory(targets)
add_subdirectory(fuzz)
add_subdirectory(tools/api)
if(MODCHECK_PROGRAM)
  add_subdirectory(tools)
endif()
