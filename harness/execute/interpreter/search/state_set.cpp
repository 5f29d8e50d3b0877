#include "harness/execute/interpreter/search/state_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {

using PartSize = std::uint32_t;

std::pair<StateId, bool> StateSet::insert(const State& state) {
  scratch_.clear();
  State::for_each_part(state, [&]<typename T>(const std::vector<T>& part) {
    static_assert(std::has_unique_object_representations_v<T>);
    const PartSize size = part.size();
    scratch_.append(reinterpret_cast<const char*>(&size), sizeof size);
    scratch_.append(reinterpret_cast<const char*>(part.data()), size * sizeof(T));
  });
  const auto [entry, is_new] = ids_.try_emplace(scratch_, size());
  if (!is_new) return {entry->second, false};
  bytes_ += (scratch_.size() + 7) / 8 * 8;  // as it is allocated
  if (size() == max_states || bytes_ > max_state_bytes) {
    throw CutOff(fmt::format("search cut off after {} states (the limits are {} states and {} MB)",
                             size(), max_states, max_state_bytes >> 20));
  }
  packed_.push_back(entry->first.data());
  return {entry->second, true};
}

void StateSet::read(StateId id, State& state) const {
  const char* in = packed_[id];
  State::for_each_part(state, [&]<typename T>(std::vector<T>& part) {
    PartSize size = 0;
    std::memcpy(&size, in, sizeof size);
    part.resize(size);
    std::copy_n(in + sizeof size, size * sizeof(T), reinterpret_cast<char*>(part.data()));
    in += sizeof size + size * sizeof(T);
  });
}

}  // namespace litmus::interpreter
