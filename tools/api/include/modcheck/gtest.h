// EXPECT_THAT(floor_mod, modcheck::Implements<int32_t>("floormod"));
#pragma once

#include <gmock/gmock.h>

#include "modcheck/oracle.h"

namespace modcheck {

template <class T>
struct OperationMatcher {
  // NOLINTBEGIN(readability-identifier-naming)
  using is_gtest_matcher = void;

  template <class Function>
  bool MatchAndExplain(const Function& function, std::ostream* explanation) const {
    const std::string failures = find_failures<T>(op, function, assume);
    if (explanation != nullptr && !failures.empty()) *explanation << "which fails:\n" << failures;
    return failures.empty();
  }
  void DescribeTo(std::ostream* text) const {
    *text << "implements " << op << " at " << detail::type_name<T>();
  }
  void DescribeNegationTo(std::ostream* text) const {
    *text << "does not implement " << op << " at " << detail::type_name<T>();
  }
  // NOLINTEND(readability-identifier-naming)

  std::string op;
  std::string assume;
};

/// Matches a callable `T(T, T)` in which `find_failures` finds none.
template <class T>
OperationMatcher<T> Implements(std::string op, std::string assume = {}) {
  return {std::move(op), std::move(assume)};
}

}  // namespace modcheck
