#include "harness/execute/interpreter/search/state_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {
namespace {

using PartSize = std::uint32_t;

std::uint32_t hash_of(std::span<const std::uint64_t> chunks) {
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  for (const std::uint64_t chunk : chunks) hash = (std::rotl(hash, 26) ^ chunk) * odd_multiplier;
  return hash >> 32;
}

}  // namespace

void StateSet::pack(const State& state) {
  std::size_t bytes = 0;
  State::for_each_part(state, [&]<typename T>(const std::vector<T>& part) {
    static_assert(std::has_unique_object_representations_v<T>);
    bytes += sizeof(PartSize) + std::span(part).size_bytes();
  });
  scratch_.resize((bytes + sizeof(Chunk) - 1) / sizeof(Chunk));
  scratch_.back() = 0;
  std::byte* out = std::as_writable_bytes(std::span(scratch_)).data();
  State::for_each_part(state, [&](const auto& part) {
    const PartSize size = part.size();
    std::memcpy(out, &size, sizeof size);
    const auto content = std::as_bytes(std::span(part));
    out = std::copy(content.begin(), content.end(), out + sizeof size);
  });
}

void StateSet::read(StateId id, State& state) const {
  const std::byte* in = std::as_bytes(packed(id)).data();
  State::for_each_part(state, [&](auto& part) {
    PartSize size = 0;
    std::memcpy(&size, in, sizeof size);
    part.resize(size);
    const auto content = std::as_writable_bytes(std::span(part));
    std::copy_n(in + sizeof size, content.size(), content.begin());
    in += sizeof size + content.size();
  });
}

std::span<const StateSet::Chunk> StateSet::packed(StateId id) const {
  return std::span(chunks_).subspan(starts_[id], starts_[id + 1] - starts_[id]);
}

StateSet::Found StateSet::insert(const State& state) {
  if (2 * size() >= slots_.size()) grow();
  pack(state);
  const std::uint32_t hash = hash_of(scratch_);
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; slots_[slot].id != no_state; slot = (slot + 1) & mask) {
    if (slots_[slot].hash != hash) continue;
    const std::span<const Chunk> known = packed(slots_[slot].id);
    if (std::equal(known.begin(), known.end(), scratch_.begin(), scratch_.end())) {
      return {slots_[slot].id, false};
    }
  }
  if (size() == max_states ||
      (chunks_.size() + scratch_.size()) * sizeof(Chunk) > max_state_bytes) {
    throw Undecided(
        fmt::format("search cut off after {} states (the limits are {} states and {} MB)", size(),
                    max_states, max_state_bytes >> 20));
  }
  slots_[slot] = {hash, static_cast<StateId>(size())};
  chunks_.insert(chunks_.end(), scratch_.begin(), scratch_.end());
  starts_.push_back(chunks_.size());
  return {slots_[slot].id, true};
}

void StateSet::grow() {
  constexpr std::size_t first_slots = 64;
  constexpr std::size_t first_chunks = 1024;
  chunks_.reserve(first_chunks);
  std::vector<Slot> larger(std::max(first_slots, 2 * slots_.size()));
  const std::size_t mask = larger.size() - 1;
  for (const Slot& old : slots_) {
    if (old.id == no_state) continue;
    std::size_t slot = old.hash & mask;
    while (larger[slot].id != no_state) slot = (slot + 1) & mask;
    larger[slot] = old;
  }
  slots_ = std::move(larger);
}

void StateSet::clear() {
  chunks_.clear();
  starts_.resize(1);
  std::fill(slots_.begin(), slots_.end(), Slot{});
}

}  // namespace litmus::interpreter
