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
      add_region(
          region_of(dispatch.memories[index], placed(static_cast<MemoryId>(index)), base_of).bytes);
    }
    write_pointers(dispatch.push_constants, push_constants_.data(), base_of);
  }

  agx::Placement placed(MemoryId memory) const {
    return {base_of(memory),
            contents_of(memory).is_image() ? std::optional(image_of(memory)) : std::nullopt};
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

  const generators::Binding& bound_at(std::uint32_t place) const {
    const std::uint32_t set = place >> 16;
    const std::uint32_t number = place & 0xffff;
    if (const generators::Binding* binding = dispatch_.find_binding(set, number)) return *binding;
    throw std::runtime_error(fmt::format("the shader uses binding {}{}, which is unbound",
                                         set == 0 ? "" : fmt::format("{}:", set), number));
  }

  agx::Image image_of(MemoryId memory) const {
    const generators::Memory& contents = contents_of(memory);
    if (!contents.is_image()) throw std::runtime_error("the shader uses a buffer as an image");
    return {base_of(memory), contents.image.x, contents.image.y};
  }

  agx::Address add_region(std::vector<std::uint8_t> bytes) {
    if (bytes.size() >= region_spacing)
      throw std::runtime_error("a buffer or image of 16 MiB or more");
    const agx::Address base = base_of(static_cast<MemoryId>(launch_.memory.size()));
    launch_.memory.push_back({base, std::move(bytes)});
    return base;
  }

  agx::Address map_descriptors(std::uint32_t set) {
    std::vector<std::uint8_t> bytes;
    for (const generators::Binding& binding : dispatch_.bindings) {
      if (binding.set != set || !contents_of(binding.memory).is_image()) continue;
      const agx::Image image = image_of(binding.memory);
      const std::size_t at = std::size_t{binding.number} * compiler::descriptor_pair_bytes;
      bytes.resize(std::max(bytes.size(), at + compiler::descriptor_pair_bytes));
      auto next = bytes.begin() + at;
      for (const agx::Descriptor& each : {texture_descriptor(image), pbe_descriptor(image)}) {
        next = std::copy(each.begin(), each.end(), next);
      }
    }
    return add_region(std::move(bytes));
  }

  agx::Address map_push_constants() {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(push_constants_.data());
    return add_region({bytes, bytes + 4 * push_constants_.size()});
  }

  std::uint32_t push_constant(std::uint32_t word) const {
    if (word >= push_constants_.size()) {
      throw std::runtime_error(
          fmt::format("the shader reads push constant word {}, which is unset", word));
    }
    return push_constants_[word];
  }

  std::uint64_t value_of(const Uniform& uniform) {
    const auto memory = [&] { return bound_at(uniform.index).memory; };
    switch (uniform.kind) {
      case Uniform::Kind::descriptors: return map_descriptors(uniform.index);
      case Uniform::Kind::binding: return base_of(memory()) + bound_at(uniform.index).offset;
      case Uniform::Kind::push_constants: return map_push_constants();
      case Uniform::Kind::push_constant: return push_constant(uniform.index);
      case Uniform::Kind::buffer_size: return dispatch_.bytes_of(bound_at(uniform.index));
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
  std::vector<std::uint32_t> push_constants_ = dispatch_.push_constants.words;
};

}  // namespace

Executable bind_memory(compiler::ShaderBinary program, const Dispatch& dispatch) {
  const compiler::Interface& interface = program.interface;
  Executable executable{
      {.main = std::move(program.code),
       .threadgroups = {dispatch.workgroups.x, dispatch.workgroups.y, dispatch.workgroups.z},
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
      launch.quad_coverage.resize(dispatch.workgroups.x, whole_quad);
  }

  Binder binder(dispatch, launch);
  for (const Uniform& uniform : interface.uniforms) binder.fill(uniform);
  for (std::uint32_t i = 0; i < dispatch.memories.size(); ++i) {
    executable.places.push_back(binder.placed(MemoryId{i}));
  }
  for (const generators::Probe& probe : dispatch.probes) {
    executable.probes.push_back(binder.placed(probe.memory).address_of(probe.word));
  }
  return executable;
}

}  // namespace litmus::harness
