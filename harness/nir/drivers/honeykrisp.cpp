// Honeykrisp, for Apple's chips. Its machine code is what is judged, so these rules only serve
// blame: they say how it reaches descriptors and what its helpers write, and leave the rest as NIR
// means it.
#include <algorithm>
#include <map>

#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/descriptor_sets.h"

namespace litmus::nir {
namespace {

// The root table changes between versions, and a wrong guess at it would accuse a sound pass.
constexpr std::uint32_t known_version = 26U << 10 | 1U;
constexpr std::size_t group_count_word = 18;
constexpr std::size_t depth_never_word = 101;
constexpr std::size_t push_constants_word = 122;

constexpr DescriptorSize buffer_descriptor{16, 16};
constexpr DescriptorSize image_descriptor{48, 8};  // a half for reads and a half for writes
// Uniforms count 16-bit units. The root table's address comes first, and then each set's.
constexpr std::uint64_t uniforms_in_address = 4;
constexpr std::uint64_t uniforms_in_image = 2;
constexpr std::uint64_t fragment_root_uniform = 12;
constexpr std::uint64_t centre_in_sixteenths = 0x88;  // of a pixel, along each axis

class Honeykrisp final : public Rules {
 public:
  using Rules::Rules;

  bool lower(const Instruction& instruction) override {
    run_preamble();
    const std::string_view name = instruction.name;
    if (name.starts_with("load_global_constant")) require_modelled(constant_address(name));
    return lower_fragment(name) || name == "fence_mem_to_tex_agx" ||
           name == "fence_pbe_to_tex_agx" || lower_descriptor(name) || lower_uniform(name) ||
           lower_access(name);
  }

  std::optional<Register> image(const Value& handle) override {
    if (!builder_.instruction().name.starts_with("image_")) return handle.components[0];
    const auto found = images_.find(builder_.known(handle.components[0]) * uniforms_in_image);
    return found == images_.end() ? std::nullopt : std::optional(found->second[0]);
  }

  // docs/interpreter.md has the evidence.
  bool masks_helpers(const Access& access) const override {
    return access.kind == Access::Kind::store && !builder_.dispatch.sample_shading;
  }

 private:
  // Of the sample masks only bit 0 counts, since a pixel has one sample and no attachment.
  bool lower_fragment(std::string_view name) {
    Builder& b = builder_;
    if (name == "demote_samples" || name == "sample_mask_agx") {
      Register killed = b.scalar(0);
      if (name == "sample_mask_agx")
        killed = b.compute(spv::Op::OpBitwiseAnd, 32, killed,
                           b.compute(spv::Op::OpNot, 32, b.scalar(1)));
      b.demote_if(b.compute(spv::Op::OpBitwiseAnd, 32, killed, b.constant(1)));
    } else if (name == "load_depth_never_agx") {
      b.define({operational::zero});
    } else if (name == "load_active_samples_agx") {
      b.define({b.constant(1)});
    } else if (name == "load_sample_positions_agx") {
      b.define({b.constant(centre_in_sixteenths)});
    } else if (name == "load_frag_coord") {
      // It is the pixel's corner once nir_lower_wpos_center has run. The text does not say whether
      // that is so, but the tests round it down.
      Registers position = b.fragment_position();
      for (const std::size_t axis : {0, 1}) {
        position[axis] = b.code.compute(
            script::conversion({}, {script::ScalarType::Kind::floating}), b.pixel()[axis]);
      }
      b.define(std::move(position));
    } else if (name == "load_frag_coord_z" || name == "load_frag_coord_w") {
      b.define({b.fragment_position()[name.ends_with('z') ? 2 : 3]});
    } else if (name == "store_output" || name == "store_zs_agx" || name == "export_agx") {
      b.ignore({"base", "wrmask", "component", "src_type", "io location", "xfb()"});
    } else {
      return false;
    }
    return true;
  }

  Register constant_address(std::string_view name) {
    return builder_.offset(builder_.scalar(0),
                           name.ends_with("_offset") ? builder_.scalar(1) : operational::zero);
  }

  // The tables have zeros for what is not known, and a shader that read those would be accused.
  Register require_modelled(Register address) const {
    const std::uint64_t at = builder_.code.known(address).value_or(0);
    if (const std::uint64_t word = (at - root_) / 4; root_ != 0 && word < push_constants_word) {
      const bool is_compute = builder_.dispatch.stage == ShaderStage::compute;
      if (is_compute ? word - group_count_word > 4 : word != depth_never_word)
        builder_.refuse("unknown part of the root table");
    }
    for (std::size_t set = 0; set < sets_.size(); ++set) {
      for (const auto& [index, offset] : sets_[set].descriptors) {
        const generators::Binding& binding = builder_.dispatch.bindings[index];
        const bool may_read = at == 0 ? binding.element > 0
                                      : at - set_addresses_[set] - offset < image_descriptor.bytes;
        if (may_read && is_image(binding)) builder_.refuse("an image's descriptor is taken apart");
      }
    }
    return address;
  }

  std::uint64_t root_uniform() const {
    return builder_.dispatch.stage == ShaderStage::fragment ? fragment_root_uniform : 0;
  }

  // Nothing can branch before the first intrinsic.
  void run_preamble() {
    const std::string_view name = builder_.frame().function->preamble;
    if (name.empty() || std::exchange(has_run_preamble_, true)) return;
    const auto preamble = std::ranges::find(builder_.shader.functions, name, &Function::name);
    if (preamble == builder_.shader.functions.end()) builder_.refuse("the preamble is missing");
    builder_.call(*preamble, {});
  }

  bool is_image(const generators::Binding& binding) const {
    return binding.kind >= generators::Binding::Kind::storage_texel ||
           builder_.dispatch.memories[index(binding.memory)].is_image();
  }

  void make_tables() {
    if (root_ != 0) return;
    if (builder_.machine.version >> 12 != known_version)
      builder_.refuse("Honeykrisp's descriptors are known only for Mesa 26.1");
    const generators::Dispatch& dispatch = builder_.dispatch;
    sets_ = lay_out_sets(dispatch, [&](const generators::Binding& binding) {
      return is_image(binding) ? image_descriptor : buffer_descriptor;
    });
    for (const SetLayout& set : sets_) {
      std::vector<std::uint32_t> words(set.bytes / 4);
      for (const auto& [at, offset] : set.descriptors) {
        const generators::Binding& binding = dispatch.bindings[at];
        if (is_image(binding)) continue;
        write_address(words, offset / 4, builder_.address_of(binding));
        words[offset / 4 + 2] = static_cast<std::uint32_t>(dispatch.bytes_of(binding));
      }
      set_addresses_.push_back(builder_.add_table(words));
    }
    std::vector<std::uint32_t> root(push_constants_word);
    const generators::Extent groups = dispatch.workgroups;
    if (dispatch.stage == ShaderStage::compute) {
      write_address(root, group_count_word,
                    builder_.add_table(std::array{groups.x, groups.y, groups.z}));
    }
    const generators::Memory& pushed = dispatch.push_constants;
    root.insert(root.end(), pushed.words.begin(), pushed.words.end());
    generators::write_pointers(pushed, root.data() + push_constants_word,
                               [&](generators::MemoryId at) { return builder_.address_of(at); });
    root_ = builder_.add_table(root);
  }

  static void write_address(std::span<std::uint32_t> words, std::size_t at, std::uint64_t address) {
    words[at] = static_cast<std::uint32_t>(address);
    words[at + 1] = static_cast<std::uint32_t>(address >> 32);
  }

  std::size_t checked_set(std::uint64_t set) const {
    if (set >= sets_.size()) builder_.refuse("there is no such descriptor set");
    return set;
  }

  bool lower_descriptor(std::string_view name) {
    if (name != "load_root_agx" && name != "load_descriptor_set_agx" &&
        name != "bindless_image_agx")
      return false;
    make_tables();
    auto set = static_cast<std::uint64_t>(builder_.number("desc_set"));
    if (name != "bindless_image_agx") {
      builder_.define(
          {builder_.constant(name == "load_root_agx" ? root_ : set_addresses_[checked_set(set)])});
      return true;
    }
    // A late pass puts the set's uniform in the place of its number.
    if (sets_.size() > uniforms_in_address) builder_.refuse("this may be a set or a uniform");
    if (set >= uniforms_in_address) set = (set - root_uniform()) / uniforms_in_address - 1;
    Register binding = builder_.constant(builder_.dispatch.bindings.size());
    for (const auto& [at, offset] : sets_[checked_set(set)].descriptors) {
      const Register within =
          builder_.compute(spv::Op::OpISub, 32, builder_.scalar(0), builder_.constant(offset));
      if (!is_image(builder_.dispatch.bindings[at])) continue;
      binding = builder_.code.select(builder_.compute(spv::Op::OpULessThan, 32, within,
                                                      builder_.constant(image_descriptor.bytes)),
                                     builder_.constant(at), binding);
    }
    builder_.define({binding});
    return true;
  }

  bool lower_uniform(std::string_view name) {
    if (name != "load_preamble" && name != "store_preamble") return false;
    const auto base = static_cast<std::uint64_t>(builder_.number("base"));
    const std::optional<std::string_view> kind = builder_.attribute("class");
    if (kind && kind != "image") builder_.refuse("unknown class of uniform");
    std::map<std::uint64_t, Registers>& stored = kind ? images_ : uniforms_;
    if (name == "store_preamble") {
      stored[base] = builder_.source(0).components;
    } else if (stored.contains(base)) {
      builder_.define(stored[base]);
    } else {
      if (kind || builder_.result().bits != 64 || base % uniforms_in_address != 0)
        builder_.refuse("unknown uniform");
      make_tables();
      const std::uint64_t table = (base - root_uniform()) / uniforms_in_address;
      builder_.define(
          {builder_.constant(table == 0 ? root_ : set_addresses_[checked_set(table - 1)])});
    }
    return true;
  }

  // An address and a count of elements, which `base` shifts left.
  Register indexed(std::size_t source, unsigned bits) {
    Register count = builder_.scalar(source + 1);
    if (builder_.number("sign_extend") != 0) {
      using Kind = script::ScalarType::Kind;
      count = builder_.code.compute(
          script::conversion({Kind::signed_integer, 32}, {Kind::signed_integer, 64}), count);
    }
    builder_.ignore({"format"});
    const std::uint64_t stride = std::uint64_t{bits / 8} << (builder_.number("base") & 3);
    return builder_.offset(builder_.scalar(source), builder_.multiply(count, stride, 64));
  }

  bool lower_access(std::string_view name) {
    Builder& b = builder_;
    if (name == "load_agx") {
      b.lower_load(indexed(0, b.result().bits), Space::global);
    } else if (name == "load_constant_agx") {
      b.lower_load(require_modelled(indexed(0, b.result().bits)), Space::constant);
    } else if (name == "store_agx") {
      b.lower_store(indexed(1, b.source(0).bits), Space::global);
    } else if (name == "global_atomic_agx" || name == "global_atomic_swap_agx") {
      b.lower_update(indexed(0, b.result().bits), Space::global, 2);
    } else {
      return false;
    }
    return true;
  }

  bool has_run_preamble_ = false;
  std::uint64_t root_ = 0;
  std::vector<SetLayout> sets_;
  std::vector<std::uint64_t> set_addresses_;
  std::map<std::uint64_t, Registers> uniforms_;
  std::map<std::uint64_t, Registers> images_;
};

}  // namespace

const Driver honeykrisp{
    .name = "mesa",
    .title = "Honeykrisp",
    .library = {"libvulkan_asahi.so", "src/asahi/vulkan"},
    .shim = {"libasahi_noop_drm_shim.so", "src/asahi/drm-shim"},
    .meson_name = "asahi",
    .rules = [](Builder& builder) -> std::unique_ptr<Rules> {
      return std::make_unique<Honeykrisp>(builder);
    },
};

}  // namespace litmus::nir
