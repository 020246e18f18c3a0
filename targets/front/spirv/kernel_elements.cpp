#include "targets/front/spirv/kernel_elements.h"

#include <numeric>

#include "oracle/formula/evaluator.h"
#include "oracle/formula/terms.h"

namespace modcheck {

namespace {

constexpr size_t kMaxElements = 256;
constexpr size_t kMaxClasses = 64;

}  // namespace

KernelElements::KernelElements(Builder& builder, uint32_t invocations, Type type)
    : builder_(builder), type_(type), id_(builder.input(32)) {
  ids_.resize(invocations);
  std::iota(ids_.data<uint32_t>(), ids_.data<uint32_t>() + invocations, 0);
}

std::set<size_t> KernelElements::reads(const std::vector<Term>& terms) const {
  std::set<size_t> elements;
  for (const Term part : parts_of(terms)) {
    if (part.node().op == Op::Input && part != id_)
      elements.insert(inputs_[part.node().index - 1].first);
  }
  return elements;
}

bool KernelElements::is_positional(Term term) const {
  return std::ranges::none_of(parts_of({term}), [&](Term part) {
    return part.node().op == Op::Loose || (part.node().op == Op::Input && part != id_);
  });
}

KernelElements::PerInvocation KernelElements::evaluate(Term term) const {
  Column values(Type::U64);
  Evaluator(builder_.extract({term})).run({&ids_}, {&values});
  return {values.data<uint64_t>(), values.data<uint64_t>() + values.size()};
}

Term KernelElements::settled(Term term) const {
  if (term.constant() || !is_positional(term)) return term;
  const PerInvocation values = evaluate(term);
  return std::ranges::count(values, values[0]) == std::ssize(values) ? term.like(values[0]) : term;
}

size_t KernelElements::element(Term index) {
  if (!is_positional(index)) throw Unmodelled("computes an address from its data");
  PerInvocation indices = evaluate(index);
  const size_t place = std::ranges::find(elements_, indices, &Element::indices) - elements_.begin();
  if (place == kMaxElements) throw Unmodelled("has each invocation touch hundreds of elements");
  if (place == elements_.size()) {
    elements_.push_back(
        {.indices = std::move(indices),
         .written = builder_.boolean(false),
         .value = {builder_.constant(width(type_), 0), builder_.constant(kSiteWidth, 0)}});
  }
  return place;
}

Term KernelElements::operand(size_t element, bool is_divisor) {
  std::optional<Term>& operand = elements_[element].operands[is_divisor ? 1 : 0];
  if (!operand) {
    operand = builder_.input(type_);
    inputs_.emplace_back(element, is_divisor);
  }
  return *operand;
}

void KernelElements::write(size_t element, Term reached, SpirvScalar value) {
  Element& slot = elements_[element];
  slot.value = slot.written.is(0) ? value : select(reached, value, slot.value);
  slot.written = slot.written | reached;
}

SpirvScalar KernelElements::read_back(size_t element, SpirvScalar unwritten) const {
  return select(elements_[element].written, elements_[element].value, unwritten);
}

std::vector<KernelElements::Class> KernelElements::classes(const std::vector<Term>& terms) const {
  // The largest parts that depend on the invocation's number, and on nothing else.
  std::set<Ref> reads_data;
  std::set<Ref> atoms;
  const auto note = [&](Term term) {
    if (!reads_data.contains(term.ref()) && !term.constant()) atoms.insert(term.ref());
  };
  for (const Term part : parts_of(terms)) {
    const Node node = part.node();
    const auto operands = std::span(node.args).first(arity(node.op));
    const bool is_source = node.op == Op::Loose || (node.op == Op::Input && part != id_);
    if (!is_source &&
        std::ranges::none_of(operands, [&](Ref ref) { return reads_data.contains(ref); }))
      continue;
    reads_data.insert(part.ref());
    for (const Ref ref : operands) note({&builder_, ref});
  }
  std::ranges::for_each(terms, note);

  std::vector<PerInvocation> columns;
  for (const Ref atom : atoms) {
    if (Term(&builder_, atom).width() > 64 || Term(&builder_, atom).width() == kUnbounded)
      throw Unmodelled("computes with the element's place");
    columns.push_back(evaluate({&builder_, atom}));
  }
  std::map<PerInvocation, std::vector<uint32_t>> members;
  PerInvocation key(columns.size());
  for (uint32_t id = 0; id < ids_.size(); ++id) {
    for (size_t k = 0; k < key.size(); ++k) key[k] = columns[k][id];
    members[key].push_back(id);
    if (members.size() > kMaxClasses) throw Unmodelled("computes with the element's place");
  }

  const Formula formula = builder_.extract(terms);
  std::vector<Term> inputs{id_};
  for (const auto& [element, is_divisor] : inputs_)
    inputs.push_back(elements_[element].operands[is_divisor ? 1 : 0].value());
  std::vector<Class> all;
  for (const auto& entry : members) {
    inputs[0] = id_.like(entry.second[0]);
    all.push_back({entry.second, builder_.import(formula, inputs)});
  }
  return all;
}

void KernelElements::for_each_write(const std::function<void(uint32_t, uint64_t)>& visit) const {
  for (const Element& element : elements_) {
    for (const auto& [invocations, written] : classes({element.written})) {
      if (written[0].is(0)) continue;
      for (const uint32_t id : invocations) visit(id, element.indices[id]);
    }
  }
}

uint32_t KernelElements::extent() const {
  uint64_t extent = 0;
  for_each_write([&](uint32_t /*id*/, uint64_t index) {
    extent = std::max(extent, std::min<uint64_t>(index, INT32_MAX) + 1);
  });
  if (extent == 0) throw Unmodelled("never writes its result");
  return extent;
}

uint32_t KernelElements::busy_invocations() const {
  uint32_t count = 0;
  for_each_write([&](uint32_t id, uint64_t /*index*/) { count = std::max(count, id + 1); });
  return count;
}

Formula KernelElements::formula(const HazardLog& hazards, Term unwritten_site) const {
  std::vector<Term> terms;
  for (const Element& element : elements_)
    terms.insert(terms.end(), {element.written, element.value.bits, element.value.poison});
  for (const auto& [condition, site] : hazards.entries())
    terms.insert(terms.end(), {condition, site});

  Builder out;
  const Term a = out.input(type_);
  const Term b = out.input(type_);
  std::vector<Term> pair{out.constant(32, 0)};
  for (const auto& input : inputs_) pair.push_back(input.second ? b : a);

  std::vector<std::vector<Term>> variants;
  std::vector<bool> covered(extent());
  for (const auto& [invocations, parts] : classes(terms)) {
    // Each hazard belongs to one element, so giving them all the same pair loses none.
    HazardLog own(builder_);
    for (size_t i = 3 * elements_.size(); i < parts.size(); i += 2) {
      if (reads({parts[i], parts[i + 1]}).size() > 1 && !parts[i].is(0))
        throw Unmodelled("mixes several elements");
      own.add(parts[i], parts[i + 1]);
    }
    for (size_t k = 0; k < elements_.size(); ++k) {
      const Term written = parts[3 * k];
      if (written.is(0)) continue;
      const std::set<size_t> sources = reads({written, parts[3 * k + 1], parts[3 * k + 2]});
      if (sources.size() > sources.count(k))
        throw Unmodelled("computes an element from other elements");
      for (const uint32_t id : invocations) {
        if (covered.at(elements_[k].indices[id]))
          throw Unmodelled("writes an element more than once");
        covered[elements_[k].indices[id]] = true;
      }
      const Term site =
          first_poison(own.first(), select(written, parts[3 * k + 2], unwritten_site));
      const std::vector<Term> variant =
          out.import(builder_.extract({parts[3 * k + 1], site}), pair);
      if (!std::ranges::contains(variants, variant)) variants.push_back(variant);
    }
  }
  if (std::ranges::contains(covered, false)) throw Unmodelled("leaves gaps in its result");

  std::vector<Term> outputs = variants.back();
  const Term place = out.input(16);
  for (size_t i = 0; i + 1 < variants.size(); ++i) {
    for (size_t k = 0; k < outputs.size(); ++k)
      outputs[k] = select(eq(place, i), variants[i][k], outputs[k]);
  }
  return out.extract(outputs);
}

}  // namespace modcheck
