// RADV, for AMD's chips. Its back end is ACO. docs/nir.md has the evidence for each rule.
#include <algorithm>
#include <sstream>

#include "harness/nir/drivers/radv/inputs.h"
#include "harness/nir/drivers/radv/waits.h"
#include "harness/nir/drivers/rules.h"

namespace litmus::nir {
namespace {

using operational::Scalar;

Gfx generation_of(std::string_view gpu) {
  constexpr std::pair<std::string_view, Gfx> first_letters[] = {
      {"pitcairn", Gfx::v6}, {"bonaire", Gfx::v7},  {"stoney", Gfx::v8}, {"polaris", Gfx::v8},
      {"vega", Gfx::v9},     {"raven", Gfx::v9},    {"renoir", Gfx::v9}, {"navi1", Gfx::v10},
      {"navi3", Gfx::v11},   {"phoenix", Gfx::v11}, {"strix", Gfx::v11}, {"gfx11", Gfx::v11},
      {"gfx12", Gfx::v12}};
  for (const auto& [letters, gfx] : first_letters) {
    if (gpu.starts_with(letters)) return gfx;
  }
  return Gfx::v10_3;
}

// A 32-bit pointer is given one of two upper halves, by the chip.
Scalar widen_pointer(std::uint32_t, const Scalar& address, const Scalar& table, const Scalar&) {
  const std::uint64_t upper = address.bits >> 32;
  if (upper != 0 && upper != 0xffff'8000) return address;
  return {table.bits + static_cast<std::uint32_t>(address.bits), address.error};
}

class Radv final : public Rules {
 public:
  explicit Radv(Builder& builder)
      : Rules(builder),
        gfx_(generation_of(builder.machine.gpu)),
        table_(builder, gfx_),
        plain_reach_(spans_two_units() ? Scope::subgroup : Scope::workgroup) {
    if (builder.form == Form::final && RadvWaits::can_matter(builder)) {
      waits_.emplace(builder, plain_reach_);
    }
  }

  bool lower(const Instruction& instruction) override {
    const std::string_view name = instruction.name;
    // A descriptor's load, until ac_nir_lower_global_access.
    if (name == "load_global" && builder_.flags().reorderable) {
      builder_.lower_load(builder_.code.compute({widen_pointer}, builder_.scalar(0),
                                                builder_.constant(table_.address)),
                          Space::global);
      return true;
    }
    if (name == "load_constant") return lower_constant_data();
    if (waits_) waits_->before(instruction);
    return name.ends_with("_amd") &&
           (lower_input(name) || lower_access(name) || lower_append(name));
  }

  std::optional<Register> buffer(const Value& handle) override {
    if (handle.components.size() != 4) return std::nullopt;
    return builder_.pack(handle.components[0], handle.components[1]);
  }

  std::optional<Register> buffer_size(const Value& handle) override {
    return handle.components.size() == 4 ? std::optional(handle.components[2]) : std::nullopt;
  }

  std::optional<Register> image(const Value& handle) override {
    return handle.components.size() >= 4 ? std::optional(handle.components[0]) : std::nullopt;
  }

  // Without `coherent` an access goes as far as its compute unit's cache.
  Promise promise(const Access& access) const override {
    const Flags& flags = access.flags;
    if (access.space == Space::shared || access.kind == Access::Kind::update || flags.reorderable ||
        flags.coherent || flags.is_volatile) {
      return Rules::promise(access);
    }
    if (flags.scalar_cache) return {Sharing::non_private};
    const bool writes_through = (gfx_ >= Gfx::v7 && gfx_ <= Gfx::v9) || gfx_ == Gfx::v11;
    const Scope reach =
        access.kind == Access::Kind::store && writes_through ? Scope::device : plain_reach_;
    return {flags.atomic ? Sharing::atomic : Sharing::coherent, reach, reach};
  }

  // It waits, and neither flushes a cache nor invalidates one.
  void barrier(const Barrier& barrier) override {
    if (barrier.makes_available || barrier.makes_visible) {
      builder_.refuse("ACO takes no barrier that makes anything available or visible");
    }
    Rules::barrier(barrier);
    if (waits_) waits_->after(barrier);
  }

  bool masks_helpers(const Access& /*access*/) const override { return true; }

 private:
  // In WGP mode a workgroup's waves may run on two compute units, each with its own cache.
  bool spans_two_units() const {
    constexpr std::uint32_t first_to_choose = 25U << 22 | 3U << 12;
    return gfx_ >= Gfx::v10 && builder_.dispatch.stage == ShaderStage::compute &&
           (builder_.machine.version < first_to_choose ||
            builder_.header_number("shared_size") == 0);
  }

  bool lower_input(std::string_view name) {
    if (name == "export_amd") {  // there is no attachment
      builder_.ignore({"base", "target", "wrmask", "enabled_channels", "flags"});
      return true;
    }
    if (name != "load_scalar_arg_amd" && name != "load_vector_arg_amd" &&
        name != "load_ttmp_register_amd") {
      return false;
    }
    builder_.ignore({"arg_upper_bound_u32_amd"});
    const auto position = static_cast<std::uint32_t>(builder_.number("base"));
    if (name == "load_ttmp_register_amd") {
      builder_.define({trap_register(position)});
      return true;
    }
    if (!arguments_) arguments_.emplace(builder_, gfx_, table_);
    builder_.define(name == "load_scalar_arg_amd" ? arguments_->scalar(position)
                                                  : Registers{arguments_->vector(position)});
    return true;
  }

  // From GFX12 on, these hold the ids.
  Register trap_register(std::uint32_t number) {
    const Registers id = builder_.workgroup_id();
    if (number == 7) return builder_.add(id[1], builder_.multiply(id[2], 1 << 16));
    if (number == 8) return builder_.multiply(builder_.subgroup_id(), 1 << 25);
    if (number != 9) builder_.refuse("unknown register");
    return id[0];
  }

  bool lower_access(std::string_view name) {
    Builder& b = builder_;
    const auto address = [&](Register base, std::size_t offset_source) {
      return b.offset(base, b.scalar(offset_source), static_cast<std::uint32_t>(b.number("base")));
    };
    if (name == "load_smem_amd" || (name == "load_global_amd" && b.flags().reorderable)) {
      const Register base =
          b.code.compute({widen_pointer}, b.scalar(0), b.constant(table_.address));
      b.lower_load(address(base, 1), name == "load_smem_amd" ? Space::constant : Space::global);
    } else if (name == "load_global_amd") {
      b.lower_load(address(b.scalar(0), 1), Space::global);
    } else if (name == "store_global_amd") {
      b.lower_store(address(b.scalar(1), 2), Space::global);
    } else if (name == "global_atomic_amd" || name == "global_atomic_swap_amd") {
      b.lower_update(address(b.scalar(0), name == "global_atomic_amd" ? 2 : 3), Space::global, 1);
    } else if (name == "load_buffer_amd") {
      fetch_texel();
    } else if (name == "load_shared2_amd") {
      const unsigned bits = b.result().bits;
      b.define({b.load(paired(0, "offset0", bits), Space::shared, b.flags(), bits, 1)[0],
                b.load(paired(0, "offset1", bits), Space::shared, b.flags(), bits, 1)[0]});
    } else if (name == "store_shared2_amd") {
      const Value pair = b.source(0);
      if (pair.components.size() != 2) b.refuse("expected two components");
      for (const std::size_t half : {0, 1}) {
        b.store(paired(1, half == 0 ? "offset0" : "offset1", pair.bits), Space::shared, b.flags(),
                {pair.bits, {pair.components[half]}});
      }
    } else {
      return false;
    }
    return true;
  }

  // The sources are a descriptor, two offsets in bytes, and an index.
  void fetch_texel() {
    Builder& b = builder_;
    const auto flags = split_flags(b.attribute("access").value_or(""));
    const auto is_known = [](std::string_view flag) {
      return flag == "restrict" || flag == "readonly" || flag == "reorderable" ||
             flag == "speculatable" || flag == "non-uniform" || flag == "uses-format-amd";
    };
    if (!std::ranges::all_of(flags, is_known) ||
        std::ranges::count(flags, "uses-format-amd") == 0 || b.known(b.scalar(1)) != 0 ||
        b.known(b.scalar(2)) != 0 || b.number("base") != 0) {
      b.refuse("unknown form of buffer load");
    }
    b.ignore({"mem_modes", "dest_type"});
    b.fetch_texel(b.source(0).components.at(0), b.source(3));
  }

  // NirCompiler copies the data from the assembly. A load past the end of its range gives 0.
  bool lower_constant_data() {
    Builder& b = builder_;
    std::istringstream text{std::string(b.header("constant_data"))};
    std::vector<std::uint32_t> words;
    for (std::uint32_t word = 0; text >> std::hex >> word;) words.push_back(word);
    const std::uint32_t size = b.header_number("constants");
    if (words.empty() || 4 * words.size() < size) return false;
    if (constant_data_ == 0) constant_data_ = b.add_table(words);
    const auto base = static_cast<std::uint32_t>(b.number("base"));
    const Register end = b.constant(std::min<std::uint64_t>(base + b.number("range"), size));
    const auto [id, bits, components] = b.result();
    Registers values;
    for (std::uint32_t i = 0; i < components; ++i) {
      const Register at = b.add(b.scalar(0), b.constant(base + i * bits / 8));
      const Register is_inside = b.compute(spv::Op::OpULessThan, 32, at, end);
      const Register address =
          b.offset(b.constant(constant_data_), b.code.select(is_inside, at, operational::zero));
      const Register value = b.load(address, Space::constant, b.flags(), bits, 1)[0];
      values.push_back(b.code.select(is_inside, value, operational::zero));
    }
    b.define(std::move(values));
    return true;
  }

  // The instruction has 8 bits for each offset, which counts elements or runs of 64.
  Register paired(std::size_t source, std::string_view offset, unsigned bits) {
    const std::uint32_t stride = bits / 8 * (builder_.number("st64") != 0 ? 64 : 1);
    const std::uint32_t bytes = static_cast<std::uint8_t>(builder_.number(offset)) * stride;
    return builder_.offset(builder_.constant(builder_.shared_memory()),
                           builder_.add(builder_.scalar(source), builder_.constant(bytes)));
  }

  // One atomic for the wave adds or takes away its count of active lanes, and all get the result.
  bool lower_append(std::string_view name) {
    Builder& b = builder_;
    if (name != "shared_append_amd" && name != "shared_consume_amd") return false;
    const Register active = b.across_lanes("ballot", 64, Vector{1, {b.constant(1)}});
    const Register count = b.compute(spv::Op::OpBitCount, 64, active);
    const Register old = b.code.variable();
    const script::lowering::Label done = b.code.label();
    b.code.branch(b.compute(spv::Op::OpIEqual, 32, b.across_lanes("elect", 1)), done);
    b.code.copy(old,
                b.update(b.constant(b.shared_memory() + b.number("base")), Space::shared, {}, 32,
                         std::array{count}, name == "shared_append_amd" ? "iadd" : "isub"));
    b.code.bind(done);
    b.define({b.across_lanes("read_first_invocation", 32, Vector{32, {old}})});
    return true;
  }

  Gfx gfx_;
  RadvTable table_;
  Scope plain_reach_;
  std::uint64_t constant_data_ = 0;
  std::optional<RadvArguments> arguments_;
  std::optional<RadvWaits> waits_;
};

}  // namespace

extern const Driver radv{
    .name = "radv",
    .title = "RADV",
    .library = {"libvulkan_radeon.so", "src/amd/vulkan"},
    .shim = {"libamdgpu_noop_drm_shim.so", "src/amd/drm-shim"},
    .meson_name = "amd",
    .gpu_variable = "AMDGPU_GPU_ID",
    .default_gpu = "navi21",
    .gpus =
        "pitcairn bonaire stoney polaris10 polaris12 vega10 vega20 raven raven2 renoir navi10 "
        "navi21 vangogh rembrandt raphael_mendocino navi31 navi33 phoenix strix1 gfx1150 gfx1201",
    .final_nir = "NIR Shader(s)",
    .assembly = "Assembly",
    .rules = [](Builder& builder) -> std::unique_ptr<Rules> {
      return std::make_unique<Radv>(builder);
    },
};

}  // namespace litmus::nir
