#pragma once

#include <map>

#include "targets/kernel/index_form.h"

namespace modcheck {

/// The values of a form's variables, by their nodes, at which it is likely to be `element`. Forms
/// that start a little way past one `base` get the same terms, which spares the solver much work.
std::map<Ref, Term> digits_at(KernelModel& kernel, const IndexForm& form, Term base, Term element);

}  // namespace modcheck
