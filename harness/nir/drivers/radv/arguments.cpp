// In the order of radv_shader_args.c: the scratch ring; a pointer to each set that is used; one to
// the push constants, unless all fit in what follows; the words of them that are read; the count of
// workgroups; each axis of the workgroup's id that is read; and the wave's id.
//
// The SPIR-V tells the most that can be among those. If the NIR has as many, it has just those.
#include <algorithm>
#include <spirv-tools/optimizer.hpp>

#include "harness/nir/drivers/radv/inputs.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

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

// Without what specialisation constants turn off, or a function ignores of its parameters.
std::vector<std::uint32_t> optimised(const std::vector<std::uint32_t>& module) {
  spvtools::Optimizer optimiser(SPV_ENV_UNIVERSAL_1_6);
  optimiser.SetMessageConsumer([](auto&&...) {});
  optimiser.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
      .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass())
      .RegisterPerformancePasses();
  spvtools::ValidatorOptions any_layout;
  any_layout.SetSkipBlockLayout(true);
  std::vector<std::uint32_t> result;
  return !module.empty() && optimiser.Run(module.data(), module.size(), &result, any_layout, false)
             ? result
             : module;
}

}  // namespace

RadvArguments::RadvArguments(Builder& builder, Gfx gfx, const RadvTable& table)
    : builder_(builder), gfx_(gfx), table_(table) {
  if (builder.dispatch.stage == ShaderStage::vertex) builder.refuse("unknown vertex argument");
  const Sightings seen = sight_arguments(*builder.frame().function);
  const auto fits = [&](const ModuleReads& reads) {
    Sightings rest = seen;
    scalars_.clear();
    return place_local_id(seen, reads) && place_last(rest, reads) && place_first(rest, reads);
  };
  const std::vector<std::uint32_t>& module = builder.dispatch.spirv;
  // Where some words are left over, a rough list can fit by chance, so only the closest is tried.
  const auto roughly = [&](Reads which) {
    return fits(find_reads(module, which)) && !leaves_words_over_;
  };
  if (roughly(Reads::all) || roughly(Reads::with_an_effect) ||
      fits(find_reads(optimised(module), Reads::trimmed))) {
    return;
  }
  throw LimitExceeded(
      "the text does not tell which descriptor sets, push constants and ids the shader reads, "
      "since the driver has dropped some as unused");
}

// Three in a row, of which the text shows the bounds.
bool RadvArguments::place_local_id(const Sightings& seen, const ModuleReads& reads) {
  if (builder_.dispatch.stage != ShaderStage::compute || gfx_ >= Gfx::v11 || seen.vectors.empty()) {
    return true;
  }
  const generators::Extent size = builder_.dispatch.workgroup_size;
  const std::array lengths{size.x, size.y, size.z};
  std::vector<std::uint32_t> places;  // where x could be
  for (std::uint32_t first = 0; first < lengths.size(); ++first) {
    const std::uint32_t place = seen.vectors.begin()->first - first;
    const auto fits = [&](auto each) {
      return each.first - place < lengths.size() && lengths[each.first - place] == each.second + 1;
    };
    if (std::ranges::all_of(seen.vectors, fits)) places.push_back(place);
  }
  if (places.size() > 1) {
    std::erase_if(places, [&](std::uint32_t place) {
      return std::ranges::any_of(seen.vectors,
                                 [&](auto each) { return !reads.local_id[each.first - place]; });
    });
  }
  if (places.size() == 1) local_id_ = places[0];
  return places.size() == 1;
}

// The wave's id is told by its use, and the workgroup's y and z by their bound.
bool RadvArguments::place_last(Sightings& rest, const ModuleReads& reads) {
  const generators::Dispatch& dispatch = builder_.dispatch;
  const auto place = [&](Scalar scalar) {
    scalars_[rest.scalars.rbegin()->first] = scalar;
    rest.scalars.erase(rest.scalars.rbegin()->first);
  };
  if (rest.scalars.empty() || dispatch.stage != ShaderStage::compute) return true;
  const Sighting last = rest.scalars.rbegin()->second;
  const bool has_waves = dispatch.workgroup_size.count() > builder_.machine.subgroup_size;
  if (last.uses == (has_waves ? last.uses_as_wave_index : 0) +
                       (reads.subgroup_count ? last.uses_as_wave_count : 0) &&
      last.uses != 0) {
    place({Kind::wave_id});
  }
  const auto bounded =
      std::ranges::count_if(rest.scalars, [](auto each) { return each.second.is_bounded; });
  if (bounded > 1 || (bounded == 1 && !reads.workgroup_id[1])) place({Kind::workgroup_id, 2});
  if (bounded > 1 || (bounded == 1 && reads.workgroup_id[1])) place({Kind::workgroup_id, 1});
  return bounded != 1 || reads.workgroup_id[1] != reads.workgroup_id[2] ||
         dispatch.workgroups.y * dispatch.workgroups.z == 1;
}

bool RadvArguments::place_first(Sightings& rest, const ModuleReads& reads) {
  const bool is_compute = builder_.dispatch.stage == ShaderStage::compute;
  bool may_have_x = reads.workgroup_id[0] && gfx_ < Gfx::v12 && !builder_.uses("load_workgroup_id");
  std::size_t free_registers = (is_compute || gfx_ < Gfx::v9 ? 14 : 30) - reads.sets.size();
  const auto count = std::ranges::find_if(rest.scalars.upper_bound(0), rest.scalars.end(),
                                          [](auto each) { return each.second.components > 1; });
  if (count != rest.scalars.end()) {
    scalars_[count->first] = {Kind::workgroups};
    if (std::exchange(may_have_x, false)) scalars_[count->first + 1] = {Kind::workgroup_id, 0};
    free_registers -= count->second.components;
    rest.scalars.erase(count, rest.scalars.end());
  }

  std::vector<Scalar> most{{}};
  for (const std::uint32_t set : reads.sets) most.push_back({Kind::word, table_.sets.at(set)});
  const Inlining inlining = plan_inlining(reads, free_registers);
  if (inlining.has_pointer) most.push_back({Kind::word, table_.push_constants});
  const std::size_t pointers_end = most.size();
  auto word = reads.push_words.begin();
  for (std::size_t i = 0; i < inlining.words; ++i, ++word) {
    most.push_back({Kind::word, table_.words.at(table_.push_constants / 4 + *word)});
  }
  // Where not all fit, the next takes the place of one that is dropped, and the count is the same.
  // So the first that should be left over must be the first that is loaded through the pointer.
  leaves_words_over_ = word != reads.push_words.end();
  if (leaves_words_over_) {
    const auto pointer = rest.scalars.find(pointers_end - 1);
    if (pointer == rest.scalars.end() || pointer->second.lowest_offset != 4 * *word) return false;
  }
  user_arguments_ = most.size();
  if (may_have_x) most.push_back({Kind::workgroup_id, 0});

  for (const auto& [position, sighting] : rest.scalars) {
    if (position == 0 || position >= most.size()) continue;
    if (sighting.is_pointer != (position < pointers_end)) return false;
    scalars_[position] = most[position];
  }
  // A lone pointer is in no doubt, whatever was dropped after it.
  const std::size_t end = rest.scalars.empty() ? 1 : rest.scalars.rbegin()->first + 1;
  return end >= most.size() || end == 1 || (end == 2 && pointers_end == 2);
}

Registers RadvArguments::scalar(std::uint32_t position) {
  // The scratch ring's address stands in for that of an empty buffer, and no buffer is empty.
  if (position == 0 && gfx_ <= Gfx::v7) return {operational::zero, operational::zero};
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
    if (gfx_ < Gfx::v11) return id.at(position - local_id_);
    return builder_.add(builder_.add(id[0], builder_.multiply(id[1], 1 << 10)),
                        builder_.multiply(id[2], 1 << 20));
  }
  // After the primitive's mask and any scratch offset, eight are for interpolation.
  switch (position - user_arguments_ - (gfx_ < Gfx::v11 ? 2 : 1)) {
    case 8: return builder_.fragment_position()[0];
    case 9: return builder_.fragment_position()[1];
    case 13: return operational::zero;  // the sample's index and the layer
    case 14: return builder_.compute(spv::Op::OpIEqual, 32, builder_.began_as_helper());
    case 15:
      return builder_.add(builder_.pixel()[0], builder_.multiply(builder_.pixel()[1], 1 << 16));
    default: builder_.refuse("unknown argument");
  }
}

}  // namespace litmus::nir
