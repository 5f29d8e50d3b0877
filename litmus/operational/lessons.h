// What the search has found out about a workload. It starts by assuming the best of every location,
// and starts again whenever it learns better. Only a pass that learns nothing gives the answer.
#pragma once

#include <unordered_map>
#include <vector>

#include "litmus/operational/clocks.h"

namespace litmus::operational {

// A byte of an object. All workgroups' copies of a workgroup variable share their lessons.
constexpr std::uint64_t location_at(ObjectId object, std::uint64_t offset) {
  return std::uint64_t{index(object)} << 32 | offset;
}

// Of a location in one dispatch.
struct Traits {
  // An invocation that writes there between two barriers, at the latest by that time.
  struct Writer {
    InvocationId invocation = 0;
    std::uint32_t phase = 0;
    Time time = 0;
  };

  // A write that a read may take although it comes of that read.
  struct Promise {
    InvocationId reader = 0;
    InvocationId writer = 0;
    Time time = 0;
    StepId step = 0;
    std::uint32_t window = 0;
    std::array<Scalar, 3> operands;

    bool operator==(const Promise&) const = default;
  };

  // Unordered accesses to it do not commute, so the search chooses among their orders.
  bool is_contended = false;
  std::uint32_t number = 0;  // among the contended ones
  std::uint8_t bytes = 0;    // of the contended scalar; 0 in all of its cells but the first
  bool is_racy = false;      // its other accesses are then tried as its atomics are
  // It is not only updated, so a write can be read after an update has taken it.
  bool is_loaded_or_stored = false;
  // An access to an older write can do more than go round a spin again.
  bool needs_history = false;
  bool may_race = false;  // not all of its accesses are mutually-ordered atomics
  bool needs_relays = false;
  bool has_entangled_tickets = false;  // so that it is no use to try rotating them
  std::vector<Promise> promises;
  std::vector<Writer> writers;  // in order
};

class Lessons {
 public:
  // A pass that cannot go on with what it had assumed.
  struct Restart {};

  explicit Lessons(const Workload& workload);

  void begin_pass();
  // What has been revisited matters only to a pass that compared states.
  bool is_outdated(bool has_compared_states) const {
    return has_learned_ || (has_compared_states && has_learned_a_revisit_);
  }

  // The size of the object's cells. `fit` throws Restart if the access needs smaller ones.
  std::uint32_t granule(ObjectId object) const { return objects_[index(object)].granule; }
  void fit(ObjectId object, std::uint64_t offset, std::uint32_t bytes);

  // Reads of an object that nothing writes leave no record. `note_write` may throw Restart.
  bool must_record_read(ObjectId object);
  void note_write(ObjectId object);

  // A cell that is accessed once can neither race nor pass a value on.
  bool is_revisited(ObjectId object, std::uint32_t cell) const;
  void note_revisit(ObjectId object, std::uint32_t cell);
  void revisit_everything() { is_everything_revisited_ = true; }

  Traits* find(std::uint32_t dispatch, std::uint64_t location);
  Traits& traits(std::uint32_t dispatch, std::uint64_t location);
  Traits& contend(std::uint32_t dispatch, std::uint64_t location, std::uint32_t bytes);
  std::size_t contended_count(std::uint32_t dispatch) const { return contended_[dispatch]; }
  void learn(bool& trait) { has_learned_ |= !std::exchange(trait, true); }
  void note_promise(Traits& traits, const Traits::Promise& promise);
  bool has_promises() const { return has_promises_; }
  void note_writer(Traits& traits, Traits::Writer writer);

 private:
  struct OfObject {
    std::uint32_t granule = 4;
    bool is_written = false;
    bool has_unrecorded_read = false;
    bool has_traits = false;
    std::vector<bool> is_revisited;
  };

  std::vector<OfObject> objects_;
  std::vector<std::unordered_map<std::uint64_t, Traits>> traits_;  // by dispatch
  std::vector<std::size_t> contended_;
  bool is_everything_revisited_ = false;
  bool has_promises_ = false;
  bool has_learned_ = false;
  bool has_learned_a_revisit_ = false;
};

}  // namespace litmus::operational
