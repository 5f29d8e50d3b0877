// Where the test's locations and results live, for one instance of the test or for many.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "generators/shader/lowering/program.h"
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
         Program& program);

  // Workgroup memory is scarce, so it is counted at a stride of one.
  static Footprint footprint(const Test& test, std::uint32_t stride);

  // Works out an instance's addresses. It must come before every use of a place.
  ast::Block locate(const ast::Expression& instance, const ast::Expression& within_workgroup);

  ast::Place place(ReferenceId reference, ast::Use use);
  // Only for an observed register, or an observed location in workgroup memory.
  ast::Place result(const Variable& variable) const;

  std::span<const Variable> observed() const { return observed_; }
  const Usage& usage(LocationId location) const { return usages_[index(location)]; }

  // Where each observed variable ends.
  std::vector<Column> columns() const;

 private:
  // Locations at fixed distances from each other. Each instance has its own copy.
  struct Cluster {
    StorageClass storage = StorageClass::buffer;
    std::uint32_t pitch = 0;
    ast::Expression base;  // the first element of the instance, from that of instance 0
  };
  struct Cell {
    std::size_t cluster = 0;
    std::uint32_t word = 0;  // of instance 0, within its storage class
  };
  struct Region {
    std::uint32_t words = 0;
    MemoryId memory{};
    std::uint32_t image_width = 0;
    std::map<std::size_t, std::uint32_t> bindings;  // by which of a location's references
  };

  void arrange(StorageClass storage);
  void allocate(StorageClass storage);
  bool has_vectors(StorageClass storage) const;
  bool needs_result(const Variable& variable) const;
  ast::ViewId view(ReferenceId reference, ast::Use use);

  const Test& test_;
  std::span<const Variable> observed_;
  Spread spread_;
  Program& program_;
  std::vector<Usage> usages_;
  std::vector<Cluster> clusters_;
  std::vector<Cell> cells_;  // by LocationId
  std::array<Region, storage_class_count> regions_;
  std::map<std::tuple<ast::Space, std::size_t, ast::Use>, ast::ViewId> views_;

  std::vector<Variable> results_;
  MemoryId result_memory_{};
  ast::ViewId result_view_{};
  ast::Expression result_row_;
};

}  // namespace litmus::generators
