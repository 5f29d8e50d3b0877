#include "harness/nir/drivers/nvk/constant_banks.h"

#include <algorithm>
#include <set>

#include "harness/nir/lower/descriptor_sets.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

using generators::Binding;

// The members of `nvk_root_descriptor_table`, in words.
struct RootLayout {
  std::size_t sets;
  std::size_t push_constants;
};
constexpr RootLayout root_of_25{.sets = 74, .push_constants = 10};
constexpr RootLayout root_of_26{.sets = 10, .push_constants = 448};
constexpr std::size_t workgroup_count_word = 3;
constexpr std::size_t root_words = 512;
constexpr std::size_t most_sets = 32;
constexpr std::size_t most_push_words = 64;

// A graphics stage sees the root table as eight banks of its own.
constexpr std::uint64_t first_root_bank = 24;
constexpr std::uint64_t root_bank_bytes = 256;

// A handle holds an address and a size, each in units of 16 bytes.
constexpr unsigned handle_address_bits = 45;

bool is_mesa_25(const Builder& builder) { return builder.machine.version >> 22 < 26; }

DescriptorSize descriptor_size(const Builder& builder, const Binding& binding) {
  if (builder.dispatch.memories[index(binding.memory)].is_image()) {
    return is_mesa_25(builder) ? DescriptorSize{8, 8} : DescriptorSize{4, 4};
  }
  return binding.kind >= Binding::Kind::storage_texel ? DescriptorSize{4, 4}
                                                      : DescriptorSize{16, 16};
}

void put_address(std::span<std::uint32_t> words, std::uint64_t address) {
  words[0] = static_cast<std::uint32_t>(address);
  words[1] = static_cast<std::uint32_t>(address >> 32);
}

}  // namespace

ConstantBanks::ConstantBanks(Builder& builder, bool has_handles)
    : builder_(builder), has_handles_(has_handles) {
  const auto size_of = [&](const Binding& binding) { return descriptor_size(builder, binding); };
  for (const SetLayout& set : lay_out_sets(builder.dispatch, size_of)) {
    std::vector<std::uint32_t> words(set.bytes / 4 + 4);  // a vector load may pass the end
    for (const auto& [at, offset] : set.descriptors) {
      const Binding& binding = builder.dispatch.bindings[at];
      const std::span<std::uint32_t> descriptor = std::span(words).subspan(offset / 4);
      const std::uint64_t bytes = builder.dispatch.bytes_of(binding);
      if (size_of(binding).bytes < 16) {
        descriptor[0] = at;
      } else if (binding.kind == Binding::Kind::uniform && has_handles) {
        put_address(descriptor,
                    builder.address_of(binding) / 16 | (bytes + 15) / 16 << handle_address_bits);
      } else {
        put_address(descriptor, builder.address_of(binding));
        descriptor[2] = static_cast<std::uint32_t>(bytes);
      }
    }
    sets_.push_back(builder.add_table(words));
  }
}

std::uint64_t ConstantBanks::address_of(std::uint64_t bank) {
  if (bank == 0) return root();
  if (bank - first_root_bank < root_words * 4 / root_bank_bytes) {
    return root() + (bank - first_root_bank) * root_bank_bytes;
  }
  const bool has_constant_data = !builder_.header("constants").empty();
  if (bank == 1 && has_constant_data) {
    throw LimitExceeded("the shader indexes a large constant array, which NIR's text leaves out");
  }
  const std::uint64_t table = only_bound_table();
  if (bank != (has_constant_data ? 2 : 1)) builder_.refuse("unknown constant bank");
  return table;
}

Register ConstantBanks::address_of_handle(Register handle) {
  const Register mask = builder_.constant((std::uint64_t{1} << handle_address_bits) - 1);
  return builder_.multiply(builder_.compute(spv::Op::OpBitwiseAnd, 64, handle, mask), 16, 64);
}

std::uint64_t ConstantBanks::root() {
  if (root_ != 0) return root_;
  const generators::Dispatch& dispatch = builder_.dispatch;
  if (sets_.size() > most_sets || dispatch.push_constants.words.size() > most_push_words) {
    builder_.refuse("the root table cannot hold the sets and push constants");
  }
  const RootLayout layout = is_mesa_25(builder_) ? root_of_25 : root_of_26;
  std::vector<std::uint32_t> words(root_words);
  if (dispatch.stage == ShaderStage::compute) {
    const auto [x, y, z] = dispatch.workgroups;
    std::ranges::copy(std::array{x, y, z}, &words[workgroup_count_word]);
  }
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    put_address(std::span(words).subspan(layout.sets + 4 * set), sets_[set]);
  }
  std::ranges::copy(dispatch.push_constants.words, &words[layout.push_constants]);
  generators::write_pointers(
      dispatch.push_constants, &words[layout.push_constants],
      [&](generators::MemoryId target) { return builder_.address_of(target); });
  return root_ = builder_.add_table(words);
}

// The other banks go to sets and to a graphics stage's uniform buffers, by how often an earlier
// form of the shader used each. Nothing in the last form tells that order.
std::uint64_t ConstantBanks::only_bound_table() const {
  const generators::Dispatch& dispatch = builder_.dispatch;
  std::set<std::uint64_t> tables;
  for (const Binding& binding : dispatch.bindings) {
    const bool is_uniform = binding.kind == Binding::Kind::uniform;
    if (!is_uniform || binding.element > 0) tables.insert(sets_[binding.set]);
    if (is_uniform && has_handles_ && dispatch.stage != ShaderStage::compute) {
      tables.insert(builder_.address_of(binding));
    }
  }
  if (tables.size() != 1) {
    throw LimitExceeded("NVK's NIR does not say which descriptor set is in which constant bank");
  }
  return *tables.begin();
}

}  // namespace litmus::nir
