#include "harness/script/read/descriptors.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/script/read/clspv.h"
#include "harness/script/read/limits.h"
#include "harness/script/read/module_edit.h"
#include "litmus/limits.h"

namespace litmus::script {
namespace {

// A buffer starts no longer than this unless it must, and grows from there.
constexpr std::uint64_t starting_bytes = std::uint64_t{1} << 20;
constexpr std::uint64_t least_unsized_length = 8;
constexpr std::uint64_t most_unsized_length = 64;

const Type::Member* unsized_member(const Type& block) {
  if (block.members.empty()) return nullptr;
  return block.members.back().type->kind == Type::Kind::runtime_array ? &block.members.back()
                                                                      : nullptr;
}

class Provider {
 public:
  Provider(Script& script, const SpirvModule& module, const Launch& launch,
           const std::set<Id>& given)
      : script_(script),
        run_(script.runs.front()),
        module_(module),
        launch_(launch),
        given_(given),
        invocations_(invocations_of(module, run_)),
        unsized_length_(std::clamp<std::uint64_t>(run_.groups[0] * run_.groups[1] * run_.groups[2],
                                                  least_unsized_length, most_unsized_length)) {
    for (const Inst& in : module.instructions()) {
      if (in.opcode() == spv::Op::OpArrayLength)
        measured_.insert(module.type_of(in.id(2)).element->id);
    }
  }

  void provide() {
    std::map<Launch::SetAndBinding, std::vector<const GlobalVariable*>> bindings;
    const GlobalVariable* push = nullptr;
    const auto used =
        module_.variables_used_by(*module_.compute_entry_point(run_.shader.entry_point));
    for (const GlobalVariable& each : module_.variables()) {
      const bool is_used = std::ranges::count(used, &each) != 0;
      if (each.descriptor) {
        auto& sharers = bindings[{each.set, *each.binding}];
        // The first decides the kind of descriptor, so that must be one that is used.
        const bool leads = is_used && !sharers.empty() && std::ranges::count(used, sharers[0]) == 0;
        sharers.insert(leads ? sharers.begin() : sharers.end(), &each);
      }
      if (each.storage == spv::StorageClass::PushConstant && (push == nullptr || is_used))
        push = &each;
    }
    for (const auto& [place, values] : launch_.buffers) {
      if (bindings.contains(place)) continue;
      std::vector<std::string> known;
      known.reserve(bindings.size());
      for (const auto& [other, variables] : bindings)
        known.push_back(fmt::format("{}:{}", other.first, other.second));
      values.fail(known.empty() ? "the shader has no buffers"
                                : fmt::format("the shader has no such binding, only {}",
                                              fmt::join(known, ", ")));
    }
    for (const auto& [place, variables] : bindings) provide_binding(place, variables);
    if (push != nullptr) {
      provide_push_constants(*push);
    } else if (launch_.push) {
      launch_.push->fail("the shader has no push constants");
    }
  }

 private:
  Buffer& buffer(BufferId id) { return script_.buffers[static_cast<std::size_t>(id)]; }

  BufferId add(Buffer contents) {
    if (script_.buffers.size() == input_limits::buffers) {
      throw LimitExceeded(
          fmt::format("the shader needs more than {} buffers", input_limits::buffers));
    }
    count_bytes(contents.bytes.size());
    script_.buffers.push_back(std::move(contents));
    return static_cast<BufferId>(script_.buffers.size() - 1);
  }

  void count_bytes(std::uint64_t more) {
    bytes_ += more;
    if (bytes_ > input_limits::buffer_bytes) {
      throw LimitExceeded(
          fmt::format("the launch needs more than {} MiB of buffers; lower --groups",
                      input_limits::buffer_bytes >> 20));
    }
  }

  void lengthen(BufferId id, std::uint64_t size) {
    std::vector<std::uint8_t>& bytes = buffer(id).bytes;
    if (size <= bytes.size()) return;
    count_bytes(size - bytes.size());
    bytes.resize(size);
  }

  void provide_binding(Launch::SetAndBinding place,
                       const std::vector<const GlobalVariable*>& variables) {
    const GlobalVariable& first = *variables[0];
    const std::string name = variable_name(module_, run_.shader, first);
    const auto given = launch_.buffers.find(place);
    std::uint64_t count = 1;
    std::vector<const Type*> blocks;
    for (const GlobalVariable* each : variables) {
      blocks.push_back(&each->resource());
      if (!each->is_descriptor_array()) continue;
      count = std::max(count, each->type->length != 0 ? each->type->length : unsized_length_);
    }
    if (first.type->kind == Type::Kind::runtime_array) {
      script_.assumptions.push_back(fmt::format("{} has {} descriptors", name, count));
    }
    for (std::uint32_t element = 0; element < count; ++element) {
      const bool is_image = first.resource().kind == Type::Kind::image;
      const BufferId id =
          add(is_image ? blank_image(first.resource(), invocations_) : Buffer{.grows = true});
      buffer(id).name = first.is_descriptor_array() ? fmt::format("{}[{}]", name, element) : name;
      run_.bindings.push_back({*first.descriptor, place.first, place.second, element, id});
      for (const Type* block : blocks) {
        if (!is_image) lay_out(id, *block);
      }
      if (given != launch_.buffers.end()) fill(id, blocks, given->second, {});
      if (is_image) {
        const std::array<std::uint32_t, 3>& size = buffer(id).image->size;
        const std::span sides(size.data(), size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1);
        if (element == 0)
          script_.assumptions.push_back(
              fmt::format("{} has {} texels", name, fmt::join(sides, " x ")));
      } else if (!given_.contains(first.id)) {
        for (const Type* block : blocks) settle_length(id, *block);
      }
    }
  }

  void provide_push_constants(const GlobalVariable& variable) {
    const BufferId id = add({.name = variable_name(module_, run_.shader, variable), .grows = true});
    run_.push_constants = id;
    lay_out(id, *variable.type);
    if (!launch_.push) return;
    std::set<std::uint64_t> taken;
    for (const auto& [offset, value] : clspv_push_constants(module_, run_)) taken.insert(offset);
    const std::size_t size = (variable.type->bytes + 3) / 4 * 4;
    fill(id, {variable.type}, *launch_.push, taken);
    if (buffer(id).bytes.size() > size) {
      launch_.push->fail(fmt::format(
          "there are more values than the shader's {} bytes of push constants take", size));
    }
  }

  void lay_out(BufferId id, const Type& block) {
    lengthen(id, (std::min(block.bytes, starting_bytes) + 3) / 4 * 4);
    path_.push_back(&block);
    add_pointees(id, block, 0, buffer(id).name);
    path_.pop_back();
  }

  // Where the shader asks for an array's length, the values given for it decide that.
  void settle_length(BufferId id, const Type& block) {
    const Type::Member* array = unsized_member(block);
    if (array == nullptr || !measured_.contains(block.id) || array->type->stride == 0) return;
    const std::uint64_t size = buffer(id).bytes.size();
    const std::uint64_t stride = array->type->stride;
    if (size > array->offset) {
      lengthen(id, array->offset + (size - array->offset + stride - 1) / stride * stride);
      buffer(id).grows = false;
    } else {
      script_.assumptions.push_back(
          fmt::format("{} has an element for each invocation",
                      array->name.empty() ? buffer(id).name : array->name));
    }
  }

  bool holds_address(const Type& type) {
    if (const auto known = holds_address_.find(&type); known != holds_address_.end())
      return known->second;
    const bool holds =
        type.kind == Type::Kind::pointer || (type.is_array() && holds_address(*type.element)) ||
        std::ranges::any_of(type.members,
                            [&](const Type::Member& each) { return holds_address(*each.type); });
    return holds_address_[&type] = holds;
  }

  // A list or a tree ends where its type would recur: that address stays null.
  void add_pointees(BufferId holder, const Type& type, std::uint64_t offset, std::string name) {
    if (!holds_address(type)) return;
    if (type.kind == Type::Kind::pointer) {
      if (type.element == nullptr || std::ranges::count(path_, type.element) != 0 ||
          std::ranges::count(buffer(holder).pointers, offset, &Buffer::Pointer::offset) != 0) {
        return;
      }
      lengthen(holder, offset + sizeof(std::uint64_t));
      const BufferId target = add({.name = std::move(name), .grows = true});
      buffer(holder).pointers.push_back({offset, target});
      lay_out(target, *type.element);
      return;
    }
    const std::uint64_t parts = !type.is_array()   ? type.members.size()
                                : type.length != 0 ? type.length
                                                   : unsized_length_;
    for (std::uint64_t i = 0; i < parts; ++i) {
      const Type::Member part = type.part(i);
      const std::size_t before = script_.buffers.size();
      add_pointees(holder, *part.type, offset + part.offset,
                   part.name.empty() ? fmt::format("{}[{}]", name, i) : name + '.' + part.name);
      if (type.is_array() && script_.buffers.size() == before) break;
    }
  }

  void fill(BufferId id, const std::vector<const Type*>& blocks, const Launch::Values& values,
            const std::set<std::uint64_t>& taken) {
    const std::size_t before = buffer(id).bytes.size();
    fill_values(buffer(id), blocks, values, taken);
    count_bytes(buffer(id).bytes.size() - before);
  }

  Script& script_;
  Run& run_;
  const SpirvModule& module_;
  const Launch& launch_;
  const std::set<Id>& given_;
  std::array<std::uint64_t, 3> invocations_;
  std::uint64_t unsized_length_;  // of an array of descriptors or of addresses
  std::set<Id> measured_;         // the blocks that OpArrayLength is asked of
  std::uint64_t bytes_ = 0;
  std::vector<const Type*> path_;  // the blocks whose addresses lead here
  std::map<const Type*, bool> holds_address_;
};

}  // namespace

std::string variable_name(const SpirvModule& module, const Shader& shader,
                          const GlobalVariable& variable) {
  if (!variable.name.empty()) return variable.name;
  if (std::string block = module.annotations().name(variable.resource().id); !block.empty())
    return block;
  const std::uint32_t id = word_of(variable.id);
  return id < shader.id_names.size() ? shader.id_names[id] : fmt::format("%{}", id);
}

std::array<std::uint64_t, 3> invocations_of(const SpirvModule& module, const Run& run) {
  const auto size = module.compute_entry_point(run.shader.entry_point)->workgroup_size;
  std::array<std::uint64_t, 3> invocations{};
  for (std::size_t i = 0; i < 3; ++i)
    invocations[i] = std::uint64_t{run.groups[i]} * (size ? (*size)[i] : 1);
  return invocations;
}

void provide_buffers(Script& script, const SpirvModule& module, const Launch& launch,
                     const std::set<Id>& given) {
  Provider(script, module, launch, given).provide();
}

}  // namespace litmus::script
