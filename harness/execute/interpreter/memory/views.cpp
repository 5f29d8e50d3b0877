#include "harness/execute/interpreter/memory/views.h"

#include <fmt/core.h>

namespace litmus::interpreter {
namespace {

void join(View& view, View with) { view = joined(view, with); }

}  // namespace

template <typename Visit>
void Views::for_each_column(State& state, unsigned group, Visit visit) const {
  for (std::size_t index = 0; index * column_size_ < state.views.size(); ++index) {
    visit(column(state, group, index));
  }
}

void Views::initialise(State& state, std::size_t columns) const {
  if (columns * column_size_ * sizeof(View) > max_view_bytes) {
    throw CutOff(fmt::format("{} SIMD-groups share {} words, and their views fill more than {} MB",
                             grid_.groups(), columns, max_view_bytes >> 20));
  }
  state.views.assign(columns * column_size_, {});
}

Position Views::floor(const State& state, unsigned group, unsigned column_index,
                      const Access& access) const {
  const auto views = column(state, group, column_index);
  const View view = access.is_image_load() ? views.image : views.own;
  const bool may_be_stale = !access.coherent && !access.writes();
  return may_be_stale ? view.in_threadgroup : std::max(view.in_threadgroup, view.coherent);
}

void Views::learn(State& state, unsigned group, const Access& access, unsigned column_index,
                  View seen) const {
  const auto views = column(state, group, column_index);
  join(views.own, seen);
  if (access.through_image) join(views.image, seen);
}

void Views::make_room(State& state, unsigned column_index, Position inserted) const {
  for (View& view : of_word(state, column_index)) {
    view.in_threadgroup += view.in_threadgroup >= inserted;
    view.coherent += view.coherent >= inserted;
  }
}

void Views::fence(State& state, unsigned group, FenceScope scope) const {
  for_each_column(state, group, [scope](Column<View> views) {
    join(views.threadgroup, views.own);
    if (scope == FenceScope::device) {
      join(views.device, {.coherent = views.threadgroup.coherent});
      join(views.threadgroup, views.device);
    }
    views.own = views.image = views.threadgroup;
  });
}

void Views::pass_execution_barrier(State& state, unsigned group) const {
  for_each_column(state, group, [](Column<View> views) {
    join(views.own, views.threadgroup);
    join(views.image, views.threadgroup);
  });
}

bool Views::informs_threadgroup(const State& state, unsigned group, unsigned column_index,
                                FenceScope scope) const {
  const auto views = column(state, group, column_index);
  return views.own.in_threadgroup > views.threadgroup.in_threadgroup ||
         views.own.coherent > views.threadgroup.coherent ||
         (scope == FenceScope::device && views.device.coherent > views.threadgroup.coherent);
}

bool Views::informs_device(const State& state, unsigned group, unsigned column_index) const {
  const auto views = column(state, group, column_index);
  return std::max(views.own.coherent, views.threadgroup.coherent) > views.device.coherent;
}

}  // namespace litmus::interpreter
