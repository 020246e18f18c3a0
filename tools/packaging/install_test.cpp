#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

/// A project that is built by GCC, with a matcher test and a check.
class Consumer : public testing::Test, protected Sandbox {
 protected:
  void build_and_test(const std::string& finds_modcheck, const std::string& option) {
    write("app/mod.h", "inline unsigned mod(unsigned a, unsigned b) { return a % b; }\n");
    write("app/test.cpp", R"(#include <modcheck/gtest.h>
#include "mod.h"
TEST(Mod, Floors) { EXPECT_THAT(mod, modcheck::Implements<unsigned>("floormod")); })");
    write("app/CMakeLists.txt",
          "cmake_minimum_required(VERSION 4.4)\nproject(app CXX)\n" + finds_modcheck + R"(
find_package(GTest REQUIRED)
enable_testing()
add_executable(unit test.cpp)
target_link_libraries(unit modcheck::oracle GTest::gmock_main)
add_test(NAME unit COMMAND unit)
modcheck_add_test(NAME proof SOURCE mod.h OPTIONS --require complete FLAGS -DX)
modcheck_add_test(NAME wrong SOURCE mod.h OPTIONS --op floordiv)
set_tests_properties(wrong PROPERTIES PASS_REGULAR_EXPRESSION REFUTED)
)");
    ASSERT_THAT(execute({"cmake", "-S", "app", "-B", "out", "-G", "Ninja",
                         "-DCMAKE_CXX_COMPILER=g++", option}),
                ExitsWith(0));
    ASSERT_THAT(execute({"ninja", "-C", "out", "-j2"}), ExitsWith(0));
    EXPECT_THAT(execute({"ctest", "--test-dir", "out"}).out,
                testing::HasSubstr("100% tests passed out of 3"));
  }
};

TEST_F(Consumer, FindsTheInstalledPackage) {
  ASSERT_THAT(execute({"cmake", "--install", beside_executable(".."), "--prefix", "prefix"}),
              ExitsWith(0));
  EXPECT_THAT(execute({"prefix/bin/modcheck", "check", "--cxx", "a % b", "--type", "u32"}),
              ExitsWith(0));
  build_and_test("find_package(modcheck 0.1 REQUIRED)",
                 "-DCMAKE_PREFIX_PATH=" + (path() / "prefix").string());
}

TEST_F(Consumer, FetchesTheSource) {
  build_and_test(
      "include(FetchContent)\nFetchContent_Declare(modcheck GIT_REPOSITORY "
      "unused)\nFetchContent_MakeAvailable(modcheck)",
      "-DFETCHCONTENT_SOURCE_DIR_MODCHECK=" MODCHECK_SOURCE_DIR);
}

}  // namespace

}  // namespace modcheck
