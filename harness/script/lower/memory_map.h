// Where one dispatch's variables lie: their windows on the workload's objects.
#pragma once

#include "harness/script/module/spirv_module.h"

namespace litmus::script::lowering {

struct Declaration {
  std::string name;            // empty for an anonymous block
  const Type* type = nullptr;  // unknown for some buffers that are reached by their address
};

// What the shader sees through a window. Vulkan makes one reference of the variables of one
// descriptor, and one of all the Workgroup blocks, so those share a window.
struct View {
  std::vector<Declaration> declarations;  // none for a descriptor past the end of its variable
  std::optional<ImageShape> image;
};

// A variable's windows: one, or one for each element of an array of descriptors.
struct Placed {
  std::size_t first = 0;
  std::size_t count = 0;  // 0 if the launch gives it no memory
  std::string name;
};

struct MemoryMap {
  std::vector<operational::Window> windows;
  std::vector<View> views;  // by window
  std::unordered_map<Id, Placed> variables;
};

// The script's buffers, with the device addresses that they hold.
std::vector<operational::Object> objects_of(const Script& script);

// Adds the run's workgroup variables to `objects`. Throws LimitExceeded or Unsupported.
MemoryMap map_memory(const Script& script, const Run& run, const SpirvModule& module,
                     const EntryPoint& entry, std::vector<operational::Object>& objects);

std::uint64_t bytes_in(const operational::Window& window,
                       const std::vector<operational::Object>& objects);

// By OpName, or else as the assembly spells it, or else by its number.
std::string name_of_id(const Shader& shader, const SpirvModule& module, Id id);

}  // namespace litmus::script::lowering
