#include "targets/front/spirv/kernel_lifter.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/formula/terms.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/front/spirv/kernel_elements.h"
#include "targets/front/spirv/spirv_lifter.h"

namespace modcheck {

namespace {

using S = spv::Op;

constexpr uint64_t kLargestConstants = 1 << 16;

void put_bytes(std::vector<uint8_t>& bytes, uint64_t offset, Type type, Bits bits) {
  if (offset > kLargestConstants) throw Unmodelled("has a very large block of constants");
  bytes.resize(std::max<size_t>(bytes.size(), (offset + byte_size(type) + 3) / 4 * 4));
  std::memcpy(&bytes[offset], &bits, byte_size(type));
}

/// Walks the kernel once, for an invocation whose number is the builder's first input.
class KernelLifter : SpirvLifter {
 public:
  KernelLifter(const SpirvModule& module, Env env, Builder& builder, SourceExcerpts& excerpts,
               const SourceRequest& request, const SampleLaunch& launch, KernelRun& run)
      : SpirvLifter(module, env, builder, run.target.sites, excerpts),
        interface_(module, builder),
        operands_(find_operands(interface_, request)),
        constants_(interface_, request),
        launch_(launch),
        run_(run),
        plan_(run.target.subject.value().dispatch) {}

  void run(const EntryPoint& entry) {
    bind();
    const std::vector<Term> size = interface_.workgroup_size(entry, values_);
    const BigInt group_size = size[0].constant().value_or(0) * size[1].constant().value_or(0) *
                              size[2].constant().value_or(0);
    if (group_size == 0 || group_size > kLargestGroup)
      throw Unmodelled("has a workgroup that no device runs");
    plan_.groups = constants_.value_of(kGroupCount, Type::U16)
                       .value_or((launch_.invocations - 1) / group_size.get_ui() + 1);
    if (plan_.groups == 0 || plan_.groups > UINT16_MAX ||
        plan_.groups * group_size > 2 * kMostElements)
      throw Unmodelled("needs a dispatch that is empty or too large");
    elements_.emplace(builder_, plan_.groups * group_size.get_ui(), operands_.type);

    const Term id = elements_->invocation();
    const auto split = [&](Term whole, Term part) {
      return std::pair(part.is(1) ? whole : apply(Op::UDiv, whole, part),
                       part.is(1) ? id.like(0) : apply(Op::URem, whole, part));
    };
    const auto [rows, x] = split(id, size[0]);
    const auto [layers, y] = split(rows, size[1]);
    const auto [group, z] = split(layers, size[2]);
    const Invocation invocation{size,
                                {x, y, z},
                                {id.like(plan_.groups), id.like(1), id.like(1)},
                                {group, id.like(0), id.like(0)}};
    run_entry(entry.function, [&](spv::BuiltIn which) { return invocation.builtin(which); });

    run_.extent = plan_.elements = elements_->extent();
    run_.busy_invocations = elements_->busy_invocations();
    if (plan_.elements > 16 * kMostElements) throw Unmodelled("writes far outside its buffer");

    Target& target = run_.target;
    const Term unwritten =
        values_.site(Hazard::Unspecified, "the result is never written", module_[entry.function]);
    target.formula = elements_->formula(values_.hazards(), unwritten);
    target.open_bits_site = target.sites.add(
        {.cause = "the result depends on the element's place", .location = target.location});
  }

 private:
  static bool views(const Resource* operand, const Resource& resource) {
    return operand != nullptr && operand->slot() == resource.slot();
  }

  KernelRun::Setting setting_of(const Field& field) const {
    const std::optional<Bits> given = constants_.value_of(field.name, field.type);
    const Bits usual =
        given.value_or(is_float(field.type) ? 0 : launch_.size & all_ones(field.type));
    return {
        field.type,
        launch_.changed && launch_.changed->first == field.name ? launch_.changed->second : usual,
        given.has_value()};
  }

  void bind() {
    run_.specialisations = constants_.specialise(values_, plan_);
    const Resource* earlier = nullptr;
    for (const Resource& resource : interface_.resources()) {
      if (resource.form != Resource::Form::Push &&
          !views(std::exchange(earlier, &resource), resource)) {
        plan_.buffers.push_back({resource.set, resource.binding,
                                 resource.form == Resource::Form::Uniform,
                                 views(operands_.a, resource), views(operands_.b, resource),
                                 views(operands_.result, resource)});
      }
      std::vector<uint8_t>& bytes = resource.form == Resource::Form::Push
                                        ? plan_.push_constants
                                        : plan_.buffers.back().constants;
      for (const Field& field : interface_.fields(resource)) {
        const uint64_t offset = field.offset.constant().value().get_ui();
        if (field.is_element) {
          if (offset > kLargestConstants) throw Unmodelled("has a very large block of constants");
          if (starts_.try_emplace(resource.slot(), offset).first->second != offset)
            throw Unmodelled("views a buffer at two offsets");
          bytes.resize(offset);
          break;
        }
        put_bytes(bytes, offset, field.type, setting_of(field).value);
      }
    }
  }

  /// The number of the element that a field of an operand's buffer is.
  Term element_of(const Resource& resource, const Field& field) const {
    if (width(field.type) != width(operands_.type))
      throw Unmodelled("views a buffer at another type");
    return apply(Op::UDiv, field.offset - field.offset.like(starts_.at(resource.slot())),
                 field.offset.like(byte_size(field.type)));
  }

  const Resource& resource_of(const SpirvState& state, const SpirvValue& pointer) {
    const Resource* resource = interface_.resource(pointer.variable);
    if (resource == nullptr)
      throw Unmodelled("uses the global variable " + module_.variable_name(pointer.variable));
    for (const SpirvScalar& index : pointer.scalars) values_.stop_at(state, index.poison);
    return *resource;
  }

  SpirvValue load_external(SpirvState& state, const SpirvValue& pointer) override {
    const Resource& resource = resource_of(state, pointer);
    SpirvValue value;
    for (const Field& field : interface_.fields_at(resource, pointer)) {
      if (!field.is_element) {
        const Bits bits = (run_.settings[field.name] = setting_of(field)).value;
        value.scalars.push_back(values_.defined(builder_.constant(width(field.type), bits)));
        continue;
      }
      const bool is_a = views(operands_.a, resource);
      const bool is_b = views(operands_.b, resource);
      const bool is_result = views(operands_.result, resource);
      if (!is_a && !is_b && !is_result) throw Unmodelled("reads a third array, " + field.name);
      const size_t element = elements_.value().element(element_of(resource, field));
      SpirvScalar scalar = is_a || is_b
                               ? values_.defined(elements_->operand(element, is_b))
                               : SpirvScalar{builder_.constant(width(field.type), 0),
                                             values_.site(Hazard::Unspecified,
                                                          "the result is read before it is written",
                                                          module_[pointer.variable])};
      value.scalars.push_back(is_result ? elements_->read_back(element, scalar) : scalar);
    }
    return value;
  }

  void store_external(SpirvState& state, const SpirvValue& pointer,
                      const SpirvValue& value) override {
    const Resource& resource = resource_of(state, pointer);
    auto scalar = value.scalars.begin();
    for (const Field& field : interface_.fields_at(resource, pointer)) {
      if (!field.is_element || !views(operands_.result, resource))
        throw Unmodelled("also writes " + field.name);
      elements_.value().write(elements_->element(element_of(resource, field)), state.reached,
                              *scalar++);
    }
  }

  void step(SpirvState& state, const SpirvInstruction& instruction) override {
    if (instruction.opcode != S::OpArrayLength) return SpirvLifter::step(state, instruction);
    const SpirvId block = module_.pointee(module_[instruction.operands[0]].type);
    const uint32_t stride = module_
                                .decoration(module_.member_type(block, instruction.operands[1]),
                                            spv::Decoration::ArrayStride)
                                .value_or(1);
    state.values[instruction.result] = {{values_.defined(
        builder_.constant(32, launch_.size * byte_size(operands_.type) / stride))}};
    run_.reads_length = true;
  }

  /// A loop over the dispatch ends on a condition that is the same for every invocation.
  Term decide(const SpirvState& state, SpirvScalar selector) override {
    return elements_.value().settled(SpirvLifter::decide(state, selector));
  }

  SpirvInterface interface_;
  Operands operands_;
  Constants constants_;
  const SampleLaunch& launch_;
  KernelRun& run_;
  Dispatch& plan_;
  /// By slot, the byte at which its array starts.
  std::map<decltype(Resource().slot()), uint64_t> starts_;

  std::optional<KernelElements> elements_;
};

}  // namespace

KernelRun run_kernel(const SpirvModule& module, const EntryPoint& entry,
                     const SourceRequest& request, Env env, const SampleLaunch& launch,
                     Target target) {
  KernelRun run{.target = std::move(target)};
  Builder builder;
  SourceExcerpts excerpts;
  KernelLifter lifter(module, env, builder, excerpts, request, launch, run);
  try {
    lifter.run(entry);
  } catch (const Unmodelled& gap) {
    // What the lifter could not follow is the likelier cause.
    const std::vector<Site>& sites = run.target.sites.sites;
    const auto first = std::ranges::find(sites, Hazard::Unmodelled, &Site::hazard);
    run.obstacle = first == sites.end()
                       ? gap.what()
                       : fmt::format("{} ({})", first->cause, first->location.text());
  }
  return run;
}

}  // namespace modcheck
