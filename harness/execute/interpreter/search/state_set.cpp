#include "harness/execute/interpreter/search/state_set.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace litmus::interpreter {
namespace {

template <typename T>
std::string_view bytes_of(const std::vector<T>& values) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// About the square root, which balances a changed chunk against the list of them all.
std::size_t chunk_size(std::size_t bytes) {
  return std::max<std::size_t>(128, std::size_t{2} << std::bit_width(bytes) / 2);
}

}  // namespace

std::pair<std::uint32_t, bool> ByteSet::insert(std::string_view bytes) {
  if (2 * members_.size() >= buckets_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(bytes));
  for (std::size_t probe = hash;; ++probe) {
    Bucket& bucket = buckets_[probe & (buckets_.size() - 1)];
    if (bucket.number == vacant) {
      bucket = {hash, static_cast<std::uint32_t>(members_.size())};
      members_.push_back(keep(bytes));
      return {bucket.number, true};
    }
    if (bucket.hash == hash && members_[bucket.number] == bytes) return {bucket.number, false};
  }
}

void ByteSet::grow() {
  std::vector<Bucket> larger(std::max<std::size_t>(64, 2 * buckets_.size()));
  for (const Bucket bucket : buckets_) {
    if (bucket.number == vacant) continue;
    std::size_t probe = bucket.hash;
    while (larger[probe & (larger.size() - 1)].number != vacant) ++probe;
    larger[probe & (larger.size() - 1)] = bucket;
  }
  buckets_ = std::move(larger);
}

std::string_view ByteSet::keep(std::string_view bytes) {
  if (blocks_.empty() || blocks_.back().size() + bytes.size() > blocks_.back().capacity()) {
    const std::size_t size = std::clamp<std::size_t>(block_bytes_, 4096, 1 << 20) + bytes.size();
    blocks_.emplace_back().reserve(size);
    block_bytes_ += size;
  }
  std::vector<char>& block = blocks_.back();
  block.insert(block.end(), bytes.begin(), bytes.end());
  return {block.data() + block.size() - bytes.size(), bytes.size()};
}

std::size_t ByteSet::size_in_bytes() const {
  return block_bytes_ + buckets_.size() * sizeof(Bucket) +
         members_.capacity() * sizeof(std::string_view);
}

std::pair<StateId, bool> StateSet::insert(const State& state) {
  scratch_.clear();
  State::for_each_part(state, [&](const auto& part) {
    const std::string_view bytes = bytes_of(part);
    scratch_.push_back(part.size());
    const std::size_t size = chunk_size(bytes.size());
    for (std::size_t at = 0; at < bytes.size(); at += size)
      scratch_.push_back(chunks_.insert(bytes.substr(at, size)).first);
  });
  return states_.insert(bytes_of(scratch_));
}

void StateSet::read(StateId id, State& state) const {
  const char* in = states_[id].data();
  const auto next = [&in] {
    std::uint32_t number = 0;
    std::memcpy(&number, in, sizeof number);
    in += sizeof number;
    return number;
  };
  State::for_each_part(state, [&]<typename T>(std::vector<T>& part) {
    part.resize(next());
    char* out = reinterpret_cast<char*>(part.data());
    for (const char* end = out + part.size() * sizeof(T); out != end;)
      out = std::ranges::copy(chunks_[next()], out).out;
  });
}

}  // namespace litmus::interpreter
