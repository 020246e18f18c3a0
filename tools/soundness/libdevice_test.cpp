// Some of libdevice's functions are lifted by name, as the C library's. Here their real code runs.

#include "oracle/text.h"
#include "targets/front/device/cuda_kernel.h"
#include "targets/process/toolchain.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

constexpr auto kComparison = R"(
define TYPE @NAME_compared(TYPE %a, TYPE %b) {
  %real = call TYPE @real_NAME(ARGUMENTS)
  %named = call TYPE @__nv_NAME(ARGUMENTS)
  %real_bits = bitcast TYPE %real to BITS
  %named_bits = bitcast TYPE %named to BITS
  %equal = EQUAL
  %real_nan = fcmp uno TYPE %real, 0.0
  %named_nan = fcmp uno TYPE %named, 0.0
  %nans = and i1 %real_nan, %named_nan
  %same = or i1 %equal, %nans
  %right = call TYPE @__nv_fmodSUFFIX(TYPE %a, TYPE %b)
  %result = select i1 %same, TYPE %right, TYPE 12345.0
  ret TYPE %result
}
)";

TEST(Libdevice, ComputesWhatIsLiftedByName) {
  if (!libdevice()) GTEST_SKIP() << "the CUDA toolkit is not installed";
  const Sandbox sandbox;
  std::vector<std::string> extract{llvm_tool("llvm-extract"), "-S", "--recursive",
                                   "--rglob=.*str.*", *libdevice()};
  std::vector<std::string> check{"check", "--op", "truncmod", "--engine", "edges"};
  std::string comparisons;
  for (const std::string function : {"fmod", "remainder", "round"}) {
    for (const auto& [suffix, type, bits] :
         {std::tuple{"f", "float", "i32"}, {"", "double", "i64"}}) {
      const std::string name = function + suffix;
      std::string text = replace_all(kComparison, "ARGUMENTS",
                                     function == "round" ? "TYPE %a" : "TYPE %a, TYPE %b");
      text += function == "round" ? "declare TYPE @__nv_NAME(TYPE)\n"
                                  : "declare TYPE @__nv_NAME(TYPE, TYPE)\n";
      // glibc's `remainder` gives some zeros the wrong sign.
      text = replace_all(text, "EQUAL",
                         function == "remainder" ? "fcmp oeq TYPE %real, %named"
                                                 : "icmp eq BITS %real_bits, %named_bits");
      for (const auto& [word, value] :
           {std::pair{"NAME", name}, {"TYPE", type}, {"BITS", bits}, {"SUFFIX", suffix}})
        text = replace_all(text, word, value);
      comparisons += text;
      extract.push_back("--func=__nv_" + name);
      check.push_back("real.ll:" + name + "_compared");
    }
  }
  const Outcome real = sandbox.execute(extract);
  ASSERT_THAT(real, ExitsWith(0));
  sandbox.write("renamed.ll", replace_all(real.out, "@__nv_", "@real_") + comparisons);
  ASSERT_THAT(sandbox.execute(
                  {llvm_tool("opt"), "-S", "-passes=nvvm-reflect", "renamed.ll", "-o", "real.ll"}),
              ExitsWith(0));
  EXPECT_THAT(sandbox.modcheck(check), ExitsWith(0));
}

}  // namespace

}  // namespace modcheck
