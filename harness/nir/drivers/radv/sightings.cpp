#include <algorithm>
#include <bit>

#include "harness/nir/drivers/radv/inputs.h"

namespace litmus::nir {
namespace {

std::uint32_t attribute_of(const Instruction& instruction, std::string_view name) {
  const auto found = std::ranges::find(instruction.attributes, name, &Attribute::name);
  return found == instruction.attributes.end() ? 0 : std::atoi(std::string(found->value).c_str());
}

class Spotter {
 public:
  explicit Spotter(const Function& function) : makers_(function.value_count) {
    for (const Block& block : function.blocks) {
      for (const Instruction& each : block.instructions) {
        if (each.result) makers_.at(index(each.result->id)) = &each;
      }
    }
    for (const Block& block : function.blocks) {
      for (const Instruction& each : block.instructions) look_at(each);
    }
  }

  Sightings take() && { return std::move(seen_); }

 private:
  void look_at(const Instruction& each) {
    for (std::size_t at = 0; at < each.sources.size(); ++at) {
      const Instruction* const source = maker(each, at);
      if (source != nullptr && source->name == "load_scalar_arg_amd") count_use(each, at, *source);
    }
    if (each.name == "load_scalar_arg_amd" && each.result) {
      sighting(each).components = each.result->components;
      sighting(each).is_bounded = attribute_of(each, "arg_upper_bound_u32_amd") != 0;
    } else if (each.name == "load_vector_arg_amd") {
      seen_.vectors[attribute_of(each, "base")] = attribute_of(each, "arg_upper_bound_u32_amd");
    } else if (each.name == "load_global_amd" || each.name == "load_smem_amd" ||
               each.name == "load_global") {
      const Instruction* address = maker(each, 0);
      // Between passes the offsets are still added to the address.
      for (int sums = 0; sums < 3 && address != nullptr && address->name == "iadd"; ++sums)
        address = maker(*address, 0);
      if (address != nullptr && address->name == "pack_64_2x32_split" && constant(*address, 1)) {
        mark_pointer(maker(*address, 0), 0);
        if (address == maker(each, 0)) note_offset(each, maker(*address, 0));
      }
    }
  }

  void note_offset(const Instruction& load, const Instruction* pointer) {
    const std::optional<std::uint64_t> offset = constant(load, 1);
    if (!offset || pointer == nullptr || pointer->name != "load_scalar_arg_amd") return;
    const std::uint64_t at = *offset + attribute_of(load, "base");
    std::optional<std::uint64_t>& lowest = sighting(*pointer).lowest_offset;
    lowest = std::min(lowest.value_or(at), at);
  }

  // The count of waves is in the lowest 6 bits, and the wave's index from bit 6 and from bit 20.
  void count_use(const Instruction& user, std::size_t at, const Instruction& load) {
    Sighting& seen = sighting(load);
    ++seen.uses;
    const bool masks = user.name == "iand";
    const bool shifts =
        user.name == "ubfe" || user.name == "ushr" || user.name == "ubitfield_extract";
    const std::optional<std::uint64_t> other = at < 2 ? constant(user, 1 - at) : std::nullopt;
    if ((!masks && !shifts) || !other) return;
    const std::uint64_t first_bit = masks ? std::countr_zero(*other) : *other;
    if (first_bit == 6 || first_bit == 20) ++seen.uses_as_wave_index;
    if (first_bit == 0) ++seen.uses_as_wave_count;
  }

  void mark_pointer(const Instruction* each, unsigned depth) {
    if (each == nullptr || depth > 8) return;
    // Between passes it is the first component of a resource's index.
    if (each->name == "mov" || each->name == "vec2" || each->name == "vec3")
      mark_pointer(maker(*each, 0), depth + 1);
    if (each->name == "load_scalar_arg_amd") sighting(*each).is_pointer = true;
    if (each->name != "iadd" && each->name != "bcsel" && each->name != "phi") return;
    for (std::size_t at = 0; at < std::min<std::size_t>(each->sources.size(), 3); ++at) {
      mark_pointer(maker(*each, at), depth + 1);
    }
  }

  Sighting& sighting(const Instruction& load) { return seen_.scalars[attribute_of(load, "base")]; }

  const Instruction* maker(const Instruction& user, std::size_t at) const {
    if (at >= user.sources.size() || index(user.sources[at].id) >= makers_.size()) return nullptr;
    return makers_[index(user.sources[at].id)];
  }

  std::optional<std::uint64_t> constant(const Instruction& user, std::size_t at) const {
    const Instruction* const found = maker(user, at);
    if (found == nullptr || found->kind != Instruction::Kind::constant) return std::nullopt;
    return found->constants.at(0);
  }

  std::vector<const Instruction*> makers_;
  Sightings seen_;
};

}  // namespace

Sightings sight_arguments(const Function& function) { return Spotter(function).take(); }

}  // namespace litmus::nir
