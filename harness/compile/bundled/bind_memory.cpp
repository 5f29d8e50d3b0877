#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/compile/placed_memory.h"

namespace litmus::harness {
namespace {

using compiler::Uniform;
using generators::Dispatch;
using generators::MemoryId;

// Above 4 GiB, so that an address cut to 32 bits is a stray one too.
constexpr agx::Address first_region = agx::Address{0x11} << 32;
constexpr agx::Address region_spacing = 1 << 24;

class Binder {
 public:
  Binder(const Dispatch& dispatch, agx::Launch& launch) : dispatch_(dispatch), launch_(launch) {
    for (std::size_t index = 0; index < dispatch.memories.size(); ++index) {
      add_region(placed(static_cast<MemoryId>(index)).region().bytes);
    }
    for (const MemoryId memory : dispatch.addresses) push_constants_.push_back(base_of(memory));
  }

  PlacedMemory placed(MemoryId memory) const {
    const generators::Memory& contents = contents_of(memory);
    return {contents, base_of(memory),
            contents.is_image() ? std::optional(image_of(memory)) : std::nullopt};
  }

  void fill(const Uniform& uniform) {
    const std::uint64_t value = value_of(uniform);
    const std::size_t halves = uniform.is_address() ? 4 : 2;
    launch_.uniforms.resize(std::max(launch_.uniforms.size(), uniform.first_half + halves));
    for (std::size_t i = 0; i < halves; ++i)
      launch_.uniforms[uniform.first_half + i] = value >> 16 * i;
  }

 private:
  const generators::Memory& contents_of(MemoryId memory) const {
    return dispatch_.memories.at(index(memory));
  }
  static agx::Address base_of(MemoryId memory) {
    return first_region + index(memory) * region_spacing;
  }

  MemoryId bound_at(std::uint32_t binding) const {
    if (binding >= dispatch_.bindings.size()) {
      throw std::runtime_error(
          fmt::format("the shader uses binding {}, which is unbound", binding));
    }
    return dispatch_.bindings[binding];
  }

  agx::Image image_of(MemoryId memory) const {
    const generators::Memory& contents = contents_of(memory);
    if (!contents.is_image()) throw std::runtime_error("the shader uses a buffer as an image");
    const auto rows = (contents.words.size() + contents.image_width - 1) / contents.image_width;
    return {base_of(memory), contents.image_width, static_cast<std::uint32_t>(rows)};
  }

  agx::Address add_region(std::vector<std::uint8_t> bytes) {
    if (bytes.size() >= region_spacing)
      throw std::runtime_error("a buffer or image of 16 MiB or more");
    const agx::Address base = base_of(static_cast<MemoryId>(launch_.memory.size()));
    launch_.memory.push_back({base, std::move(bytes)});
    return base;
  }

  agx::Address map_descriptors() {
    std::vector<std::uint8_t> bytes(dispatch_.bindings.size() * compiler::descriptor_pair_bytes);
    for (std::size_t binding = 0; binding < dispatch_.bindings.size(); ++binding) {
      if (!contents_of(bound_at(binding)).is_image()) continue;
      const agx::Image image = image_of(bound_at(binding));
      auto next = bytes.begin() + binding * compiler::descriptor_pair_bytes;
      for (const agx::Descriptor& each : {texture_descriptor(image), pbe_descriptor(image)}) {
        next = std::copy(each.begin(), each.end(), next);
      }
    }
    return add_region(std::move(bytes));
  }

  agx::Address map_push_constants() {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(push_constants_.data());
    return add_region({bytes, bytes + 8 * push_constants_.size()});
  }

  std::uint32_t push_constant(std::uint32_t word) const {
    if (word / 2 >= push_constants_.size()) {
      throw std::runtime_error(
          fmt::format("the shader reads push constant word {}, which is unset", word));
    }
    return push_constants_[word / 2] >> word % 2 * 32;
  }

  std::uint64_t value_of(const Uniform& uniform) {
    const auto memory = [&] { return bound_at(uniform.index); };
    switch (uniform.kind) {
      case Uniform::Kind::descriptors: return map_descriptors();
      case Uniform::Kind::binding: return base_of(memory());
      case Uniform::Kind::push_constants: return map_push_constants();
      case Uniform::Kind::push_constant: return push_constant(uniform.index);
      case Uniform::Kind::buffer_size: return 4 * contents_of(memory()).words.size();
      case Uniform::Kind::tile_shift: return std::countr_zero(image_of(memory()).tile_side());
      case Uniform::Kind::tiles_per_row: {
        const agx::Image image = image_of(memory());
        return (image.width + image.tile_side() - 1) / image.tile_side();
      }
      case Uniform::Kind::workgroups: break;
    }
    return launch_.threadgroups.at(uniform.index);
  }

  const Dispatch& dispatch_;
  agx::Launch& launch_;
  std::vector<agx::Address> push_constants_;
};

}  // namespace

Executable bind_memory(compiler::ShaderBinary program, const Dispatch& dispatch) {
  const compiler::Interface& interface = program.interface;
  Executable executable{{.main = std::move(program.code),
                         .threadgroups = {dispatch.workgroups, 1, 1},
                         .threadgroup_size = interface.workgroup_size,
                         .threadgroup_memory_bytes = interface.shared_bytes,
                         .sample_shading = interface.sample_shading}};
  agx::Launch& launch = executable.launch;
  constexpr std::uint8_t whole_quad = 0b1111;
  switch (interface.stage) {
    case compiler::ShaderStage::compute: break;
    case compiler::ShaderStage::fragment:
      launch.threadgroup_size = {4, 1, 1};
      launch.quad_coverage = dispatch.quad_coverage;
      launch.quad_coverage.resize(dispatch.workgroups, whole_quad);
  }

  Binder binder(dispatch, launch);
  for (const Uniform& uniform : interface.uniforms) binder.fill(uniform);
  for (const auto& [memory, word] : dispatch.probes) {
    executable.probes.push_back(binder.placed(memory).address_of(word));
  }
  return executable;
}

}  // namespace litmus::harness
