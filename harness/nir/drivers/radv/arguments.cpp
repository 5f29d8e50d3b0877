// In the order of radv_shader_args.c: the scratch ring; a pointer to each set that is used; one to
// the push constants, unless all fit in what follows; the words of them that are read; the count of
// workgroups; each axis of the workgroup's id that is read; and the wave's id.
//
// The SPIR-V tells the most that can be among those. If the NIR has as many, it has just those.
#include <algorithm>
#include <bit>

#include "harness/nir/drivers/radv/inputs.h"
#include "harness/nir/lower/module_reads.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

using operational::zero;

// What the text shows of one argument.
struct Sighting {
  std::uint8_t components = 1;
  bool is_bounded = false;
  bool is_pointer = false;
  bool has_wave_fields = false;
};

struct Sightings {
  std::map<std::uint32_t, Sighting> scalars;
  std::map<std::uint32_t, std::uint32_t> vectors;  // each one's greatest value
};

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
  }

  Sightings look() && {
    for (const Instruction* each : makers_) {
      if (each != nullptr) look_at(*each);
    }
    return std::move(seen_);
  }

 private:
  void look_at(const Instruction& each) {
    if (each.name == "load_scalar_arg_amd") {
      sighting(each).components = each.result->components;
      sighting(each).is_bounded = attribute_of(each, "arg_upper_bound_u32_amd") != 0;
    } else if (each.name == "load_vector_arg_amd") {
      seen_.vectors[attribute_of(each, "base")] = attribute_of(each, "arg_upper_bound_u32_amd");
    } else if (each.name == "load_global_amd" || each.name == "load_smem_amd") {
      const Instruction* const address = maker(each, 0);
      if (address != nullptr && address->name == "pack_64_2x32_split" && constant(*address, 1)) {
        mark_pointer(maker(*address, 0), 0);
      }
    } else if (each.name == "iand" || each.name == "ubfe" || each.name == "ushr" ||
               each.name == "ubitfield_extract") {
      for (std::size_t at = 0; at < 2; ++at) {
        const Instruction* const argument = maker(each, at);
        const std::optional<std::uint64_t> other = constant(each, 1 - at);
        if (argument == nullptr || argument->name != "load_scalar_arg_amd" || !other) continue;
        const std::uint64_t first_bit = each.name == "iand" ? std::countr_zero(*other) : *other;
        sighting(*argument).has_wave_fields |= first_bit == 6 || first_bit == 20;
      }
    }
  }

  void mark_pointer(const Instruction* each, unsigned depth) {
    if (each == nullptr || depth > 6) return;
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

[[noreturn]] void refuse_doubt(std::string_view what) {
  throw LimitExceeded("RADV's NIR does not tell which " + std::string(what) +
                      " the shader reads, since the driver has dropped some as unused");
}

// How many of the words that are read RADV passes as arguments, beside any pointer to them all.
struct Inlining {
  bool has_pointer = false;
  std::size_t words = 0;
};

Inlining plan_inlining(const ModuleReads& reads, std::size_t free_registers) {
  constexpr std::size_t most_beside_pointer = 8;
  const std::size_t words = reads.push_words.size();
  if (!reads.indexes_push_constants && words <= free_registers) return {false, words};
  return {true, std::min({words, free_registers - 1, most_beside_pointer})};
}

// Those that the SPIR-V reads and that the argument's bound fits, in order.
std::map<std::uint32_t, std::size_t> find_local_axes(const Sightings& seen,
                                                     const ModuleReads& reads,
                                                     generators::Extent size) {
  const std::array lengths{size.x, size.y, size.z};
  std::vector<std::map<std::uint32_t, std::size_t>> readings;
  for (std::size_t first = 0; first < lengths.size() && !seen.vectors.empty(); ++first) {
    std::map<std::uint32_t, std::size_t> axes;
    for (const auto& [position, greatest] : seen.vectors) {
      const std::size_t axis = first + position - seen.vectors.begin()->first;
      if (axis < lengths.size() && lengths[axis] == greatest + 1) axes[position] = axis;
    }
    if (axes.size() == seen.vectors.size()) readings.push_back(axes);
  }
  if (readings.size() > 1) {
    std::erase_if(readings, [&](const auto& axes) {
      return std::ranges::any_of(axes, [&](auto each) { return !reads.local_id[each.second]; });
    });
  }
  if (readings.size() != 1 && !seen.vectors.empty()) refuse_doubt("axes of its local id");
  return readings.empty() ? std::map<std::uint32_t, std::size_t>() : readings[0];
}

}  // namespace

RadvArguments::RadvArguments(Builder& builder, Gfx gfx, const RadvTable& table)
    : builder_(builder), gfx_(gfx), table_(table) {
  if (builder.dispatch.stage == ShaderStage::vertex) builder.refuse("unknown vertex argument");
  const bool is_compute = builder.dispatch.stage == ShaderStage::compute;
  const ModuleReads reads = find_reads(builder.dispatch.spirv);
  Sightings seen = Spotter(*builder.frame().function).look();
  if (is_compute && gfx < Gfx::v11) {
    local_axes_ = find_local_axes(seen, reads, builder.dispatch.workgroup_size);
  }

  // From the end, those that can be told by their use, their bound or their size.
  auto& rest = seen.scalars;
  if (!rest.empty() && rest.rbegin()->second.has_wave_fields && is_compute && gfx < Gfx::v12 &&
      builder.dispatch.workgroup_size.count() > builder.machine.subgroup_size) {
    scalars_[rest.rbegin()->first] = {Kind::wave_id};
    rest.erase(rest.rbegin()->first);
  }
  const auto bounded =
      std::ranges::count_if(rest, [](auto each) { return each.second.is_bounded; });
  const generators::Extent grid = builder.dispatch.workgroups;
  if (bounded == 1 && reads.workgroup_id[1] == reads.workgroup_id[2] && grid.y * grid.z > 1) {
    refuse_doubt("axes of its workgroup's id");
  }
  for (std::uint32_t axis = bounded == 1 && reads.workgroup_id[1] ? 1 : 2, left = bounded; left > 0;
       --left, --axis) {
    scalars_[rest.rbegin()->first] = {Kind::workgroup_id, axis};
    rest.erase(rest.rbegin()->first);
  }
  const auto count =
      std::ranges::find_if(rest, [](auto each) { return each.second.components > 1; });
  bool may_have_x = reads.workgroup_id[0] && gfx < Gfx::v12 && !builder.uses("load_workgroup_id");
  std::size_t free_registers = (is_compute || gfx < Gfx::v9 ? 14 : 30) - reads.sets.size();
  if (count != rest.end() && count->first != 0) {
    scalars_[count->first] = {Kind::workgroups};
    if (may_have_x) scalars_[count->first + 1] = {Kind::workgroup_id, 0};
    may_have_x = false;
    free_registers -= count->second.components;
    rest.erase(count, rest.end());
  }

  std::vector<Scalar> most;
  for (const std::uint32_t set : reads.sets) most.push_back({Kind::word, table.sets.at(set)});
  const Inlining inlining = plan_inlining(reads, free_registers);
  if (inlining.has_pointer) most.push_back({Kind::word, table.push_constants});
  const std::size_t pointers = most.size();
  auto word = reads.push_words.begin();
  for (std::size_t i = 0; i < inlining.words; ++i, ++word) {
    most.push_back({Kind::word, table.words.at(table.push_constants / 4 + *word)});
  }
  user_arguments_ += most.size();
  if (may_have_x) most.push_back({Kind::workgroup_id, 0});

  // With one set and no push constants, whatever was dropped comes after all that was kept.
  const std::size_t last = rest.empty() ? 0 : rest.rbegin()->first;
  const bool is_plain = reads.sets.size() == 1 && user_arguments_ == 2;
  if (last < most.size() && last != 0 && !is_plain &&
      (last > 1 || reads.sets.size() != 1 || inlining.has_pointer)) {
    refuse_doubt("descriptor sets and push constants");
  }
  for (const auto& [position, sighting] : rest) {
    if (position == 0 || position > most.size()) continue;
    if (sighting.is_pointer != (position <= pointers)) {
      refuse_doubt("descriptor sets and push constants");
    }
    scalars_[position] = most[position - 1];
  }
}

Registers RadvArguments::scalar(std::uint32_t position) {
  const auto found = scalars_.find(position);
  if (found == scalars_.end()) builder_.refuse("unknown argument");
  const generators::Dispatch& dispatch = builder_.dispatch;
  switch (found->second.kind) {
    case Kind::word: return {builder_.constant(found->second.value)};
    case Kind::workgroup_id: return {builder_.workgroup_id().at(found->second.value)};
    case Kind::workgroups:
      if (gfx_ < Gfx::v10_3) {
        return builder_.unpack(builder_.constant(table_.address + table_.workgroups));
      }
      return {builder_.constant(dispatch.workgroups.x), builder_.constant(dispatch.workgroups.y),
              builder_.constant(dispatch.workgroups.z)};
    case Kind::wave_id: break;
  }
  // The count of waves, and the wave's index twice.
  const std::uint64_t waves =
      (dispatch.workgroup_size.count() - 1) / builder_.machine.subgroup_size + 1;
  return {builder_.add(builder_.multiply(builder_.subgroup_id(), 1 << 20 | 1 << 6),
                       builder_.constant(waves))};
}

Register RadvArguments::vector(std::uint32_t position) {
  if (builder_.dispatch.stage == ShaderStage::compute) {
    const Registers id = builder_.local_id();
    if (gfx_ < Gfx::v11) return id.at(local_axes_.at(position));
    return builder_.add(builder_.add(id[0], builder_.multiply(id[1], 1 << 10)),
                        builder_.multiply(id[2], 1 << 20));
  }
  // After the primitive's mask and any scratch offset, eight are for interpolation.
  switch (position - user_arguments_ - (gfx_ < Gfx::v11 ? 2 : 1)) {
    case 8: return builder_.fragment_position()[0];
    case 9: return builder_.fragment_position()[1];
    case 13: return zero;  // the sample's index and the layer
    case 14: return builder_.compute(spv::Op::OpIEqual, 32, builder_.began_as_helper());
    case 15:
      return builder_.add(builder_.pixel()[0], builder_.multiply(builder_.pixel()[1], 1 << 16));
    default: builder_.refuse("unknown argument");
  }
}

}  // namespace litmus::nir
