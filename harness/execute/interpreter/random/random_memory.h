// The rules of memory/memory_system.h, with one choice drawn wherever the search tries them all.
//
// Weak outcomes are made common. Stores happen as early as they can and loads as late, and half of
// all accesses take any write that the rules leave them in place of the newest.
#pragma once

#include <deque>
#include <random>
#include <unordered_map>

#include "harness/execute/interpreter/lanes/environment.h"
#include "harness/execute/interpreter/random/knowledge.h"

namespace litmus::interpreter {

class RandomMemory {
 public:
  RandomMemory(const Environment& environment, std::mt19937_64& random, std::optional<Rule> broken);

  // The accesses of one instruction.
  void issue(unsigned group, std::span<const GroupEvent> accesses);
  void wait(unsigned group, unsigned slot);
  void fence(unsigned group, FenceScope scope);
  void pass_execution_barrier(unsigned group) { knowledge_.pass_execution_barrier(group); }
  std::vector<std::uint32_t> take_values(unsigned group, LoadId load_id);
  void perform_all(unsigned group);
  void stop(unsigned group);

  // Writes the last value of each word of device memory that was written.
  void write_back(std::span<agx::Region> memory) const;

 private:
  using History = std::vector<KnownWrite*>;

  struct Pending {
    Access access;
    History* history = nullptr;
    KnownWrite* write = nullptr;  // the oldest that it may read or follow; then its own
    LoadId load_id = LoadId::none;
    std::uint8_t slot = 0;
    bool performed = false;
    bool waited = false;
    std::uint32_t value = 0;
  };

  History& history_of(unsigned group, const Access& access);
  KnownWrite* floor(const History& history, unsigned group, const Access& access) const;
  void bind(const Pending& earlier, Pending& later) const;
  KnownWrite& choose(unsigned group, const Pending& pending);
  void perform(unsigned group, std::size_t index);
  template <typename Predicate>
  void perform_if(unsigned group, Predicate is_needed);
  void retire(unsigned group);

  const Environment& environment_;
  std::mt19937_64& random_;
  std::optional<Rule> broken_;
  Knowledge knowledge_;
  std::deque<KnownWrite> writes_;
  std::unordered_map<agx::Address, History> histories_;
  std::vector<std::vector<Pending>> in_flight_;  // by group, in the order of issue
};

}  // namespace litmus::interpreter
