#include "harness/interpreter/memory/views.h"

#include <algorithm>

namespace litmus::interpreter {
namespace {

void raise(Position& view, Position to) { view = std::max(view, to); }

}  // namespace

Views::Views(const Grid& grid)
    : grid_(grid), column_size_(2 * (grid.groups() + grid.threadgroups()) + 1) {
  rows_.reserve(grid.groups());
  for (unsigned group = 0; group < grid.groups(); ++group) {
    const unsigned threadgroup = 2 * (grid.groups() + grid.threadgroup_of(group));
    rows_.push_back({2 * group, 2 * group + 1, threadgroup, threadgroup + 1, column_size_ - 1});
  }
}

template <typename S, typename Visit>
void Views::for_each_column(S& state, Visit visit) const {
  const std::span views(state.views);
  for (std::size_t first = 0; first < views.size(); first += column_size_) visit(&views[first]);
}

void Views::initialise(State& state, std::size_t columns) const {
  state.views.assign(columns * column_size_, 0);
}

Position Views::floor(const State& state, unsigned group, unsigned column,
                      const Access& access) const {
  const Position* view = &state.views[column * column_size_];
  const Rows& rows = rows_[group];
  const bool may_be_stale = !access.coherent && !access.writes();
  return may_be_stale ? view[rows.near] : std::max(view[rows.near], view[rows.far]);
}

void Views::learn(State& state, unsigned group, const Write& write, Position position) const {
  Position* view = &state.views[write.column * column_size_];
  raise(view[rows_[group].near], position);
  if (write.coherent) raise(view[rows_[group].far], position);
}

void Views::make_room(State& state, unsigned column, Position inserted) const {
  for (Position& view : std::span(state.views).subspan(column * column_size_, column_size_)) {
    view += view >= inserted;
  }
}

void Views::fence(State& state, unsigned group, FenceScope scope) const {
  const Rows rows = rows_[group];
  for_each_column(state, [&](Position* view) {
    raise(view[rows.threadgroup_near], view[rows.near]);
    raise(view[rows.threadgroup_far], view[rows.far]);
    if (scope == FenceScope::device) {
      raise(view[rows.device], view[rows.threadgroup_far]);
      view[rows.threadgroup_far] = view[rows.device];
    }
    view[rows.near] = view[rows.threadgroup_near];
    view[rows.far] = view[rows.threadgroup_far];
  });
}

void Views::rendezvous(State& state, unsigned group) const {
  for (const unsigned sibling : Members(grid_.siblings(group))) {
    const Rows rows = rows_[sibling];
    for_each_column(state, [&](Position* view) {
      raise(view[rows.near], view[rows.threadgroup_near]);
      raise(view[rows.far], view[rows.threadgroup_far]);
    });
  }
}

bool Views::informs_threadgroup(const State& state, unsigned group, FenceScope scope) const {
  const Rows rows = rows_[group];
  bool informs = false;
  for_each_column(state, [&](const Position* view) {
    informs |= view[rows.near] > view[rows.threadgroup_near] ||
               view[rows.far] > view[rows.threadgroup_far] ||
               (scope == FenceScope::device && view[rows.device] > view[rows.threadgroup_far]);
  });
  return informs;
}

bool Views::informs_device(const State& state, unsigned group) const {
  const Rows rows = rows_[group];
  bool informs = false;
  for_each_column(state, [&](const Position* view) {
    informs |= std::max(view[rows.far], view[rows.threadgroup_far]) > view[rows.device];
  });
  return informs;
}

void Views::forget_group(State& state, unsigned group) const {
  const Rows rows = rows_[group];
  for_each_column(state, [&](Position* view) { view[rows.near] = view[rows.far] = 0; });
}

void Views::forget_threadgroup(State& state, unsigned group) const {
  const Rows rows = rows_[group];
  for_each_column(
      state, [&](Position* view) { view[rows.threadgroup_near] = view[rows.threadgroup_far] = 0; });
}

}  // namespace litmus::interpreter
