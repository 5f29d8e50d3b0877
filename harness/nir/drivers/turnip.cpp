// Turnip, for Qualcomm's Adreno. Its back end is ir3. docs/nir.md has the evidence for each rule.
#include <bit>

#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/descriptor_sets.h"

namespace litmus::nir {
namespace {

using generators::Binding;

// The hardware reads a descriptor, and the shader only names it. So one of ours takes four words:
// the address, the size, and the binding's index. A handle is its place in one table of all sets.
constexpr std::uint32_t slot_bytes = 16;
constexpr std::uint32_t size_at = 8;
constexpr std::uint32_t binding_at = 12;

class Turnip final : public Rules {
 public:
  explicit Turnip(Builder& builder)
      : Rules(builder), is_generation_6_(builder.machine.gpu.starts_with('6')) {}

  bool lower(const Instruction& instruction) override {
    Builder& b = builder_;
    if (instruction.name == "bindless_resource_ir3") {
      if (table_ == 0) describe_sets();
      const auto set = static_cast<std::uint64_t>(b.number("desc_set"));
      // Where the set is not a constant, there is a branch for each that the chip could have.
      const std::uint32_t first = set < first_slots_.size() ? first_slots_[set] : 1U << 20;
      b.define({b.add(b.scalar(0), b.constant(first))});
    } else if (instruction.name == "load_const_ir3") {
      const auto first = static_cast<std::uint32_t>(b.number("base") - first_push_constant());
      const Register bytes = b.multiply(b.add(b.scalar(0), b.constant(first)), 4);
      b.lower_load(b.offset(b.constant(b.push_constants()), bytes), Space::constant);
    } else if (instruction.name == "load_subgroup_id_shift_ir3") {
      b.define({b.constant(std::countr_zero(b.machine.subgroup_size))});
    } else {
      return false;
    }
    return true;
  }

  std::optional<Register> buffer(const Value& handle) override { return field(handle, 0, 64); }

  // In units of the descriptor's format, which has 16 bits on chips with 16-bit storage.
  std::optional<Register> buffer_size(const Value& handle) override {
    const std::optional<Register> bytes = field(handle, size_at, 32);
    if (!bytes) return std::nullopt;
    const std::uint32_t unit = builder_.machine.gpu < "650" ? 4 : 2;
    return builder_.compute(spv::Op::OpUDiv, 32, builder_.add(*bytes, builder_.constant(unit - 1)),
                            builder_.constant(unit));
  }

  std::optional<Register> image(const Value& handle) override {
    return field(handle, binding_at, 32);
  }

  // ir3 has one instruction for plain, coherent and atomic loads, and one for such stores. A load
  // that may be reordered goes through the texture cache instead.
  Promise promise(const Access& access) const override {
    Access coherent = access;
    coherent.flags.atomic = access.space == Space::shared || !access.flags.reorderable;
    return Rules::promise(coherent);
  }

  // A `fence` has no scope and orders both ways, but the scheduler moves what its modes leave out.
  void barrier(const Barrier& barrier) override {
    const bool has_fence = (barrier.acquires || barrier.releases) && !barrier.classes().empty();
    const Semantics both{Order::acquire_release, barrier.classes()};
    // From generation 7 on, another workgroup's writes are seen only after a `ccinv`.
    const bool invalidates = barrier.acquires && barrier.memory > Scope::workgroup &&
                             (barrier.modes.ssbo || barrier.modes.image);
    if (!has_fence) {
      builder_.synchronise(barrier.execution, Scope::subgroup, {});
    } else if (is_generation_6_ || invalidates) {
      builder_.synchronise(barrier.execution, Scope::device, both);
    } else {
      builder_.synchronise(barrier.execution, Scope::workgroup, both);
      builder_.synchronise(std::nullopt, Scope::device, {Order::release, barrier.classes()});
    }
  }

 private:
  // From generation 7 on, a storage buffer has a second descriptor, for 8-bit accesses.
  std::uint32_t count_slots(const Binding& binding) const {
    const bool is_image = builder_.dispatch.memories[index(binding.memory)].is_image();
    return binding.kind == Binding::Kind::storage && !is_image && !is_generation_6_ ? 2 : 1;
  }

  void describe_sets() {
    const auto size_of = [&](const Binding& binding) {
      return DescriptorSize{count_slots(binding) * slot_bytes};
    };
    std::vector<std::uint32_t> words;
    for (const SetLayout& set : lay_out_sets(builder_.dispatch, size_of)) {
      const std::size_t start = words.size();
      first_slots_.push_back(start * 4 / slot_bytes);
      words.resize(start + set.bytes / 4);
      for (const auto& [at, offset] : set.descriptors) {
        const Binding& binding = builder_.dispatch.bindings[at];
        const std::uint64_t address = builder_.address_of(binding);
        const std::array slot{static_cast<std::uint32_t>(address),
                              static_cast<std::uint32_t>(address >> 32),
                              static_cast<std::uint32_t>(builder_.dispatch.bytes_of(binding)), at};
        for (std::size_t word = 0; word < slot.size() * count_slots(binding); ++word) {
          words[start + offset / 4 + word] = slot[word % slot.size()];
        }
      }
    }
    table_ = builder_.add_table(words);
  }

  std::optional<Register> field(const Value& handle, std::uint32_t at, unsigned bits) {
    if (table_ == 0 || handle.components.size() != 1) return std::nullopt;
    const Register slot = builder_.multiply(handle.components[0], slot_bytes);
    const Register address = builder_.offset(builder_.constant(table_), slot, at);
    return builder_.load(address, Space::constant, {}, bits, 1)[0];
  }

  // In the constant file, in words. Generation 6 has room at its end for 32 that all stages share.
  std::int64_t first_push_constant() const {
    return is_generation_6_ && builder_.dispatch.push_constants.words.size() <= 32 ? 2016 : 0;
  }

  bool is_generation_6_;
  std::uint64_t table_ = 0;
  std::vector<std::uint32_t> first_slots_;  // by set
};

}  // namespace

extern const Driver turnip{
    .name = "turnip",
    .title = "Turnip",
    .library = {"libvulkan_freedreno.so", "src/freedreno/vulkan"},
    .shim = {"libfreedreno_noop_drm_shim.so", "src/freedreno/drm-shim"},
    .meson_name = "freedreno",
    .gpu_variable = "FD_GPU_ID",
    .default_gpu = "630",
    .gpus = "618 630 660 730 740 750 810 830",
    .final_nir = "Final NIR",
    .assembly = "IR3 Assembly",
    .rules = [](Builder& builder) -> std::unique_ptr<Rules> {
      return std::make_unique<Turnip>(builder);
    },
};

}  // namespace litmus::nir
