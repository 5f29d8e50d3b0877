#include "harness/execute/interpreter/memory/views.h"

#include <algorithm>
#include <type_traits>

namespace litmus::interpreter {
namespace {

void join(View& view, View with) {
  view = {std::max(view.in_threadgroup, with.in_threadgroup),
          std::max(view.coherent, with.coherent)};
}

bool includes(View view, View other) {
  return view.in_threadgroup >= other.in_threadgroup && view.coherent >= other.coherent;
}

}  // namespace

// A column holds two views for each group, then one for each threadgroup, then the device's.
template <typename S>
auto Views::column(S& state, unsigned group, std::size_t first) const {
  auto* views = &state.views[first];
  return Column<std::remove_pointer_t<decltype(views)>>{
      views[2 * group], views[2 * group + 1],
      views[2 * grid_.groups() + grid_.threadgroup_of(group)], views[column_size_ - 1]};
}

template <typename S, typename Visit>
void Views::for_each_column(S& state, unsigned group, Visit visit) const {
  for (std::size_t first = 0; first < state.views.size(); first += column_size_) {
    visit(column(state, group, first));
  }
}

void Views::initialise(State& state, std::size_t columns) const {
  state.views.assign(columns * column_size_, {});
}

Position Views::floor(const State& state, unsigned group, unsigned column_index,
                      const Access& access) const {
  const auto views = column(state, group, column_index * column_size_);
  const View view = access.is_image_load() ? views.image : views.own;
  const bool may_be_stale = !access.coherent && !access.writes();
  return may_be_stale ? view.in_threadgroup : std::max(view.in_threadgroup, view.coherent);
}

void Views::learn(State& state, unsigned group, const Access& access, const Write& write,
                  Position position) const {
  const auto views = column(state, group, write.column * column_size_);
  const View seen{position, write.coherent ? position : Position{0}};
  join(views.own, seen);
  if (access.through_image) join(views.image, seen);
}

void Views::make_room(State& state, unsigned column_index, Position inserted) const {
  for (View& view : std::span(state.views).subspan(column_index * column_size_, column_size_)) {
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

bool Views::informs_threadgroup(const State& state, unsigned group, FenceScope scope) const {
  bool informs = false;
  for_each_column(state, group, [&](Column<const View> views) {
    informs |= views.own.in_threadgroup > views.threadgroup.in_threadgroup ||
               views.own.coherent > views.threadgroup.coherent ||
               (scope == FenceScope::device && views.device.coherent > views.threadgroup.coherent);
  });
  return informs;
}

bool Views::informs_device(const State& state, unsigned group) const {
  bool informs = false;
  for_each_column(state, group, [&](Column<const View> views) {
    informs |= std::max(views.own.coherent, views.threadgroup.coherent) > views.device.coherent;
  });
  return informs;
}

void Views::forget_useless(State& state, const Word& word, GroupSet running) const {
  const std::size_t first = word.column * column_size_;
  const GroupSet users = (word.readers | word.writers) & running;
  if (users == 0) {
    std::fill_n(&state.views[first], column_size_, View{});
    return;
  }
  for (unsigned group = 0; group < grid_.groups(); ++group) {
    const Column<View> views = column(state, group, first);
    const GroupSet siblings = grid_.siblings(group) & running;
    const bool uses = (users & only(group)) != 0;
    if (!uses || !word.used_as_image) views.image = {};
    // A group that only passes the word on need not hold what its threadgroup holds already.
    if ((running & only(group)) == 0 || (!uses && includes(views.threadgroup, views.own)))
      views.own = {};
    if (siblings == 0 || (siblings == only(group) && includes(views.own, views.threadgroup)) ||
        ((siblings & users) == 0 && views.threadgroup.coherent <= views.device.coherent)) {
      views.threadgroup = {};
    }
  }
}

}  // namespace litmus::interpreter
