// Shared libraries, other compilers and Python frameworks.
#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr auto kLibrary = R"(
extern "C" short scalar(short a, short b) { return a % b; }
extern "C" void array(const float* a, const float* b, float* out, unsigned long n) {
  for (unsigned long i = 0; i < n; ++i) out[i] = i == 20 ? 0 : __builtin_fmodf(a[i], b[i]);
}
namespace math {
unsigned char rest(unsigned char a, unsigned char b) { return a % b; }
long rest(long a, long b) { return a % b; }
})";

TEST(Library, IsCheckedInEitherForm) {
  const Sandbox sandbox;
  sandbox.write("m.cpp", kLibrary);
  ASSERT_THAT(sandbox.execute({"g++", "-O1", "-shared", "-fPIC", "m.cpp", "-o", "libm1.so.2"}),
              ExitsWith(0));
  const auto check = [&](const char* function, const char* type) {
    return sandbox
        .modcheck({"check", "libm1.so.2", "--op", "truncmod", "--time", "300ms", "--fn", function,
                   "--type", type})
        .out;
  };
  EXPECT_THAT(check("scalar", "i16"), HasSubstr("TESTED"));
  EXPECT_THAT(check("array", "f32"), HasSubstr("right at length 20, wrong at 21"));
  EXPECT_THAT(check("rest", "u8"), HasSubstr("EXHAUSTED"));
  EXPECT_THAT(check("math::rest", "i64"), HasSubstr("traps with SIGFPE"));
}

TEST(ArrayForm, KeepsItsLayoutInTheReproducer) {
  const Sandbox sandbox;
  const std::string source = R"(
void f(const unsigned* a, const unsigned* b, unsigned* out, unsigned long n) {
  for (unsigned long i = 0; i < n; ++i) out[i] = a[i] % b[i == 4 && (unsigned long)a % 8 ? 3 : i];
})";
  sandbox.write("m.cpp", source);
  const Outcome found = sandbox.modcheck({"check", "m.cpp", "--save", "corpus", "--json"});
  ASSERT_THAT(found, ExitsWith(1));
  EXPECT_EQ(found.result()["findings"][0]["layout"]["length"], "5");
  EXPECT_EQ(found.result()["findings"][0]["layout"]["offset"], "1");
  EXPECT_THAT(sandbox.modcheck({"repro", "corpus"}), ExitsWith(1));
  sandbox.write("m.cpp", replace_all(source, "? 3", "? 4"));
  EXPECT_THAT(sandbox.modcheck({"repro", "corpus"}), ExitsWith(0));
}

class Python : public testing::Test, protected Sandbox {
 protected:
  bool has(const std::string& module) const {
    return execute({"python3", "-c", "import " + module}).exit_code == 0;
  }

  void SetUp() override {  // NOLINT(readability-identifier-naming)
    if (!has("numpy")) GTEST_SKIP() << "python3 lacks NumPy, which tools/test installs";
  }

  Outcome check(const std::string& body, std::vector<std::string> words = {}) const {
    write("adapter.py", "import os, sys\nimport numpy as np\n\ndef f(a, b):\n    " + body + "\n");
    words.insert(words.begin(), {"check", "adapter.py", "--type", "i32"});
    if (!std::ranges::contains(words, "--time")) words.insert(words.end(), {"--time", "1s"});
    return modcheck(words);
  }
};

TEST_F(Python, FindsNothingInNumPysRemainder) {
  const Outcome outcome =
      modcheck({"check", "py:numpy.remainder", "--type", "i8,i64,u32,f16,f64", "--time", "300ms"});
  EXPECT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(outcome.out, HasSubstr("5 tested"));
}

TEST_F(Python, TracesAnAbortAndAnExceptionAndGoesOn) {
  const Outcome outcome = check(R"(if np.any((a == 100) & (b == 13)): os.abort()
    if np.any((a == -7) & (b == 1000)): raise ValueError("no such luck")
    print("noise"); return np.where(a == 1001, 1, a % b).astype(a.dtype))",
                                {"--time", "20s"});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("SIGABRT"), HasSubstr("a = 100, b = 13"),
                                 HasSubstr("ValueError: no such luck"), HasSubstr("a = 1001")));
}

TEST_F(Python, FindsFaultsOfOneLayout) {
  EXPECT_THAT(check("return a % b if a.flags.c_contiguous else np.fmod(a, b)").out,
              HasSubstr("with stride"));
  EXPECT_THAT(check("return a % b if np.ndim(b) else np.fmod(a, b)").out,
              HasSubstr("with a scalar divisor"));
  EXPECT_THAT(check("return np.fmod(a, b) if type(b) is int else a % b").out,
              HasSubstr("with a constant divisor"));
}

TEST_F(Python, OffersAScriptThatFails) {
  const Outcome outcome =
      check("return a % b if len(a) < 12 else np.fmod(a, b)", {"--json", "--save", "corpus"});
  const nlohmann::json finding = outcome.result()["findings"][0];
  EXPECT_EQ(finding["note"], "right at length 11, wrong at 12");
  EXPECT_THAT(execute({"python3", "-c", finding["script"]}).err, HasSubstr("AssertionError"));
  EXPECT_THAT(modcheck({"repro", "corpus"}), ExitsWith(1));
  write("modcheck.toml", "[[target]]\nsource = 'adapter.py'\ntype = 'i32'\n");
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(1));
  EXPECT_THAT(check("return a % b"), ExitsWith(0));
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(0));
}

TEST_F(Python, TakesPlainNumbersAndTheirZeroDivisionError) {
  EXPECT_THAT(check("return a % b if a else 0 // b", {"--exceptional", "no-crash"}), ExitsWith(0));
}

TEST_F(Python, NamesWhatIsMissing) {
  const auto error = [&](const char* target, const char* python) {
    const Outcome outcome = modcheck({"check", target, "--type", "i32", "--python", python});
    EXPECT_THAT(outcome, ExitsWith(2));
    return outcome.err;
  };
  EXPECT_THAT(error("py:no_such_module.f", "python3"), HasSubstr("no_such_module"));
  EXPECT_THAT(error("py:numpy.remainder", "no-such-python"), HasSubstr("no-such-python"));
  EXPECT_THAT(error("py:numpy.true_divide", "python3"), HasSubstr("does not take i32"));
}

TEST_F(Python, FindsOnnxRuntimesFaults) {
  if (!has("onnx, onnxruntime"))
    GTEST_SKIP() << "python3 lacks ONNX Runtime, which tools/test installs";
  EXPECT_THAT(modcheck({"check", "adapter:onnx", "--type", "i32"}).out,
              AllOf(HasSubstr("SIGFPE"), HasSubstr("out = Mod(a, b)")));
  const Outcome matrix = modcheck({"check", "adapter:onnx", "--op", "truncmod", "--type", "i64"});
  EXPECT_THAT(matrix.out, HasSubstr("a = 9007199254740993, b = 2"));
}

TEST_F(Python, ExportsTestsThatOnnxReads) {
  if (!has("onnx, onnxruntime"))
    GTEST_SKIP() << "python3 lacks ONNX Runtime, which tools/test installs";
  ASSERT_THAT(modcheck({"export", "--onnx", "ours", "--corpus", source_path("corpus")}),
              ExitsWith(0));
  const Outcome outcome = execute({"python3", "-c", R"(
import onnx, onnxruntime, numpy
from onnx.backend.test.loader import load_model_tests
for test in load_model_tests(".", "ours"):
    model = onnx.load(test.model_dir + "/model.onnx")
    onnx.checker.check_model(model, full_check=True)
    a, b, out = (onnx.numpy_helper.to_array(onnx.load_tensor(f"{test.model_dir}/test_data_set_0/{x}.pb"))
                 for x in ("input_0", "input_1", "output_0"))
    if "minus_one" not in test.name and "bfloat" not in test.name:
        got = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"a": a, "b": b})[0]
        print(test.name, numpy.array_equal(got, out, equal_nan=True))
)"});
  EXPECT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("test_mod_int32_corpus True"), HasSubstr("test_div_uint8_edges True"),
                    HasSubstr("test_mod_fmod_float16_edges True"),
                    HasSubstr("test_mod_fmod_int64_edges False")));
}

TEST_F(Python, ExportsTestsThatFailOnOneUlp) {
  if (!has("onnx")) GTEST_SKIP() << "python3 lacks ONNX, which tools/test installs";
  ASSERT_THAT(modcheck({"export", "--onnx", "ours", "--type", "f16,f32,f64"}), ExitsWith(0));
  const Outcome outcome = execute({"python3", "-c", R"(
import onnx, numpy
from onnx.backend.test.loader import load_model_tests
from onnx.backend.test.runner import Runner
for test in load_model_tests(".", "ours"):
    right = onnx.numpy_helper.to_array(onnx.load_tensor(test.model_dir + "/test_data_set_0/output_0.pb"))
    Runner.assert_similar_outputs([right], [right], test.rtol, test.atol)
    wrong = right.copy()
    i = numpy.flatnonzero(right == 1)[0]
    wrong[i] = numpy.nextafter(right[i], right.dtype.type(0))
    try:
        Runner.assert_similar_outputs([right], [wrong], test.rtol, test.atol)
    except AssertionError:
        print(test.name, "is exact")
)"});
  EXPECT_THAT(outcome, ExitsWith(0));
  for (const std::string type : {"float16", "float32", "float64"})
    EXPECT_THAT(outcome.out, HasSubstr(type + "_edges is exact"));
}

/// Too large to install for every run: put them in the python3 on PATH to run these.
class HeavyFramework : public Python, public testing::WithParamInterface<std::string> {};

TEST_P(HeavyFramework, PassesFloormodAndFailsAsTruncmod) {
  if (!has(GetParam())) GTEST_SKIP() << "python3 lacks " << GetParam();
  // TVM traps on INT_MIN % -1.
  const std::vector<std::string> words{
      "check", "adapter:" + GetParam(), "--assume", "b != -1", "--type", "i16", "--fn", "floormod",
      "--op"};
  for (const auto& [op, code] : {std::pair{"floormod", 0}, {"truncmod", 1}}) {
    std::vector<std::string> command = words;
    command.emplace_back(op);
    EXPECT_THAT(modcheck(command), ExitsWith(code));
  }
}

INSTANTIATE_TEST_SUITE_P(Optional, HeavyFramework, testing::Values("torch", "jax", "numba", "tvm"),
                         [](const auto& info) { return info.param; });

}  // namespace

}  // namespace modcheck
