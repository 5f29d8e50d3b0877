#include "harness/script/run/snapshot.h"

#include <algorithm>
#include <cstring>

#include "harness/script/module/spirv_module.h"

namespace litmus::script {
namespace {

// A compiler may load all of a vector of which the shader uses a part.
constexpr std::uint64_t vector_bytes = 16;
constexpr std::uint64_t most_block_bytes = 64 << 20;

void grow_to(Buffer& buffer, std::uint64_t bytes) {
  if (buffer.grows && bytes > buffer.bytes.size()) buffer.bytes.resize(bytes);
}

void make_room(Script& script, const Run& run) {
  const SpirvModule module(run.shader.spirv);
  for (const GlobalVariable& variable : module.variables()) {
    const std::uint64_t bytes = variable.resource().bytes;
    if (variable.resource().kind != Type::Kind::structure) continue;
    if (bytes > most_block_bytes) {
      throw LimitExceeded("a block is too large for a target's memory; make its arrays shorter");
    }
    if (variable.storage == spv::StorageClass::PushConstant && run.push_constants) {
      grow_to(script.buffers[index(*run.push_constants)], bytes);
    }
    for (const Binding& binding : run.bindings) {
      if (binding.set != variable.set || binding.binding != variable.binding) continue;
      grow_to(script.buffers[index(binding.buffer)], binding.offset + bytes);
    }
  }
}

}  // namespace

std::uint64_t Snapshot::read(BufferId buffer, operational::Contents::Extent extent) const {
  const std::vector<std::uint8_t>& bytes = buffers.at(index(buffer)).bytes;
  std::uint64_t bits = 0;
  if (extent.offset >= bytes.size()) return bits;
  std::memcpy(&bits, &bytes[extent.offset],
              std::min<std::uint64_t>(extent.bytes, bytes.size() - extent.offset));
  return bits;
}

Snapshot snapshot_of(const Script& script) {
  Snapshot snapshot;
  for (const Buffer& buffer : script.buffers) {
    Snapshot::Held& held = snapshot.buffers.emplace_back(buffer.bytes);
    for (const auto& [offset, target] : buffer.pointers) {
      held.pointers.push_back(
          {static_cast<std::uint32_t>(offset / 4), static_cast<generators::MemoryId>(target)});
    }
  }
  return snapshot;
}

Script with_room_for_blocks(Script script) {
  if (std::ranges::any_of(script.buffers, &Buffer::grows)) {
    for (const Run& run : script.runs) make_room(script, run);
  }
  for (Buffer& buffer : script.buffers) {
    for (const Buffer::Pointer& pointer : buffer.pointers) grow_to(buffer, pointer.offset + 8);
    const std::uint64_t bytes = std::max<std::uint64_t>(buffer.bytes.size(), 1);
    grow_to(buffer, (bytes + vector_bytes - 1) / vector_bytes * vector_bytes);
    buffer.grows = false;
  }
  return script;
}

// Lowering stops a buffer from growing once a shader asks for its length.
Script with_fixed_sizes(Script script, const Lowered& lowered,
                        const operational::Outcomes& outcomes) {
  for (std::size_t i = 0; Buffer & buffer : script.buffers) {
    buffer.bytes = lowered.workload.objects.at(i).bytes;
    buffer.grows = lowered.workload.objects[i].grows;
    for (const auto& endings : outcomes.endings) grow_to(buffer, endings.at(i).size());
    ++i;
  }
  return with_room_for_blocks(std::move(script));
}

}  // namespace litmus::script
