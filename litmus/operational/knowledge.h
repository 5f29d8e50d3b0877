// Happens-before, availability and visibility, as facts that invocations pass to each other. It is
// the same model as litmus/model/, turned round so that the cost of an operation does not grow with
// the execution.
#pragma once

#include <optional>
#include <vector>

#include "litmus/operational/clocks.h"

namespace litmus::operational {

// A scope or its memory domain. A workload has one queue family, so that is as wide as any.
enum class Level : std::uint8_t { invocation, subgroup, workgroup, queue_family };

constexpr Level level_of(Scope scope) {
  return static_cast<Level>(std::min(index(scope), index(Scope::queue_family)) + 1);
}
constexpr Level narrower(Level level) { return static_cast<Level>(index(level) - 1); }

// "Inter-Thread-Happens-Before" is one relation for each storage class, and each carries its own
// facts. A set of carriers has the bits of StorageClasses, and one more for what never leaves.
using Carriers = std::uint8_t;
inline constexpr unsigned own_carrier = storage_class_count;

// What a key of an invocation's clocks says of the invocations in a run, up to its time.
struct Fact {
  enum class Kind : std::uint8_t {
    happened,   // their operations happen-before
    available,  // their writes to `storage` that reach `from` by themselves are available at
                // `level`
    visible,    // those writes have been made visible as far as the instance `subject` of `level`
    read,       // the write that they made then at the location `subject` has been read
  };

  unsigned carrier = 0;
  Kind kind = Kind::happened;
  StorageClass storage{};
  Level from{};
  Level level{};
  std::uint64_t subject = 0;  // of 50 bits
  StorageClass ordered_in{};  // it is about only those writes that are in this class or name it

  std::uint64_t key() const {
    return std::uint64_t{carrier} << 60 | index(kind) << 58 | index(storage) << 56 |
           index(from) << 54 | index(level) << 52 | index(ordered_in) << 50 | subject;
  }
  static Fact of(std::uint64_t key) {
    const auto field = [key](unsigned at) { return static_cast<std::uint8_t>(key >> at & 3); };
    return {static_cast<unsigned>(key >> 60),
            Kind{field(58)},
            StorageClass{field(56)},
            Level{field(54)},
            Level{field(52)},
            key << 14 >> 14,
            StorageClass{field(50)}};
  }
};

template <typename Visit>
void for_each_carrier(Carriers carriers, const Visit& visit) {
  for (; carriers != 0; carriers &= carriers - 1) {
    visit(static_cast<unsigned>(std::countr_zero(carriers)));
  }
}

// Why a message may differ in an execution that the search does not try.
struct Doubt {
  enum class Kind : std::uint8_t { none, commuted_atomics, mixed_scopes };

  Kind kind = Kind::none;
  std::uint64_t location = 0;
  std::uint8_t bytes = 0;

  bool operator==(const Doubt&) const = default;
};

// What releases have sent, for those in one instance of a scope.
struct Parcel {
  Level level{};
  InvocationId instance = 0;  // its first invocation
  Clocks facts;
};
using Message = std::vector<Parcel>;  // in order
void join(Message& message, const Message& more);

struct Knowledge {
  // The facts of the latest release barrier of one scope and set of classes.
  struct Released {
    Level level{};
    StorageClasses classes;
    Clocks facts;

    bool operator==(const Released&) const = default;
  };
  // Facts that wait for an acquire barrier of that scope, which must name one of `through`.
  struct Received {
    Level level{};
    StorageClasses through;
    Doubt doubt;
    Clocks facts;

    bool operator==(const Received&) const = default;
  };

  Time time = 1;
  Carriers unreleased = 0;  // those that have not been told of its latest access
  bool has_told_of_itself = false;
  Clocks facts;
  std::vector<Released> released;
  std::vector<Received> received;

  std::size_t size() const;
};

Digest& operator<<(Digest& digest, const Message& message);
Digest& operator<<(Digest& digest, const Knowledge& knowledge);  // without its time

// Writes of one class that an operation knows to have reached a memory domain.
struct Arrival {
  Fact fact;
  Invocations who;
  Time time = 0;
};

// "Synchronizes-With" and "Availability and Visibility Semantics", for one dispatch. A function
// that acquires returns the doubt of any message from which it learned something.
class Synchronization {
 public:
  struct Party {
    InvocationId id = 0;
    Knowledge* knowledge = nullptr;
    const model::Operation* operation = nullptr;
    std::uint32_t followers = 0;  // the next invocations, which know and do the same

    Invocations who() const { return {id, id + followers}; }
  };

  Synchronization(const Dispatch& dispatch, bool chains);

  Invocations instance(InvocationId member, Level level) const;
  bool has_chains() const { return chains_; }
  bool has_availability_semantics() const { return has_availability_semantics_; }
  Carriers released_carriers() const { return releases_; }
  bool is_used(Level level) const { return (levels_ >> index(level) & 1) != 0; }

  Doubt read(const Party& reader, const Message& message, Doubt doubt) const;
  Message write(const Party& writer) const;
  Doubt fence(const Party& party) const;
  Doubt control_barrier(std::span<const Party> parties) const;

 private:
  void send(Message& message, InvocationId sender, Level level, const Clocks& facts) const;
  void receive(const Party& party, const Message& message, Level widest, StorageClasses through,
               Doubt doubt) const;
  Doubt exchange(std::span<const Party> parties) const;
  Doubt acquire_received(const Party& party) const;
  Clocks release(const Party& party) const;
  void release_at_barrier(const Party& party) const;
  std::vector<Arrival> arrivals_known_to(const Party& party) const;
  void make_available(const Party& party) const;
  void make_visible(const Party& party) const;

  std::uint32_t workgroup_size_;
  std::uint32_t subgroup_size_;
  bool chains_;
  bool has_availability_semantics_ = false;                     // or visibility
  unsigned levels_ = 0;                                         // a bit for each that the code uses
  std::array<Carriers, storage_class_count> write_carriers_{};  // by class
  Carriers releases_ = 0;
  Carriers fence_acquires_ = 0;  // those that some barrier acquires
};

// The carriers in which the operation is ordered: its own class, and those that it names.
Carriers carriers_of(const model::Operation& operation);

}  // namespace litmus::operational
