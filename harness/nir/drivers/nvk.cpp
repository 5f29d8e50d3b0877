// NVK, for NVIDIA's chips. Its back end is NAK. docs/nir.md has the evidence for each rule.
#include "harness/nir/drivers/nvk/constant_banks.h"
#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/module_reads.h"

namespace litmus::nir {
namespace {

class Nvk final : public Rules {
 public:
  explicit Nvk(Builder& builder) : Rules(builder) {}

  bool lower(const Instruction& instruction) override {
    std::string_view name = instruction.name;
    if (instruction.kind == Instruction::Kind::texture) return lower_texture(name);
    if (!name.ends_with("_nv")) return false;
    name.remove_suffix(3);
    return lower_input(name) || lower_access(name) || lower_convergence(name);
  }

  std::optional<Register> image(const Value& handle) override { return handle.components[0]; }

  // NAK makes every access strong, whatever its flags, unless it may be reordered.
  Promise promise(const Access& access) const override {
    Access strong = access;
    strong.flags.atomic = access.space == Space::shared || !access.flags.reorderable;
    return Rules::promise(strong);
  }

  // `bar.sync` orders all memory within the workgroup, and `membar` within its scope.
  void barrier(const Barrier& barrier) override {
    if (barrier.execution == Scope::subgroup) builder_.refuse("NAK takes no subgroup barrier");
    const bool names_global = barrier.modes.ssbo || barrier.modes.global || barrier.modes.image;
    const bool is_wide =
        barrier.memory > Scope::workgroup || (barrier.memory == Scope::workgroup && names_global);
    const Semantics everything{
        Order::acquire_release,
        {StorageClass::buffer, StorageClass::workgroup, StorageClass::image}};
    builder_.synchronise(barrier.execution ? barrier.execution : convergence(),
                         is_wide ? Scope::device : Scope::workgroup,
                         barrier.execution || barrier.memory ? everything : Semantics{});
  }

 private:
  // NAK drops a barrier's execution scope if that is one warp, since it keeps a warp converged.
  // Other shaders cannot depend on that, and are quicker to search without it.
  std::optional<Scope> convergence() {
    const std::uint64_t invocations = builder_.dispatch.workgroup_size.count();
    if (!relies_on_convergence_) {
      const Scope warp = invocations <= 32 ? Scope::workgroup : Scope::subgroup;
      const bool has_company = invocations > 1 || builder_.dispatch.stage != ShaderStage::compute;
      relies_on_convergence_ = has_company && has_control_barrier(builder_.dispatch.spirv, warp);
    }
    return *relies_on_convergence_ ? std::optional(Scope::subgroup) : std::nullopt;
  }

  bool lower_convergence(std::string_view name) {
    if (name == "bar_set" || name == "bar_break") {
      builder_.define({operational::zero});
    } else if (name == "bar_sync") {
      builder_.synchronise(convergence(), Scope::subgroup, {});
    } else {
      return name == "ssa_bar" || name == "pin_cx_handle" || name == "unpin_cx_handle";
    }
    return true;
  }

  bool lower_input(std::string_view name) {
    if (name == "load_sysval") {
      builder_.ignore({"access", "divergent"});
      builder_.define({system_value(builder_.number("base"))});
    } else if (name == "ipa") {
      builder_.ignore({"flags"});  // with one sample, every place in a pixel is its centre
      constexpr std::int64_t position = 0x70;
      const auto at = static_cast<std::uint64_t>(builder_.number("base") - position);
      if (at > 12) builder_.refuse("unknown attribute");
      builder_.define({builder_.fragment_position()[at / 4]});
    } else if (name == "fs_out") {  // there is no attachment
      builder_.ignore({"base"});
    } else {
      return name == "copy_fs_outputs";
    }
    return true;
  }

  Register system_value(std::int64_t number) {
    Builder& b = builder_;
    const auto from_lane = [&](std::uint32_t bits) {
      return b.compute(spv::Op::OpShiftLeftLogical, 32, b.constant(bits), b.lane());
    };
    switch (number) {
      case 0x00: return b.lane();
      case 0x13: return b.is_helper();
      case 0x21:
      case 0x22:
      case 0x23: return b.local_id()[number - 0x21];
      case 0x25:
      case 0x26:
      case 0x27: return b.workgroup_id()[number - 0x25];
      // The masks of the lanes that are equal, less, not greater, greater and not less.
      case 0x38: return from_lane(1);
      case 0x39: return b.compute(spv::Op::OpNot, 32, from_lane(~0U));
      case 0x3a: return b.compute(spv::Op::OpNot, 32, from_lane(~1U));
      case 0x3b: return from_lane(~1U);
      case 0x3c: return from_lane(~0U);
      default: b.refuse("unknown system value");
    }
  }

  bool lower_access(std::string_view name) {
    Builder& b = builder_;
    const auto within = [&](Register memory, std::size_t source) {
      const Register at = b.multiply(b.scalar(source), 1U << (b.number("offset_shift_nv") & 31));
      return b.offset(memory, b.add(at, b.constant(static_cast<std::uint32_t>(b.number("base")))));
    };
    if (name == "ldc" || name == "ldcx") {
      const Register bank = name == "ldc" ? b.constant(banks().address_of(b.known(b.scalar(0))))
                                          : banks().address_of_handle(b.scalar(0));
      b.lower_load(within(bank, 1), Space::constant);
      return true;
    }

    const auto address = [&](Space space, std::size_t source) {
      if (space == Space::global) {
        return b.offset(b.scalar(source), operational::zero, b.number("base"));
      }
      return within(space == Space::shared ? b.constant(b.shared_memory()) : b.scratch(), source);
    };
    constexpr std::pair<std::string_view, Space> spaces[]{
        {"global", Space::global}, {"shared", Space::shared}, {"scratch", Space::scratch}};
    for (const auto& [word, space] : spaces) {
      const auto is = [&](std::string_view before, std::string_view after = {}) {
        return name.size() == before.size() + word.size() + after.size() &&
               name.starts_with(before) && name.substr(before.size()).starts_with(word) &&
               name.ends_with(after);
      };
      if (is("load_")) {
        // Only robust buffer access gives a load a predicate.
        if (space == Space::global && b.known(b.scalar(1)) == 0) b.refuse("a load is turned off");
        b.lower_load(address(space, 0), space);
      } else if (is("store_")) {
        b.lower_store(address(space, 1), space);
      } else if (is("", "_atomic") || is("", "_atomic_swap")) {
        b.lower_update(address(space, 0), space, 1);
      } else {
        continue;
      }
      return true;
    }
    return false;
  }

  // NAK has packed the sources by now. The handle is among them, or in a constant bank.
  bool lower_texture(std::string_view name) {
    Builder& b = builder_;
    const bool fetches = name == "txf";
    if ((!fetches && name != "hdr_dim_nv") || !b.attribute("backend1")) return false;
    const auto place = static_cast<std::uint32_t>(b.number("texture"));
    const bool is_in_bank = fetches ? !b.attribute("backend2") : b.source(0).components.size() == 1;
    const Register handle =
        is_in_bank ? b.load(b.constant(banks().address_of(place >> 16) + (place & 0xffff)),
                            Space::constant, {}, 32, 1)[0]
                   : b.source(fetches ? 1 : 0).components[0];
    b.ignore({"backend_flags", "sampler", "Buf", "2D", "dest_type"});
    if (fetches) {
      b.fetch_texel(handle, b.source(0));
    } else {
      Registers sizes = b.extent_of(handle);
      sizes.push_back(b.constant(1));  // of levels
      b.define(std::move(sizes));
    }
    return true;
  }

  ConstantBanks& banks() {
    return banks_ ? *banks_ : banks_.emplace(builder_, builder_.machine.gpu != "140");
  }

  std::optional<ConstantBanks> banks_;
  std::optional<bool> relies_on_convergence_;
};

}  // namespace

// Before Volta, NIR keeps no trace of where a warp converges.
extern const Driver nvk{
    .name = "nvk",
    .title = "NVK",
    .library = {"libvulkan_nouveau.so", "src/nouveau/vulkan"},
    .shim = {"libnouveau_noop_drm_shim.so", "src/nouveau/drm-shim"},
    .meson_name = "nouveau",
    .gpu_variable = "NOUVEAU_CHIPSET",
    .default_gpu = "172",
    .gpus = "140 162 172",
    .final_nir = "NIR shader",
    .assembly = "NAK assembly",
    .print_setting = "NAK_DEBUG=print",
    .print_heading = "NIR for ",
    .sets_setting = "NVK_DEBUG=no_cbuf",
    .rules = [](Builder& builder) -> std::unique_ptr<Rules> {
      return std::make_unique<Nvk>(builder);
    },
};

}  // namespace litmus::nir
