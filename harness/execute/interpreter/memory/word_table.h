// Every word that the search has seen accessed, and by which SIMD-groups.
//
// The search treats a word as one group's own until it learns otherwise, and then starts again.
// That loses nothing: the first access that breaks an assumption comes after steps that broke none,
// so the search reaches it.
#pragma once

#include <unordered_map>
#include <vector>

#include "harness/execute/interpreter/explore.h"
#include "harness/execute/interpreter/group_event.h"
#include "harness/execute/interpreter/lanes/environment.h"

namespace litmus::interpreter {

struct Word {
  std::uint32_t initial = 0;
  bool in_threadgroup_memory = false;
  GroupSet readers = 0;
  GroupSet writers = 0;
  bool used_as_image = false;

  // These two stay as they are until the search starts again.
  bool shared = false;
  std::uint16_t column = 0;  // numbers the shared words of device memory

  bool has_history() const { return shared && !in_threadgroup_memory; }
  bool operator==(const Word&) const = default;
};

class WordTable {
 public:
  WordTable(const Environment& environment, Reductions reductions)
      : environment_(environment), reductions_(reductions) {}

  const Word& operator[](WordId id) const { return words_[static_cast<std::size_t>(id)]; }

  WordId device_word(agx::Address address);
  WordId record(unsigned group, const Access& access);

  // Whether something recorded since the last `classify` breaks an assumption.
  bool outdated() const { return outdated_; }
  void classify();

  // The shared words of device memory, by column.
  const std::vector<WordId>& columns() const { return columns_; }

 private:
  bool is_contended(const Word& word) const;

  const Environment& environment_;
  Reductions reductions_;
  std::vector<Word> words_;
  std::unordered_map<agx::Address, WordId> device_ids_;
  std::unordered_map<agx::Address, WordId> threadgroup_ids_;
  std::vector<WordId> columns_;
  bool outdated_ = false;
};

}  // namespace litmus::interpreter
