#include "targets/spirv/kernel_lifter.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/formula/terms.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/spirv/kernel_elements.h"
#include "targets/spirv/spirv_lifter.h"

namespace modcheck {

namespace {

using S = spv::Op;

/// Small enough for one invocation to a group, under the least group count that Vulkan allows.
constexpr uint32_t kCapacity = 1 << 15;
constexpr uint32_t kLargestGroup = 1 << 12;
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
               const SourceRequest& request, Target& target)
      : SpirvLifter(module, env, builder, target.sites, excerpts),
        interface_(module, builder),
        operands_(find_operands(interface_, request)),
        constants_(interface_, request),
        target_(target),
        plan_(target.subject.value().dispatch) {}

  /// Runs one invocation for each `width` elements. Returns more than `width` if they do not fit.
  uint32_t run(const EntryPoint& entry, uint32_t width) {
    bind();
    const std::vector<Term> size = interface_.workgroup_size(entry, values_);
    const BigInt group_size = size[0].constant().value_or(0) * size[1].constant().value_or(0) *
                              size[2].constant().value_or(0);
    if (group_size == 0 || group_size > kLargestGroup)
      throw Unmodelled("has a workgroup that no device runs");
    plan_.groups = (std::max(capacity_ / width, 1U) - 1) / group_size.get_ui() + 1;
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

    plan_.elements = elements_->extent();
    return plan_.elements <= capacity_ ? width : width * ((plan_.elements - 1) / capacity_ + 1);
  }

  void conclude(const SpirvInstruction& entry) {
    const Term unwritten = values_.site(Hazard::Unspecified, "the result is never written", entry);
    target_.formula = elements_.value().formula(values_.hazards(), unwritten);
    target_.open_bits_site = target_.sites.add(
        {.cause = "the result depends on the element's place", .location = target_.location});
  }

  std::string settings() const { return join({settings_.begin(), settings_.end()}, ", "); }
  bool has_divisor() const { return operands_.b != nullptr; }

 private:
  static bool views(const Resource* operand, const Resource& resource) {
    return operand != nullptr && operand->slot() == resource.slot();
  }

  Bits value_of(const Field& field) const {
    return constants_.value_of(field.name, field.type)
        .value_or(is_float(field.type) ? 0 : capacity_ & all_ones(field.type));
  }

  void bind() {
    for (const Resource* operand : {operands_.a, operands_.b, operands_.result}) {
      const auto bytes = operand == nullptr ? std::nullopt : interface_.array_bytes(*operand);
      if (bytes) capacity_ = std::min<uint64_t>(capacity_, *bytes / byte_size(operands_.type));
    }
    for (const SpecialisationConstant& constant : interface_.constants()) {
      const Type type = constant.type.value_or(Type::U32);
      const std::optional<Bits> bits = constants_.value_of(constant.name, type);
      if (bits) {
        values_.specialised[constant.id] =
            constant.type ? builder_.constant(width(type), *bits) : builder_.boolean(*bits != 0);
        plan_.specialisations[constant.number].resize(byte_size(type));
        std::memcpy(plan_.specialisations[constant.number].data(), &*bits, byte_size(type));
      }
      const Term value = values_.get({}, constant.id).scalars.at(0).bits;
      settings_.insert(fmt::format("{} = {}", constant.name,
                                   format_value(type, value.constant().value().get_ui())));
    }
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
          bytes.resize(starts_[resource.variable] = offset);
          break;
        }
        put_bytes(bytes, offset, field.type, value_of(field));
      }
    }
  }

  /// The number of the element that a field of an operand's buffer is.
  Term element_of(const Resource& resource, const Field& field) const {
    if (width(field.type) != width(operands_.type))
      throw Unmodelled("views a buffer at another type");
    return apply(Op::UDiv, field.offset - field.offset.like(starts_.at(resource.variable)),
                 field.offset.like(byte_size(field.type)));
  }

  const Resource& resource_of(const SpirvState& state, const SpirvValue& pointer) {
    const Resource* resource = interface_.resource(pointer.variable);
    if (resource == nullptr)
      throw Unmodelled("uses the global variable " + module_.name_of(pointer.variable));
    for (const SpirvScalar& index : pointer.scalars) values_.stop_at(state, index.poison);
    return *resource;
  }

  SpirvValue load_external(SpirvState& state, const SpirvValue& pointer) override {
    const Resource& resource = resource_of(state, pointer);
    SpirvValue value;
    for (const Field& field : interface_.fields_at(resource, pointer)) {
      if (!field.is_element) {
        settings_.insert(
            fmt::format("{} = {}", field.name, format_value(field.type, value_of(field))));
        value.scalars.push_back(
            values_.defined(builder_.constant(width(field.type), value_of(field))));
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
    state.values[instruction.result] = {
        {values_.defined(builder_.constant(32, capacity_ * byte_size(operands_.type) / stride))}};
  }

  /// A loop over the dispatch ends on a condition that is the same for every invocation.
  Term decide(const SpirvState& state, SpirvScalar selector) override {
    return elements_.value().settled(SpirvLifter::decide(state, selector));
  }

  SpirvInterface interface_;
  Operands operands_;
  Constants constants_;
  Target& target_;
  Dispatch& plan_;
  uint32_t capacity_ = kCapacity;
  /// By variable, the byte at which its array starts.
  std::map<SpirvId, uint64_t> starts_;
  std::set<std::string> settings_;
  std::optional<KernelElements> elements_;
};

}  // namespace

void lift_kernel(const SpirvModule& module, const EntryPoint& entry, const SourceRequest& request,
                 const Contract& contract, Target& target) {
  const Target blank = target;
  for (uint32_t width = 1;;) {
    target = blank;
    Builder builder;
    SourceExcerpts excerpts;
    KernelLifter lifter(module, contract.env, builder, excerpts, request, target);
    if (!lifter.has_divisor() && !contract.divisor) {
      throw InputError(
          request.path +
          " reads only one array: give the divisor that it has built in with --divisor");
    }
    try {
      const uint32_t needed = lifter.run(entry, width);
      if (needed > kCapacity) throw Unmodelled("writes far outside its buffer");
      if (std::exchange(width, needed) != needed) continue;
      lifter.conclude(*module.functions().at(entry.function).definition);
    } catch (const Unmodelled& gap) {
      // What the lifter could not follow is the likelier cause.
      const auto first = std::ranges::find(target.sites.sites, Hazard::Unmodelled, &Site::hazard);
      const std::string settings = lifter.settings();
      throw InputError(fmt::format(
          "{} is not an elementwise kernel that modcheck can follow: it {}{}. `modcheck audit` "
          "takes any compute shader",
          request.path,
          first == target.sites.sites.end()
              ? gap.what()
              : fmt::format("{} ({})", first->cause, first->location.text()),
          settings.empty() ? ""
                           : fmt::format(". It ran with {}, which --constant changes", settings)));
    }
    const Dispatch& plan = target.subject.value().dispatch;
    target.assumes = {fmt::format("a dispatch of {} groups over {} elements{}{}", plan.groups,
                                  plan.elements, lifter.settings().empty() ? "" : ", with ",
                                  lifter.settings())};
    return;
  }
}

}  // namespace modcheck
