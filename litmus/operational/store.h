// One object's memory in one state: its values, and who has accessed them.
#pragma once

#include <array>

#include "litmus/operational/lessons.h"
#include "litmus/operational/location_order.h"
#include "litmus/operational/shared.h"

namespace litmus::operational {

// The key under which a cell's clocks record the latest accesses of one step.
struct Record {
  StepId step = 0;
  std::uint32_t window = 0;
  bool writes = false;

  std::uint64_t key() const { return std::uint64_t{step} << 32 | window << 1 | (writes ? 1 : 0); }
  static Record of(std::uint64_t key) {
    return {static_cast<StepId>(key >> 32), static_cast<std::uint32_t>(key) >> 1, (key & 1) != 0};
  }
};

struct Write {
  Scalar value;
  Accesses access;        // with no operation, everyone knows of it
  bool is_taken = false;  // by an update, so that nothing can come straight after it
  Message message;        // of every release sequence that it is in
  Doubt doubt;
  Clocks causes;                         // the reads that led to it
  std::optional<std::uint32_t> promise;  // if it was read before it was made
  bool is_outstanding = false;           // it has still not been made

  // What a fact that it has been read calls it.
  Accesses name() const {
    if (!promise) return access;
    const auto id = static_cast<InvocationId>(limits::invocations + *promise);
    return {nullptr, 0, {id, id}, 1};
  }
};

inline bool knows_of(const Write& write, const LocationOrder& order, std::uint64_t location) {
  return write.access.operation == nullptr ||
         (!write.is_outstanding && order.follows(write.access)) ||
         order.follows_a_read_of(write.name(), location);
}

// What the first cell of a scalar has beside its value, once atomics need it.
struct History {
  struct Overwritten {
    Scalar value;
    bool is_taken = false;

    auto operator<=>(const Overwritten&) const = default;
  };

  std::vector<Write> writes;  // in coherence order; unless the location needs more, only the last
  std::vector<Overwritten> overwritten;  // the rest, in order of value
  std::vector<Relay> relays;

  std::size_t bytes() const;
};

struct Cell {
  Contents::Cell held;
  bool is_touched = false;
  Clocks records;
  Shared<History> history;
};

// Scalar::unwritten of memory that nothing has initialised, until a step reads it.
inline constexpr std::uint32_t fresh_memory = std::numeric_limits<std::uint32_t>::max();

// The scalar that lies in these cells.
Scalar assemble(std::span<const Contents::Cell> cells, std::uint32_t granule);

class Store {
 public:
  static constexpr std::uint32_t cells_a_page = 16;
  using Page = std::array<Cell, cells_a_page>;

  Store() = default;
  Store(ObjectId id, const Object& object, std::uint32_t granule)
      : id_(id), object_(&object), granule_(granule), size_(object.bytes.size()) {}

  std::uint32_t granule() const { return granule_; }
  std::uint64_t size() const { return size_; }
  void grow_to(std::uint64_t size) { size_ = std::max(size_, size); }

  const Cell* find(std::uint32_t cell) const;  // null if it is as it started
  Contents::Cell held(std::uint32_t cell) const;
  Scalar value(Contents::Extent extent) const;
  // Adds what it allocates to `bytes`.
  Cell& edit(std::uint32_t cell, std::int64_t& bytes);

  // A later dispatch is ordered after every access.
  void forget_accesses(std::int64_t& bytes);

  // Calls `visit` with each cell that may differ between the two.
  template <typename Visit>
  void for_each_unshared(const Store& other, const Visit& visit) const {
    for (std::uint32_t i = 0; i < std::max(books_.size(), other.books_.size()); ++i) {
      if (i < books_.size() && i < other.books_.size() && books_[i] == other.books_[i]) continue;
      for (std::uint32_t page = i * pages_a_book; page < (i + 1) * pages_a_book; ++page) {
        const std::uint32_t first = page * cells_a_page;
        if (find(first) == other.find(first)) continue;
        for (std::uint32_t cell = first; cell < first + cells_a_page; ++cell) visit(cell);
      }
    }
  }

  // Leaves out what a cell holds if nothing will look at it again. Adds its cost to `work`.
  Digest digest(const Lessons& lessons, std::uint64_t& work) const;
  std::size_t book_count() const { return books_.size(); }

 private:
  static constexpr std::uint32_t pages_a_book = 32;
  using Book = std::array<Shared<Page>, pages_a_book>;

  Contents::Cell initial(std::uint32_t cell) const;

  ObjectId id_{};
  const Object* object_ = nullptr;
  std::uint32_t granule_ = 4;
  std::uint64_t size_ = 0;
  std::vector<Shared<Book>> books_;
};

}  // namespace litmus::operational
