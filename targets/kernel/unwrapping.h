#pragma once

#include <map>
#include <vector>

#include "oracle/formula/builder.h"

namespace modcheck {

/// Restates machine arithmetic over exact integers, in which sums cancel and products are shared.
class Unwrapper {
 public:
  /// The term as it would be if nothing wrapped. What has no type of its own is read as `has_sign`
  /// says.
  Term exact(Term term, bool has_sign);
  /// A condition that implies this one, and is the same where nothing wraps.
  static Term stronger(Term condition);

 private:
  Term compute(Term term, bool has_sign);
  /// The same as `exact`, for where the code reads the bits as a number.
  Term number(Term term, bool has_sign);
  Term truth(Term condition);

  std::map<Ref, Term> known_;
  std::map<Ref, Term> truths_;
  /// The results are right where all these hold.
  std::vector<Term> provisos_;
};

}  // namespace modcheck
