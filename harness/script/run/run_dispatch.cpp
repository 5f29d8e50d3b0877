#include "harness/script/run/run_dispatch.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "harness/script/module/spirv_module.h"

namespace litmus::script {
namespace {

using generators::Memory;
using generators::MemoryId;
using generators::TexelFormat;

constexpr std::size_t word_bytes = sizeof(std::uint32_t);

std::size_t words_in(const Snapshot::Held& held) {
  return (held.bytes.size() + word_bytes - 1) / word_bytes;
}

void fill(Memory& memory, const Snapshot::Held& held) {
  memory.words.resize(words_in(held));
  std::ranges::copy(held.bytes, reinterpret_cast<std::uint8_t*>(memory.words.data()));
  memory.pointers = held.pointers;
}

TexelFormat texel_format(const ImageShape& shape) {
  using enum TexelFormat::Kind;
  const bool is_signed = shape.component.kind == ScalarType::Kind::signed_integer;
  const TexelFormat::Kind kind = shape.component.kind == ScalarType::Kind::floating ? sfloat
                                 : shape.is_normalised ? (is_signed ? snorm : unorm)
                                                       : (is_signed ? sint : uint);
  return {kind, shape.component.bits, shape.components};
}

generators::Binding::Kind descriptor_kind(Binding::Kind kind) {
  switch (kind) {
    case Binding::Kind::uniform: return generators::Binding::Kind::uniform;
    case Binding::Kind::storage_texel: return generators::Binding::Kind::storage_texel;
    case Binding::Kind::uniform_texel: return generators::Binding::Kind::uniform_texel;
    case Binding::Kind::storage:
    case Binding::Kind::image: break;
  }
  return generators::Binding::Kind::storage;
}

// The view is of the kind that the shader declares. Returns whether there is such a view.
bool shape_image(Memory& memory, const ImageShape& shape, const Type::Image& declared) {
  const auto [width, height, depth] = shape.size;
  memory.is_arrayed = declared.is_arrayed;
  memory.image = {width, height, depth};
  switch (declared.dimensions) {
    case spv::Dim::Dim1D: memory.dimensions = 1; return true;
    case spv::Dim::Dim2D: memory.dimensions = 2; return true;
    case spv::Dim::Dim3D: memory.dimensions = 3; return !declared.is_arrayed;
    default: return false;
  }
}

std::uint32_t workgroup_bytes_of(const SpirvModule& module,
                                 std::span<const GlobalVariable* const> used) {
  std::uint64_t apart = 0;
  std::uint64_t aliased = 0;
  for (const GlobalVariable* variable : used) {
    if (variable->storage != spv::StorageClass::Workgroup) continue;
    if (module.annotations().has(variable->type->id, spv::Decoration::Block)) {
      aliased = std::max(aliased, variable->type->bytes);
    } else {
      apart += variable->type->bytes;
    }
  }
  return std::min<std::uint64_t>(apart + aliased, ~std::uint32_t{0});
}

}  // namespace

Result<RunDispatch> RunDispatch::make(const Script& script, std::size_t number) {
  const Run& run = script.runs.at(number);
  const SpirvModule module(run.shader.spirv);
  const EntryPoint* entry = module.compute_entry_point(run.shader.entry_point);
  if (entry == nullptr || !entry->workgroup_size) {
    return unsupported(Finding::Stage::emit, "the module has no compute entry point with a size");
  }
  const std::vector<const GlobalVariable*> used = module.variables_used_by(*entry);
  const auto [x, y, z] = *entry->workgroup_size;
  RunDispatch made;
  made.blank_ = {.spirv = run.shader.spirv,
                 .entry_point = entry->name,
                 .workgroups = {run.groups[0], run.groups[1], run.groups[2]},
                 .workgroup_size = {x, y, z},
                 .workgroup_memory_bytes = workgroup_bytes_of(module, used),
                 .subgroup_size = run.requires_subgroup_size ? run.subgroup_size : 0,
                 .memories = std::vector<Memory>(script.buffers.size())};
  made.push_constants_ = run.push_constants;

  std::set<BufferId> reached;
  for (const Buffer& buffer : script.buffers) {
    for (const Buffer::Pointer& pointer : buffer.pointers) reached.insert(pointer.target);
  }
  made.addressed_.assign(reached.begin(), reached.end());
  std::set<BufferId> as_buffers = reached;
  for (const Binding& binding : run.bindings) {
    const auto variable = std::ranges::find_if(used, [&](const GlobalVariable* each) {
      return each->set == binding.set && each->binding == binding.binding;
    });
    if (variable == used.end()) continue;
    const Buffer& buffer = script.buffers.at(index(binding.buffer));
    Memory& memory = made.blank_.memories[index(binding.buffer)];
    if (buffer.image) memory.format = texel_format(*buffer.image);
    if (binding.kind != Binding::Kind::image) {
      as_buffers.insert(binding.buffer);
    } else if (!buffer.image ||
               !shape_image(memory, *buffer.image, (*variable)->resource().image)) {
      return unsupported(Finding::Stage::emit,
                         buffer.name + " is a kind of image that litmus gives to no target");
    }
    if (memory.is_image() && as_buffers.contains(binding.buffer)) {
      return unsupported(Finding::Stage::emit,
                         buffer.name + " is bound both as an image and as a buffer in one run");
    }
    reached.insert(binding.buffer);
    const std::uint64_t rest = buffer.bytes.size() - std::min(buffer.bytes.size(), binding.offset);
    made.blank_.bindings.push_back({static_cast<MemoryId>(binding.buffer), binding.binding,
                                    binding.set, binding.element, descriptor_kind(binding.kind),
                                    binding.offset, std::min(rest, binding.range.value_or(rest))});
  }
  made.reached_.assign(reached.begin(), reached.end());
  return made;
}

generators::Dispatch RunDispatch::over(const Snapshot& before) const {
  generators::Dispatch dispatch = blank_;
  if (push_constants_) fill(dispatch.push_constants, before.buffers.at(index(*push_constants_)));
  for (const BufferId buffer : reached_)
    fill(dispatch.memories[index(buffer)], before.buffers[index(buffer)]);

  // One more memory, which is not bound, tells where the target put the buffers.
  if (!addressed_.empty()) {
    Memory& addresses =
        dispatch.memories.emplace_back(std::vector<std::uint32_t>(2 * addressed_.size()));
    for (std::uint32_t i = 0; i < addressed_.size(); ++i) {
      addresses.pointers.push_back({2 * i, static_cast<MemoryId>(addressed_[i])});
    }
  }
  for (std::uint32_t memory = 0; memory < dispatch.memories.size(); ++memory) {
    for (std::uint32_t word = 0; word < dispatch.memories[memory].words.size(); ++word) {
      dispatch.probes.push_back({MemoryId{memory}, word});
    }
  }
  return dispatch;
}

Snapshot RunDispatch::after(Snapshot before, const State& probed,
                            std::span<const operational::Contents> endings) const {
  Snapshot now = std::move(before);
  const auto* next = reinterpret_cast<const std::uint8_t*>(probed.data());
  for (const BufferId buffer : reached_) {
    Snapshot::Held& held = now.buffers[index(buffer)];
    std::copy_n(next, held.bytes.size(), held.bytes.begin());
    next += words_in(held) * word_bytes;
    held.pointers.clear();
  }
  for (std::size_t window = 0; window < addressed_.size(); ++window) {
    std::uint64_t base = 0;
    std::memcpy(&base, next + window * sizeof base, sizeof base);
    for (const BufferId buffer : reached_) {
      find_pointers(now, buffer, endings[index(buffer)], window, base);
    }
  }
  return now;
}

void RunDispatch::find_pointers(Snapshot& now, BufferId buffer, const operational::Contents& ending,
                                std::size_t window, std::uint64_t base) const {
  // A pointer may be stepped a long way outside its buffer, as long as it is not used there.
  constexpr std::uint64_t reach = std::uint64_t{1} << 31;
  Snapshot::Held& held = now.buffers[index(buffer)];
  for (std::uint32_t word = 0; (word + 2) * word_bytes <= held.bytes.size(); ++word) {
    const operational::Contents::Extent pair{word * word_bytes, sizeof base};
    const std::uint64_t offset = now.read(buffer, pair) - base;
    const std::uint64_t in_model = operational::address_of(window) + offset;
    if (offset + reach >= 2 * reach ||
        std::ranges::count(ending.values(pair), in_model, &operational::Scalar::bits) == 0) {
      continue;
    }
    std::memcpy(&held.bytes[pair.offset], &in_model, sizeof in_model);
    held.pointers.push_back({word, static_cast<MemoryId>(addressed_[window]), offset});
  }
}

}  // namespace litmus::script
