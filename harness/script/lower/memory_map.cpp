#include "harness/script/lower/memory_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "harness/script/lower/paths.h"
#include "harness/script/lower/unsupported.h"
#include "litmus/limits.h"

namespace litmus::script::lowering {
namespace {

using operational::Object;
using operational::ObjectId;
using operational::Window;

constexpr std::uint64_t most_workgroup_bytes = 1 << 20;
constexpr std::uint64_t most_descriptors = 1 << 16;

// The buffers that have device addresses. They are the first windows of every dispatch.
std::vector<BufferId> addressed_buffers(const Script& script) {
  std::set<BufferId> targets;
  for (const Buffer& buffer : script.buffers) {
    for (const Buffer::Pointer& pointer : buffer.pointers) targets.insert(pointer.target);
  }
  return {targets.begin(), targets.end()};
}

std::size_t window_of(const std::vector<BufferId>& addressed, BufferId buffer) {
  return std::ranges::lower_bound(addressed, buffer) - addressed.begin();
}

void put_bytes(Object& object, std::uint64_t offset, std::uint64_t bits, std::uint64_t count) {
  object.bytes.resize(std::max<std::uint64_t>(object.bytes.size(), offset + count));
  for (std::uint64_t i = 0; i < count; ++i) object.bytes[offset + i] = bits >> 8 * i;
}

class Mapper {
 public:
  Mapper(const Script& script, const Run& run, const SpirvModule& module,
         std::vector<Object>& objects)
      : script_(script), run_(run), module_(module), objects_(objects) {}

  MemoryMap map(const EntryPoint& entry) && {
    const std::vector<BufferId> addressed = addressed_buffers(script_);
    for (const BufferId buffer : addressed) {
      map_.views[add({ObjectId(index(buffer))})].declarations = {
          {script_.buffers[index(buffer)].name}};
    }
    for (const GlobalVariable* variable : module_.variables_used_by(entry)) place(*variable);
    type_addressed_buffers(addressed);
    return std::move(map_);
  }

 private:
  std::size_t add(const Window& window) {
    map_.windows.push_back(window);
    map_.views.emplace_back();
    return map_.windows.size() - 1;
  }

  std::string name_for(const GlobalVariable& variable) const {
    if (!variable.name.empty()) return variable.name;
    const std::vector<Type::Member>& members = variable.type->members;
    const auto is_named = [](const Type::Member& member) { return !member.name.empty(); };
    if (!members.empty() && std::ranges::all_of(members, is_named)) return "";
    if (!run_.shader.id_names.empty() || !variable.binding) {
      return name_of_id(run_.shader, module_, variable.id);
    }
    return variable.set == 0 ? fmt::format("binding{}", *variable.binding)
                             : fmt::format("set{}.binding{}", variable.set, *variable.binding);
  }

  Object& object_at(std::size_t window) { return objects_[index(map_.windows[window].object)]; }

  void place(const GlobalVariable& variable) {
    Placed placed;
    if (variable.storage == spv::StorageClass::Workgroup) {
      placed = {workgroup_window(variable), 1};
    } else if (variable.storage == spv::StorageClass::PushConstant && run_.push_constants) {
      placed = {add({ObjectId(index(*run_.push_constants))}), 1};
    } else if (variable.descriptor) {
      const auto [found, is_new] = descriptors_.try_emplace({variable.set, *variable.binding});
      if (is_new) found->second = place_descriptors(variable.set, *variable.binding);
      placed = found->second;
      if (variable.type->kind != Type::Kind::runtime_array) {
        placed.count = std::min<std::uint64_t>(
            placed.count, variable.is_descriptor_array() ? variable.type->length : 1);
      }
    }
    placed.name = name_for(variable);
    for (std::size_t at = 0; at < placed.count; ++at) {
      map_.views[placed.first + at].declarations.push_back(
          {variable.is_descriptor_array() ? fmt::format("{}[{}]", placed.name, at) : placed.name,
           &variable.resource()});
    }
    map_.variables[variable.id] = std::move(placed);
  }

  // An element that has no binding gets an empty window.
  Placed place_descriptors(std::uint32_t set, std::uint32_t number) {
    const std::size_t first = map_.windows.size();
    for (const Binding& binding : run_.bindings) {
      if (binding.set != set || binding.binding != number) continue;
      const std::size_t at = first + binding.element;
      if (at >= most_descriptors) {
        throw LimitExceeded(fmt::format("a run has more than {} descriptors", most_descriptors));
      }
      const auto object = ObjectId(index(binding.buffer));
      const bool has_texels =
          binding.kind != Binding::Kind::storage && binding.kind != Binding::Kind::uniform;
      const auto image = has_texels ? script_.buffers[index(binding.buffer)].image : std::nullopt;
      while (map_.windows.size() <= at) map_.views[add({object, 0, 0})].image = image;
      map_.windows[at] = {object, binding.offset, binding.range.value_or(Window::to_the_end)};
      map_.views[at].image = image;
    }
    return {first, map_.windows.size() - first};
  }

  // All the variables with an explicit layout begin at one address.
  std::size_t workgroup_window(const GlobalVariable& variable) {
    const Type& type = *variable.type;
    workgroup_bytes_ += type.bytes;
    if (workgroup_bytes_ > most_workgroup_bytes) {
      throw TooLarge(fmt::format("the shader has more than {} bytes of workgroup memory",
                                 most_workgroup_bytes));
    }
    const bool is_block = module_.annotations().has(type.id, spv::Decoration::Block);
    const bool is_shared = is_block && blocks_;
    const std::size_t window = is_shared ? *blocks_ : add({ObjectId(objects_.size())});
    if (!is_shared) objects_.push_back({.per_workgroup = true, .initialised = {0, 0}});
    if (is_block) blocks_ = window;
    Object& object = object_at(window);
    object.bytes.resize(std::max<std::uint64_t>(object.bytes.size(), type.bytes));
    if (!variable.initialiser) return window;

    const Constant* value = module_.constant(*variable.initialiser);
    if (value == nullptr || value->scalars.size() != type.scalars ||
        !std::ranges::all_of(value->scalars, &operational::Scalar::is_exact)) {
      throw Unsupported("a Workgroup variable whose initialiser is not a defined constant");
    }
    auto next = value->scalars.begin();
    std::uint64_t first = type.bytes;
    for_each_leaf(type, [&](const Leaf& leaf) {
      put_bytes(object, leaf.offset, (next++)->bits, leaf.type->bytes);
      first = std::min<std::uint64_t>(first, leaf.offset);
    });
    add_initialised(object, first, is_block ? type.bytes : Window::to_the_end);
    return window;
  }

  static void add_initialised(Object& object, std::uint64_t first, std::uint64_t end) {
    auto& [from, to] = object.initialised;
    if (from == to) from = to = first;
    if (first > to || end < from)
      throw Unsupported("initialisers with a gap between them in the aliased Workgroup blocks");
    object.initialised = {std::min(from, first), std::max(to, end)};
  }

  // A buffer that has no variable takes the type of a pointer to it, which gives its parts names.
  void type_addressed_buffers(const std::vector<BufferId>& addressed) {
    std::vector<std::size_t> pending;
    for (std::size_t at = addressed.size(); at < map_.windows.size(); ++at) pending.push_back(at);
    while (!pending.empty()) {
      const Window& window = map_.windows[pending.back()];
      const View view = map_.views[pending.back()];
      pending.pop_back();
      if (index(window.object) >= script_.buffers.size()) continue;
      for (const Buffer::Pointer& pointer : script_.buffers[index(window.object)].pointers) {
        if (pointer.offset < window.offset) continue;
        const Type* held = path_in(view, pointer.offset - window.offset).type;
        const std::size_t target = window_of(addressed, pointer.target);
        const Type*& type = map_.views[target].declarations[0].type;
        if (held == nullptr || held->kind != Type::Kind::pointer || held->element == nullptr ||
            type != nullptr) {
          continue;
        }
        type = held->element;
        pending.push_back(target);
      }
    }
  }

  const Script& script_;
  const Run& run_;
  const SpirvModule& module_;
  std::vector<Object>& objects_;
  MemoryMap map_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Placed> descriptors_;  // by set and binding
  std::optional<std::size_t> blocks_;  // the window of the Workgroup blocks
  std::uint64_t workgroup_bytes_ = 0;
};

}  // namespace

std::vector<Object> objects_of(const Script& script) {
  const std::vector<BufferId> addressed = addressed_buffers(script);
  std::vector<Object> objects;
  for (const Buffer& buffer : script.buffers) {
    objects.push_back({buffer.bytes, buffer.grows});
    for (const Buffer::Pointer& pointer : buffer.pointers) {
      put_bytes(objects.back(), pointer.offset,
                operational::address_of(window_of(addressed, pointer.target)), 8);
    }
  }
  return objects;
}

MemoryMap map_memory(const Script& script, const Run& run, const SpirvModule& module,
                     const EntryPoint& entry, std::vector<Object>& objects) {
  return Mapper(script, run, module, objects).map(entry);
}

std::uint64_t bytes_in(const Window& window, const std::vector<Object>& objects) {
  const std::uint64_t all = objects[index(window.object)].bytes.size();
  return std::min(window.size, all - std::min(all, window.offset));
}

std::string name_of_id(const Shader& shader, const SpirvModule& module, Id id) {
  if (std::string name = module.annotations().name(id); !name.empty()) return name;
  const bool is_spelt = index(id) < shader.id_names.size() && !shader.id_names[index(id)].empty();
  return is_spelt ? shader.id_names[index(id)] : fmt::format("%{}", index(id));
}

}  // namespace litmus::script::lowering
