#include "targets/function_choice.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/expression/lowering.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

using Choices = std::vector<const Function*>;

std::string listing(const Choices& choices) {
  constexpr size_t kMostShown = 12;
  std::string text;
  for (size_t i = 0; i < std::min(choices.size(), kMostShown); ++i) {
    text += fmt::format("\n  {}  {}", choices[i]->signature, choices[i]->location.text());
  }
  if (choices.size() > kMostShown)
    text += fmt::format("\n  and {} more", choices.size() - kMostShown);
  return text;
}

template <class Keep>
Choices filtered(Choices choices, Keep keep) {
  std::erase_if(choices, [&](const Function* function) { return !keep(*function); });
  return choices;
}

/// Narrows the choices, unless that would leave none.
template <class Keep>
Choices preferring(const Choices& choices, Keep keep) {
  const Choices kept = filtered(choices, keep);
  return kept.empty() ? choices : kept;
}

/// The functions of the right name and shape, at any type.
Choices candidates(const std::vector<Function>& functions, const SourceRequest& request) {
  Choices all;
  for (const Function& function : functions) all.push_back(&function);
  const Choices named = filtered(all, [&](const Function& function) {
    if (!request.template_arguments().empty() && !function.id.empty() && !function.is_template)
      return false;
    return request.function.empty() || names_function(request.function, function.name);
  });
  if (all.empty() && request.function.empty()) {
    throw InputError(
        fmt::format("{} defines no function: write one like `T f(T a, T b)`, or name "
                    "one that it includes with --fn",
                    request.label()));
  }
  if (named.empty()) {
    throw InputError(fmt::format("{} has no function '{}'{}{}", request.label(), request.function,
                                 all.empty() ? "" : ". Give --fn one of:", listing(all)));
  }
  Choices shaped = filtered(
      named, [](const Function& function) { return function.shape != Function::Shape::Other; });
  if (shaped.empty()) {
    throw InputError(
        fmt::format("wrong signature in {}: a target is `T f(T a, T b)`, or a kernel or function "
                    "that takes arrays, as "
                    "`void f(const T* a, const T* b, T* out, size_t n)` does, with one integer or "
                    "float type T. Wrap it in such a function. Found:{}",
                    request.label(), listing(named)));
  }
  // Any function of two pointers may be a kernel, so one is meant only where nothing else fits.
  const bool speaks_of_kernel =
      !request.bindings.empty() || !request.size.empty() || !request.constants.empty();
  return preferring(shaped, [&](const Function& function) {
    return speaks_of_kernel ? function.shape != Function::Shape::Scalar
                            : function.shape != Function::Shape::Kernel;
  });
}

/// Every overload of the name that is meant. Without `--fn`, a public function comes before
/// helpers.
Choices preferred(const Choices& choices, const SourceRequest& request) {
  return preferring(choices, [&](const Function& function) {
    if (!request.function.empty()) return names_function("::" + request.function, function.name);
    return std::ranges::any_of(choices, [&](const Function* other) {
      return other->name == function.name && !other->is_helper;
    });
  });
}

bool fits(const Function& function, Type type) {
  if (function.parameters && function.usual_type && function.shape == Function::Shape::Kernel)
    return function.parameters->has_array_of(type);
  if (!function.type || function.type == type) return true;
  return function.signless && !is_float(type) && width(*function.type) == width(type);
}

[[noreturn]] void fail_ambiguous(const SourceRequest& request, const Choices& choices) {
  throw InputError(fmt::format("several functions in {} fit: pick one with --fn{}", request.label(),
                               listing(choices)));
}

}  // namespace

bool is_checked_as_kernel(const Function& function, const SourceRequest& request,
                          const Contract& contract) {
  if (function.shape != Function::Shape::Array) return function.shape == Function::Shape::Kernel;
  std::vector<std::string> names;
  if (!contract.assume.empty())
    collect_variables(parse_expression({contract.assume, "--assume"}), names);
  const auto is_parameter = [](const std::string& name) { return name != "a" && name != "b"; };
  return !request.bindings.empty() || !request.constants.empty() || !request.size.empty() ||
         std::ranges::any_of(names, is_parameter);
}

bool names_function(std::string_view wanted, std::string_view qualified_name) {
  wanted = trim(wanted);
  if (wanted.ends_with('>')) wanted = wanted.substr(0, wanted.find('<'));
  if (wanted.starts_with("::")) return qualified_name == wanted.substr(2);
  return qualified_name == wanted || qualified_name.ends_with(fmt::format("::{}", wanted));
}

std::optional<std::string> kernel_passed_over(const std::vector<Function>& functions,
                                              const Function& chosen,
                                              const SourceRequest& request) {
  const auto kernel = std::ranges::find_if(functions, [](const Function& function) {
    return function.shape == Function::Shape::Kernel && !function.is_helper;
  });
  if (!request.function.empty() || chosen.shape == Function::Shape::Kernel ||
      kernel == functions.end())
    return std::nullopt;
  return fmt::format("`{0}` is meant, and not the kernel `{1}`, which --fn {1} checks", chosen.name,
                     kernel->name);
}

void require_candidate(const std::vector<Function>& functions, const SourceRequest& request) {
  candidates(functions, request);
}

Type infer_type(const std::vector<Function>& functions, const SourceRequest& request) {
  const Choices choices = preferred(candidates(functions, request), request);
  const Function& first = *choices.front();
  if (filtered(choices, [&](const Function& other) { return other.name == first.name; }) !=
      choices) {
    fail_ambiguous(request, choices);
  }
  if (first.usual_type && choices.size() == 1) return *first.usual_type;
  if (first.type && filtered(choices, [&](const Function& other) {
                      return other.type == first.type;
                    }) == choices) {
    return *first.type;
  }
  throw InputError(
      fmt::format("{} does not tell its type: add --type i32, another type, or "
                  "--type all{}",
                  request.label(), request.path.empty() ? "" : listing(choices)));
}

std::vector<const Function*> choose_functions(const std::vector<Function>& functions,
                                              const SourceRequest& request, Type type) {
  const Choices any_type = candidates(functions, request);
  Choices choices = filtered(preferred(any_type, request),
                             [&](const Function& function) { return fits(function, type); });
  if (choices.empty()) {
    throw UnsupportedType(fmt::format("{} has no function at {}. Change --type or --fn to match:{}",
                                      request.label(), name(type), listing(any_type)));
  }
  const std::string& first_name = choices.front()->name;
  if (filtered(choices, [&](const Function& other) { return other.name == first_name; }) !=
      choices) {
    fail_ambiguous(request, choices);
  }
  // The compiler chooses among templates. As in C++, an overload for the very type comes first, but
  // one for `long long` leaves `long` to the template.
  const auto is_generic = [](const Function& function) { return !function.type; };
  const Choices templates = filtered(choices, is_generic);
  choices = filtered(choices, std::not_fn(is_generic));
  for (const Function* generic : templates) {
    if (generic->takes_mutable_reference != templates.front()->takes_mutable_reference) {
      throw InputError(fmt::format(
          "which template in {} runs depends on whether its operands are variables: call the one "
          "you mean from a function of your own{}",
          request.label(), listing(templates)));
    }
    const auto hides_it = [&](const Function* other) {
      const std::string& own = other->operand_spelling;
      const bool is_twin = own.ends_with("long long") || own == "char" || own.ends_with("_t");
      return other->shape == generic->shape && !is_twin;
    };
    if (std::ranges::none_of(choices, hides_it)) choices.push_back(generic);
  }
  return choices;
}

}  // namespace modcheck
