cmake_minimum_required(VERSION 4.4)
project(modcheck VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Proves or refutes implementations of % and //")

option(MODCHECK_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(MODCHECK_TESTS "Build the tests" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The oracle's floats must round after every operation, whatever an enclosing project asks for.
add_compile_options(-ffp-contract=off -fno-fast-math -fno-semantic-interposition)
include_directories(${PROJECT_SOURCE_DIR})

include(CheckSourceCompiles)
check_source_compiles(CXX "#include <version>
static_assert(_GLIBCXX_RELEASE >= 16);
int main() {}" MODCHECK_HAS_GCC_16)
if(NOT MODCHECK_HAS_GCC_16)
  unset(MODCHECK_HAS_GCC_16 CACHE)
  message(FATAL_ERROR "modcheck needs GCC 16 or newer, or Clang with that release's C++ library.")
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

if(MODCHECK_PROGRAM)
  include(tools/packaging/llvm.cmake)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  # Where the slim build keeps its libraries.
  set(CMAKE_BUILD_RPATH "$ORIGIN/../lib/modcheck")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  # One translation unit for many files builds and lints several times as fast. So a name in an
  # unnamed namespace must be unique in its library, and the linker drops what a program leaves unused.
  option(CMAKE_UNITY_BUILD "Compile many files at a time" ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 28)
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-deprecated-declarations
                      -ffunction-sections --embed-dir=${PROJECT_SOURCE_DIR})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The last four fire on correct code in the C++ library, in Clang's headers and on the
    # declarations of functions that are loaded at run time.
    add_compile_options(-Wno-c++26-extensions -Wno-maybe-uninitialized -Wno-free-nonheap-object
                        -Wno-nonnull -Wno-unused-function)
  else()
    add_compile_options(-Wno-c23-extensions)
  endif()
  add_link_options(-B${llvm_bin} -fuse-ld=lld LINKER:--gc-sections,--as-needed,--disable-new-dtags)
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
