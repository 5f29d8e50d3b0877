#include "harness/calibrate/frame.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "harness/calibrate/frame_code.h"

namespace litmus::calibrate {
namespace {

using agx::simd_width;

// The scratch memory is a few lines for traffic, and then a line for each team to meet on.
constexpr std::uint32_t line_words = 32;
constexpr std::uint32_t traffic_lines = 16;

static_assert(most_teams * simd_width <= square_side * square_side);

template <typename Element>
agx::Region region_of(Table table, const std::vector<Element>& elements) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(elements.data());
  return {address_of(table), {bytes, bytes + std::span(elements).size_bytes()}};
}

std::vector<std::uint32_t> numbers(std::size_t count, std::mt19937_64* shuffling = nullptr) {
  std::vector<std::uint32_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  if (shuffling != nullptr) std::ranges::shuffle(all, *shuffling);
  return all;
}

std::vector<Register> saved_by(const Thread& thread) {
  std::vector<Register> names{r0, r1};
  std::erase_if(names, [&](Register name) { return !saves(thread, name); });
  return names;
}

}  // namespace

struct Frame::Draw {
  unsigned teams = 1;
  unsigned side_by_side = 1;  // instances of a team
  std::uint32_t token = 1;
  bool meets = false;
  std::vector<std::uint32_t> threadgroups;  // in the grid: each team's, and then those for scratch
  std::vector<std::uint32_t> texels;        // by instance
  std::vector<std::uint32_t> rotations;     // of the lanes, by the probe's SIMD-group
  std::vector<std::uint32_t> bursts;        // by SIMD-group of the grid
};

std::uint32_t Staged::word_at(agx::Address address) const {
  const agx::Region& region = launch.memory.at((address - address_of(Table::memory)) >> 24);
  std::uint32_t word = 0;
  std::memcpy(&word, &region.bytes.at(address - region.base), sizeof word);
  return word;
}

bool Staged::has_ended() const {
  const std::size_t threads = std::size_t{launch.threadgroups[0]} * launch.threadgroup_size[0];
  for (std::size_t thread = 0; thread < threads; ++thread) {
    if (word_at(address_of(Table::results) + thread * sizeof(Entry)) != token) return false;
  }
  return true;
}

std::vector<std::string> variables_of(const Probe& probe) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < probe.threads.size(); ++i) {
    for (const unsigned name : saved_by(probe.threads[i]))
      names.push_back(fmt::format("P{}:r{}", i, name));
  }
  for (const Location location : probe.watched) names.emplace_back(1, "xyz"[location]);
  return names;
}

Frame::Frame(const Probe& probe) : probe_(probe) {
  for (const Thread& thread : probe.threads) {
    extent_ = {std::max(extent_.threadgroup, thread.place.threadgroup + 1),
               std::max(extent_.group, thread.place.group + 1),
               std::max(extent_.lane, thread.place.lane + 1)};
  }
  program_ = assemble(framed(probe, extent_));
}

Staged Frame::one_instance() const {
  const std::vector<std::uint32_t> zeros(std::size_t{extent_.threadgroup} * extent_.group);
  return stage({.threadgroups = numbers(extent_.threadgroup),
                .texels = {0},
                .rotations = zeros,
                .bursts = zeros});
}

// Nobody knows what stress this GPU responds to, so each launch tries another mixture.
Staged Frame::many_instances(Crowd crowd, std::mt19937_64& random) const {
  const auto at_times = [&] { return random() % 2 == 0 ? &random : nullptr; };
  const unsigned playing = crowd.teams * extent_.threadgroup;
  Draw draw{.teams = crowd.teams,
            .side_by_side = simd_width / extent_.lane,
            .token = static_cast<std::uint32_t>(random()) | 1U << 31,
            .meets = random() % 4 != 0,
            .threadgroups = numbers(playing + crowd.scratch_threadgroups, at_times()),
            .texels = numbers(std::size_t{square_side} * square_side, at_times())};
  const bool rotates = at_times() != nullptr;
  for (unsigned group = 0; group < extent_.threadgroup * extent_.group; ++group)
    draw.rotations.push_back(rotates ? random() % simd_width : 0);

  const std::uint32_t most_before = random() % 3;
  const std::uint32_t beside = at_times() != nullptr ? most_scratch_bursts : 0;
  draw.bursts.resize(draw.threadgroups.size() * extent_.group);
  for (std::size_t member = 0; member < draw.threadgroups.size(); ++member) {
    for (unsigned group = 0; group < extent_.group; ++group) {
      draw.bursts[draw.threadgroups[member] * extent_.group + group] =
          member < playing ? random() % (most_before + 1) : beside;
    }
  }
  return stage(draw);
}

Staged Frame::stage(const Draw& draw) const {
  const std::uint32_t size = extent_.group * simd_width;
  const std::size_t threads = draw.threadgroups.size() * size;
  std::vector<Words> words(threads);
  std::vector<Texel> texels(threads);
  std::vector<Duty> duties(threads);
  for (std::uint32_t id = 0; id < threads; ++id) {
    texels[id].scratch_word = id % (traffic_lines * line_words);
    duties[id] = {.scratch_bursts = draw.bursts[id / simd_width], .token = draw.token};
  }

  const std::size_t instances = std::size_t{draw.teams} * draw.side_by_side;
  const std::size_t width = variables_of(probe_).size();
  Staged staged{.observed = std::vector<agx::Address>(instances * width), .token = draw.token};
  std::size_t variable = 0;
  const auto address = [&](std::size_t instance, unsigned location) {
    const std::uint32_t texel = draw.texels[instance];
    return locations.texel_address(texel % square_side,
                                   texel / square_side + location * square_side);
  };
  for (const Thread& thread : probe_.threads) {
    const auto [threadgroup, group, lane] = thread.place;
    const std::uint32_t branch = branch_of(probe_, thread);
    const std::vector<Register> saved = saved_by(thread);
    const std::uint32_t rotation = draw.rotations[threadgroup * extent_.group + group];
    for (std::size_t instance = 0; instance < instances; ++instance) {
      const std::uint32_t team = instance / draw.side_by_side;
      const std::uint32_t copy = instance % draw.side_by_side;
      const std::uint32_t first =
          draw.threadgroups[team * extent_.threadgroup + threadgroup] * size;
      const std::uint32_t id =
          first + group * simd_width + (copy * extent_.lane + lane + rotation) % simd_width;
      if (draw.meets) duties[first].meeting_word = (traffic_lines + team) * line_words;
      duties[id].branch = branch;
      texels[id].column = draw.texels[instance] % square_side;
      texels[id].row = draw.texels[instance] / square_side;
      words[id].local_offset = 4 * copy;
      for (unsigned location = 0; location < location_count; ++location)
        words[id].index[location] = (address(instance, location) - locations.base) / 4;
      for (std::size_t i = 0; i < saved.size(); ++i) {
        staged.observed[instance * width + variable + i] =
            address_of(Table::results) + id * sizeof(Entry) + 4UL * (first_saved_word + saved[i]);
      }
    }
    variable += saved.size();
  }
  for (const Location location : probe_.watched) {
    for (std::size_t instance = 0; instance < instances; ++instance)
      staged.observed[instance * width + variable] = address(instance, location);
    ++variable;
  }

  const std::size_t scratch_words = std::size_t{traffic_lines + draw.teams} * line_words;
  staged.launch = {
      .main = program_,
      .threadgroups = {static_cast<std::uint32_t>(draw.threadgroups.size()), 1, 1},
      .threadgroup_size = {size, 1, 1},
      .threadgroup_memory_bytes = 4 * location_count * operands::local_pitch,
      .memory = {region_of(Table::memory, std::vector<std::uint8_t>(locations.size_bytes())),
                 region_of(Table::descriptors,
                           std::vector{texture_descriptor(locations), pbe_descriptor(locations)}),
                 region_of(Table::words, words), region_of(Table::texels, texels),
                 region_of(Table::duties, duties),
                 region_of(Table::results, std::vector<Entry>(threads)),
                 region_of(Table::scratch, std::vector<std::uint32_t>(scratch_words))}};
  for (const agx::Region& region : staged.launch.memory) {
    for (unsigned half = 0; half < 4; ++half)
      staged.launch.uniforms.push_back(static_cast<std::uint16_t>(region.base >> 16 * half));
  }
  return staged;
}

}  // namespace litmus::calibrate
