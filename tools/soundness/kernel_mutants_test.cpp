// Mutates kernels' guards, strides and tails, and compares the prover's verdict on each with a run
// of every small size and launch by a plain C++ program.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <ranges>

#include "oracle/text.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

/// `[[x @ y @ z]]` is `x`, or in a mutant another. Many mutants are as right as the original.
constexpr auto kKernelFamilies = std::to_array<std::string_view>({
    R"(long i = [[ID @ ID + 1 @ ID - 1 @ ID ^ 1 @ ID * 2 @ BLOCK * 4 + THREAD @ BLOCK + THREAD @ BLOCK * (SIZE + 1) + THREAD @ BLOCK * SIZE + (SIZE - 1 - THREAD)]];
       if ([[i < n @ i <= n @ i < n - 1 @ i + 1 <= n @ i != n @ i < n / 2 * 2 @ i < n && i != 17 @ i < n && n != 23 @ i < n && SIZE != 5 @ n - i > 0]])
         SET([[i @ n - 1 - i @ n - i @ i / 2 @ (i + 1) % n]]);)",
    R"(for (long i = [[ID @ ID + 1 @ THREAD @ BLOCK @ ID * 2]]; [[i < n @ i <= n @ i + 1 < n @ i + ALL < n @ i < n && i < 40 @ i - n < 0]];
            i += [[ALL @ ALL + 1 @ 2 * ALL @ SIZE @ GRID @ 1 @ ALL + (i == 9)]]) { [[ @ if (i == 30) break; @ if (i % 19 == 18) continue; @ if (i == n) return;]] SET(i); })",
    R"(long first = ID * [[4 @ 3 @ 5 @ 8]];
       for (int k = [[0 @ 1]]; [[k < 4 @ k <= 4 @ k < 3]]; ++k)
         if ([[first + k < n @ first < n @ first + 3 < n @ first + k <= n @ k < n - first]]) SET(first + [[k @ (k ^ 1) @ 3 - k]]);)",
    R"(long i = BLOCK * SIZE * [[3 @ 2 @ 4]] + THREAD;
       for (int k = 0; k < [[3 @ 2 @ 4]]; ++k, i += [[SIZE @ 1 @ SIZE + 1 @ 4]]) if ([[i < n @ i - k < n @ i < n - k]]) SET(i);)",
    R"(long i = ID * 4;
       if ([[i + 4 <= n @ i + 4 < n @ i + 3 <= n @ i < n @ i + 8 <= n]]) { SET(i); SET(i + 1); SET(i + [[2 @ 1]]); SET(i + 3); }
       else for (long k = [[i @ i + 1 @ n / 4 * 4 @ n - n % 4]]; [[k < n @ k < n - 1 @ k <= n @ k < n && k < i + 2 @ k < n && k < i + 4]]; ++k) [[SET(k) @ out[k] = a[k] / b[k] @ out[k] = a[k] % b[i] ]];)",
    R"(for (long i = ID; i < [[n / 2 @ (n + 1) / 2 @ n / 2 - 1 @ n / 3]]; i += ALL) { SET(2 * i); SET(2 * i + [[1 @ 0 @ 2]]); }
       for (long i = [[n / 2 * 2 @ n / 2 @ n / 2 * 2 + 1 @ n - 1 @ n / 4 * 4]] + ID; i < n; i += [[ALL @ 1 @ 2 * ALL]]) SET(i);)",
    R"(long end = [[(BLOCK + 1) * 8 @ (BLOCK + 1) * 8 - 1 @ BLOCK * 8 + 9 @ BLOCK * 8 + 4]];
       if (end > [[n @ n + 1 @ n - 1]]) end = [[n @ n - 1 @ n + 1]];
       for (long i = BLOCK * [[8 @ 7 @ 9]] + THREAD; i < end; i += [[SIZE @ SIZE + 1 @ 2 @ 1]]) SET(i);)",
    R"(if (ID != 0) return;
       long i = [[0 @ 1]];
       for (; [[i + 4 <= n @ i + 4 < n @ i + 3 <= n @ i < n - 8]]; i += [[4 @ 3 @ 5]]) { SET(i); SET(i + 1); SET(i + 2); SET(i + 3); }
       for (; [[i < n @ i + 1 < n @ i <= n]]; i += [[1 @ 2]]) SET(i);)",
    R"(for (long i = n - [[1 @ 0 @ 2]] - ID; [[i >= 0 @ i > 0 @ i >= -1 @ i > -1]]; i -= [[ALL @ SIZE @ ALL + 1]]) SET(i);)",
});

constexpr auto kKernelPrelude = R"(
#define THREAD long(threadIdx.x)
#define BLOCK long(blockIdx.x)
#define SIZE long(blockDim.x)
#define GRID long(gridDim.x)
#define ID (BLOCK * SIZE + THREAD)
#define ALL (GRID * SIZE)
#define SET(i) out[i] = a[i] % b[i]
)";

/// Prints 1 for each kernel that some small launch shows to be wrong. As the manual has it, a
/// kernel gets just enough blocks, or any number if it asks how many there are.
constexpr auto kReferenceProgram = R"(
#include <algorithm>
#include <cstdio>
#include <vector>
struct { unsigned x; } threadIdx, blockIdx, blockDim, gridDim;
struct Stray {};
struct Array {
  std::vector<unsigned> values;
  long first = -1;
  bool only_notes = false;
  unsigned& operator[](long i) {
    if (only_notes) { first = i; throw Stray(); }
    if (i < 0 || i >= long(values.size())) throw Stray();
    return values[i];
  }
};
#define KERNEL(name) void name(Array& a, Array& b, Array& out, long n)
#include "kernels.inc"
using Kernel = void (*)(Array&, Array&, Array&, long);
long first_element(Kernel kernel, unsigned block) {
  Array probe{{}, -1, true};
  threadIdx.x = 0, blockIdx.x = block, gridDim.x = 8;
  try { kernel(probe, probe, probe, 100000); } catch (Stray) {}
  return probe.first;
}
bool fails(Kernel kernel, bool takes_any_grid) {
  for (blockDim.x = 1; blockDim.x <= 9; ++blockDim.x) {
    const long zeroth = first_element(kernel, 0), next = first_element(kernel, 1);
    const long stride = zeroth < 0 || next < 0 ? 0 : std::abs(next - zeroth);
    for (long n = 0; n <= 70; ++n) {
      for (unsigned grid = 1; grid <= (takes_any_grid ? 4 : 1); ++grid) {
        gridDim.x = takes_any_grid || stride == 0 ? grid : (n + stride - 1) / stride;
        Array a, b, out{std::vector<unsigned>(n, ~0U)};
        for (long i = 0; i < n; ++i) a.values.push_back(1000003 + 7919 * i * i), b.values.push_back(1009 + i);
        try {
          for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x)
            for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x) kernel(a, b, out, n);
        } catch (Stray) { return true; }
        for (long i = 0; i < n; ++i) if (out[i] != a[i] % b[i]) return true;
      }
    }
  }
  return false;
}
int main() {
#include "calls.inc"
}
)";

std::string mutate_kernel(std::string_view family, int mutations, std::mt19937& random) {
  std::vector<std::vector<std::string_view>> pieces;
  for (size_t start = 0; start < family.size();) {
    const size_t open = std::min(family.find("[[", start), family.size());
    const size_t close = std::min(family.find("]]", open), family.size());
    pieces.push_back({family.substr(start, open - start)});
    auto& choices = pieces.emplace_back(open == close ? 1 : 0);
    for (const auto choice :
         std::views::split(family.substr(open, close - open) | std::views::drop(2), '@'))
      choices.emplace_back(choice);
    start = close + 2;
  }
  while (mutations > 0) {
    auto& choices = pieces[random() % pieces.size()];
    if (choices.size() < 2) continue;
    std::swap(choices[0], choices[1 + random() % (choices.size() - 1)]);
    --mutations;
  }
  std::string text;
  for (const auto& choices : pieces) text += choices[0];
  return text;
}

TEST(KernelMutants, NoneIsProvedThatASmallLaunchBreaks) {
  const char* wanted = std::getenv("MODCHECK_KERNEL_MUTANTS");
  const size_t count = wanted != nullptr ? std::stoul(wanted) : 90;
  std::mt19937 random(count);
  std::vector<std::string> bodies;
  std::string kernels = kKernelPrelude;
  std::string calls;
  for (size_t i = 0; i < count; ++i) {
    const size_t round = i / kKernelFamilies.size();
    const std::string& body =
        bodies.emplace_back(mutate_kernel(kKernelFamilies[i % kKernelFamilies.size()],
                                          round == 0 ? 0 : 1 + int{round % 3 == 0}, random));
    kernels += fmt::format("KERNEL(k{}) {{ {} }}\n", i, body);
    calls += fmt::format("std::putchar('0' + fails(k{}, {}));\n", i,
                         body.contains("ALL") || body.contains("GRID"));
  }
  const Sandbox sandbox;
  sandbox.write("kernels.inc", kernels);
  sandbox.write("calls.inc", calls);
  sandbox.write("reference.cpp", kReferenceProgram);
  ASSERT_THAT(sandbox.execute({"c++", "-O1", "-w", "reference.cpp", "-o", "reference"}),
              ExitsWith(0));
  const std::string fails = sandbox.execute({"./reference"}).out;
  ASSERT_EQ(fails.size(), count);

  std::map<std::string, size_t> verdicts;
  for (size_t i = 0; i < count; ++i) {
    sandbox.write("kernel.cu", fmt::format("{}__global__ void k(const unsigned* a, const unsigned* "
                                           "b, unsigned* out, long n) {{ {} }}\n",
                                           kKernelPrelude, bodies[i]));
    const Outcome outcome =
        sandbox.execute({"CUDA_PATH=none", "modcheck", "check", "kernel.cu", "--size", "n",
                         "--engine", "prove", "--device", "cpu", "--json"});
    const std::string verdict = outcome.result().at("verdict");
    ++verdicts[(fails[i] == '1' ? "wrong, " : "right when small, ") + verdict];
    EXPECT_FALSE(fails[i] == '1' && verdict == "proved") << bodies[i];
    EXPECT_FALSE(fails[i] == '0' && verdict == "refuted") << bodies[i] << outcome;
    EXPECT_TRUE(i >= kKernelFamilies.size() || verdict == "proved") << bodies[i] << outcome;
    if (wanted != nullptr && verdict != "proved" && verdict != "refuted")
      fmt::print("{} {}\n  {}\n", fails[i], bodies[i],
                 outcome.result().at("reason").get<std::string>());
  }
  for (const auto& [verdict, number] : verdicts) fmt::print("{}: {}\n", verdict, number);
  EXPECT_GT(verdicts["wrong, refuted"], count / 2);
}

}  // namespace
}  // namespace modcheck
