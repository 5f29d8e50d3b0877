// The memory that a shader can reach. Object i is seen through window i.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/nir/lower/builder.h"
#include "harness/nir/lower/module_reads.h"
#include "harness/script/lower/addresses.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

// So that no address reaches bit 47, which drivers extend as a sign.
constexpr std::size_t most_objects = 126;
constexpr std::uint8_t leftover_byte = 0xa5;
constexpr std::uint64_t most_own_bytes = std::uint64_t{1} << 26;

std::vector<std::uint8_t> bytes_of_words(std::span<const std::uint32_t> words) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(words.data());
  return {first, first + words.size_bytes()};
}

std::vector<std::uint8_t> contents_of(const generators::Memory& memory) {
  if (memory.pointers.empty()) return bytes_of_words(memory.words);
  std::vector<std::uint32_t> words = memory.words;
  generators::write_pointers(memory, words.data(), [](generators::MemoryId target) {
    return operational::address_of(index(target));
  });
  return bytes_of_words(words);
}

std::vector<std::uint8_t> zeros(std::uint64_t bytes, std::string_view what) {
  if (bytes > most_own_bytes) {
    throw LimitExceeded(
        fmt::format("the shader has more than {} bytes of {}", most_own_bytes, what));
  }
  return std::vector<std::uint8_t>(bytes);
}

}  // namespace

void Builder::add_memories() {
  for (const generators::Memory& memory : dispatch.memories) add_read_only(contents_of(memory));
  const auto expose_targets = [&](const generators::Memory& memory) {
    for (const generators::Pointer& pointer : memory.pointers) {
      is_read_only_[index(pointer.target)] = false;
    }
  };
  expose_targets(dispatch.push_constants);
  for (const generators::Memory& memory : dispatch.memories) expose_targets(memory);
  using Kind = generators::Binding::Kind;
  for (const generators::Binding& binding : dispatch.bindings) {
    if (binding.kind == Kind::storage || binding.kind == Kind::storage_texel) {
      is_read_only_[index(binding.memory)] = false;
    }
  }
}

std::uint64_t Builder::add_object(operational::Object object) {
  if (objects_.size() == most_objects) {
    throw LimitExceeded(
        fmt::format("the shader has more than {} buffers, images, workgroup "
                    "variables and tables of the driver's",
                    most_objects));
  }
  objects_.push_back(std::move(object));
  is_read_only_.push_back(false);
  return operational::address_of(objects_.size() - 1);
}

std::uint64_t Builder::add_read_only(std::vector<std::uint8_t> bytes) {
  const std::uint64_t address = add_object({.bytes = std::move(bytes)});
  is_read_only_.back() = true;
  return address;
}

std::uint64_t Builder::add_table(std::span<const std::uint32_t> words) {
  return add_read_only(bytes_of_words(words));
}

std::uint64_t Builder::address_of(generators::MemoryId memory) const {
  return operational::address_of(index(memory));
}

std::uint64_t Builder::address_of(const generators::Binding& binding) const {
  return address_of(binding.memory) + binding.offset;
}

std::uint64_t Builder::push_constants() {
  if (push_constants_ == 0) push_constants_ = add_read_only(contents_of(dispatch.push_constants));
  return push_constants_;
}

// Chips hand out such memory in larger pieces, and drivers clear it 16 bytes at a time.
std::uint64_t Builder::in_chunks(std::string_view size) const {
  constexpr std::uint64_t chunk = 16;
  return (header_number(size) + chunk - 1) / chunk * chunk;
}

std::uint64_t Builder::shared_memory() {
  if (shared_memory_ == 0) {
    shared_memory_ = add_object({.bytes = zeros(in_chunks("shared_size"), "workgroup memory"),
                                 .per_workgroup = true,
                                 .initialised = {0, 0}});
    // Passes load a whole word for a part of it, and the model would call all of it never written.
    using enum spv::Capability;
    if (has_any_capability(dispatch.spirv,
                           {Int8, Int16, Float16, WorkgroupMemoryExplicitLayout8BitAccessKHR,
                            WorkgroupMemoryExplicitLayout16BitAccessKHR})) {
      std::ranges::fill(objects_.back().bytes, leftover_byte);
      objects_.back().initialised.second = objects_.back().bytes.size();
    }
  }
  return shared_memory_;
}

// The address of this invocation's part.
Register Builder::scratch() {
  const std::uint64_t each = in_chunks("scratch");
  if (scratch_ == 0) {
    const std::uint64_t invocations = std::max<std::uint64_t>(dispatch.workgroup_size.count(), 4);
    scratch_ =
        add_object({.bytes = zeros(each * invocations, "scratch memory"), .per_workgroup = true});
  }
  return offset(constant(scratch_), multiply(local_index(), each));
}

std::optional<std::uint64_t> Builder::read_constant(Register address, unsigned bytes) const {
  const std::optional<std::uint64_t> known = code.known(address);
  if (!known) return std::nullopt;
  const auto [object, at] = script::lowering::split_address(*known);
  if (object >= objects_.size() || !is_read_only_[object] || at < 0 ||
      static_cast<std::uint64_t>(at) + bytes > objects_[object].bytes.size()) {
    return std::nullopt;
  }
  std::uint64_t value = 0;
  std::memcpy(&value, &objects_[object].bytes[at], bytes);
  return value;
}

}  // namespace litmus::nir
