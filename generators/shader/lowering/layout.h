// Where the test's locations and results live, for one instance of the test or for many.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "generators/shader/legend.h"
#include "generators/shader/lowering/dispatch_builder.h"
#include "generators/shader/runnable/usage.h"

namespace litmus::generators {

// A result that no thread wrote keeps this value, and so is an outcome that nothing allows.
inline constexpr std::uint32_t unwritten = 0xBAD0BAD0;

struct Spread {
  std::uint32_t instances = 1;
  std::uint32_t instances_per_workgroup = 1;
  std::uint32_t stride = 16;  // words between unrelated locations in a buffer or an image
  std::uint32_t workgroup_stride = 16;
};

// The memory that each instance needs.
struct Footprint {
  std::uint32_t workgroup_words = 0;
  std::uint32_t other_words = 0;
};

class Layout {
 public:
  Layout(const Test& test, std::span<const Variable> observed, const Spread& spread,
         DispatchBuilder& builder);

  // Workgroup memory is scarce, so it is counted at a stride of one.
  static Footprint footprint(const Test& test, std::uint32_t stride);

  // Works out an instance's addresses. It must come before every use of a place.
  ast::Block locate(const ast::Expression& instance, const ast::Expression& within_workgroup);

  ast::Place place(ReferenceId reference);
  // Only for an observed register, or an observed location in workgroup memory.
  ast::Place result(const Variable& variable) const;

  std::span<const Variable> observed() const { return observed_; }
  const Usage& usage(LocationId location) const { return usages_[index(location)]; }

  // Where each observed variable ends.
  std::vector<Column> columns() const;
  // Of instance 0.
  std::vector<NamedWord> legend() const;

 private:
  // The locations of one storage class that one memory holds. `readonly` and `writeonly` are
  // promises about a whole memory, through any declaration, so each has a region to itself.
  struct Region {
    StorageClass storage = StorageClass::buffer;
    ast::Use use = ast::Use::read_write;
    ValueType type = ValueType::u32;  // but a buffer of words holds every type that names its word
    bool host_visible = false;
    std::vector<std::size_t> locations;
    std::uint32_t words = 0;
    MemoryId memory{};
    std::uint32_t image_width = 0;
    std::map<std::tuple<ast::Space, ValueType, std::size_t>, ast::ViewId> views;  // last, the alias
  };
  // Locations at fixed distances from each other. Each instance has its own copy.
  struct Cluster {
    std::size_t region = 0;
    std::uint32_t pitch = 0;
    ast::Expression base;  // the first word or vector of the instance, from that of instance 0
  };
  struct Address {
    std::size_t cluster = 0;
    std::uint32_t word = 0;  // of instance 0, within its region
  };

  Region& region_for(const Location& location, const Usage& usage);
  void arrange(std::size_t region);
  void allocate(Region& region);
  bool has_vectors(const Region& region) const;
  bool needs_result(const Variable& variable) const;
  ast::ViewId view(ReferenceId reference, Region& region);

  const Test& test_;
  std::span<const Variable> observed_;
  Spread spread_;
  DispatchBuilder& builder_;
  std::vector<Usage> usages_;
  std::vector<Cluster> clusters_;
  std::vector<Address> addresses_;  // by LocationId
  std::vector<Region> regions_;

  std::vector<Variable> results_;
  MemoryId result_memory_{};
  ast::ViewId result_view_{};
  ast::Expression result_row_;
};

}  // namespace litmus::generators
