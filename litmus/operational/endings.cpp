#include "litmus/operational/endings.h"

#include <algorithm>

namespace litmus::operational {
namespace {

constexpr std::uint64_t bytes_in_a_set = 160;

std::uint32_t cells_in(const Store& store) {
  return (store.size() + store.granule() - 1) / store.granule();
}

}  // namespace

std::vector<Scalar> Contents::values(Extent extent) const {
  const std::uint64_t first = extent.offset / granule;
  const std::uint64_t end = (extent.offset + extent.bytes + granule - 1) / granule;
  const unsigned skipped_bits = 8 * (extent.offset % granule);
  std::vector<Scalar> found;
  std::vector<Cell> chosen;
  const auto choose_next = [&](const auto& again) -> void {
    const std::uint64_t cell = first + chosen.size();
    if (cell == end) {
      Scalar whole = assemble(chosen, granule);
      if (chosen.size() * granule != extent.bytes && whole.error != 0) whole.error = any_value;
      whole.bits = whole.bits >> skipped_bits & ~std::uint64_t{0} >> (64 - 8 * extent.bytes);
      return found.push_back(whole);
    }
    const auto go_on_with = [&](const Cell& held) {
      chosen.push_back(held);
      again(again);
      chosen.pop_back();
    };
    go_on_with(cell < cells.size() ? cells[cell] : Cell{});
    if (const auto more = others.find(cell); more != others.end()) {
      std::ranges::for_each(more->second, go_on_with);
    }
  };
  choose_next(choose_next);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<Contents::Extent> Contents::written() const {
  std::vector<Extent> extents;
  for (std::uint32_t cell = 0; cell < cells.size();) {
    std::uint32_t bytes = 0;
    const auto consider = [&](const Cell& held) {
      if (held.width != 0) bytes = std::max(bytes, held.part == 0 ? held.width : granule);
    };
    consider(cells[cell]);
    if (const auto more = others.find(cell); more != others.end()) {
      std::ranges::for_each(more->second, consider);
    }
    if (bytes != 0)
      extents.push_back({std::uint64_t{cell} * granule, static_cast<std::uint8_t>(bytes)});
    cell += std::max(1U, bytes / granule);
  }
  return extents;
}

void Endings::add(std::uint32_t dispatch, const std::vector<Store>& memory, Budget& budget) {
  if (dispatch == first_.size()) {
    first_.push_back(memory);
    contents_.emplace_back(memory.size());
  }
  for (std::size_t object = 0; object < memory.size(); ++object) {
    const Store& store = memory[object];
    const Store& first = first_[dispatch][object];
    Contents& contents = contents_[dispatch][object];
    contents.granule = store.granule();
    contents.byte_count = std::max(contents.byte_count, store.size());
    if (const std::uint32_t count = cells_in(store); count > contents.cells.size()) {
      const std::uint64_t added = count - contents.cells.size();
      Budget::hold(bytes_ += added * sizeof(Contents::Cell));
      budget.spend(2 * added);
      contents.cells.reserve(count);
      while (contents.cells.size() < count)
        contents.cells.push_back(first.held(contents.cells.size()));
    }
    budget.spend(store.book_count());
    store.for_each_unshared(first, [&](std::uint32_t cell) {
      budget.spend(3);
      if (cell >= contents.cells.size() || store.held(cell) == contents.cells[cell]) return;
      budget.spend(8);
      if (contents.others[cell].insert(store.held(cell)).second) bytes_ += bytes_in_a_set;
    });
  }
}

void Endings::add_last_write(std::uint32_t dispatch, ObjectId object, std::uint32_t cell,
                             const Contents::Cell& held) {
  if (last_writes_[{dispatch, object}][cell].insert(held).second) bytes_ += bytes_in_a_set;
}

std::vector<std::vector<Contents>> Endings::take() {
  for (const auto& [where, cells] : last_writes_) {
    for (std::size_t dispatch = where.first; dispatch < contents_.size(); ++dispatch) {
      Contents& contents = contents_[dispatch][index(where.second)];
      for (const auto& [cell, values] : cells) {
        for (const Contents::Cell& held : values) {
          if (cell < contents.cells.size() && held != contents.cells[cell])
            contents.others[cell].insert(held);
        }
      }
    }
  }
  return std::move(contents_);
}

}  // namespace litmus::operational
