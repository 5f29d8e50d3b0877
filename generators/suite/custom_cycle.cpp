#include "generators/suite/custom_cycle.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators {
namespace suite {
namespace {

constexpr std::size_t most_reads_in_a_thread = 10;  // TestBuilder's registers for results

void choose(Choice& choice, const Axis& axis, const std::string& word) {
  if (word.empty()) return;
  std::vector<std::string_view> words;
  for (const AxisValue& value : axis.values) {
    if (value.word == word) return axis.set(choice, value.code);
    words.emplace_back(value.word);
  }
  throw BadCycle(fmt::format("`{}` is no value of {}; expected one of {}", word, axis.name,
                             fmt::join(words, ", ")));
}

// The threads are as far apart as the other choices let them be.
Place widest_place(const Choice& choice) {
  if (choice.scope == Scope::subgroup || choice.sync == Sync::subgroup_barrier)
    return Place::same_subgroup;
  const bool needs_workgroup = choice.scope == Scope::workgroup ||
                               uses_control_barrier(choice.sync) ||
                               is_one_of(MemoryKind::workgroup, choice.payload, choice.flag);
  return needs_workgroup ? Place::same_workgroup : Place::cross_workgroup;
}

Choice choice_for(const CycleRequest& request) {
  using enum Sync;
  Choice choice;
  choose(choice, any_scope(), request.scope);
  choose(choice,
         sync_axis({relaxed, atomic, fence, atomic_fence, fence_atomic, rmw, rmw_fence, barrier,
                    subgroup_barrier, fence_barrier}),
         request.sync);
  Axis memory = any_payload();
  memory.name = "memory";
  choose(choice, memory, request.memory);
  choice.flag = choice.payload;
  choose(choice, any_payload(), request.payload);
  choose(choice, any_flag(), request.flag);
  choose(choice, any_availability({Availability::plain, Availability::non_private}),
         request.availability);

  choice.mask =
      static_cast<Mask>(StorageClasses{class_of(choice.payload), class_of(choice.flag)}.bits());
  Axis masks = any_mask();
  masks.values.erase(masks.values.begin());  // Vulkan has no ordering without a class
  choose(choice, masks, request.mask);

  choice.place = widest_place(choice);
  choose(choice,
         place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup,
                     Place::first_apart, Place::last_apart}),
         request.place);
  if (!payload_fits_place(choice) || !flag_fits_place(choice))
    throw BadCycle(fmt::format("threads placed {} share no workgroup memory", request.place));
  if (!sync_fits_place(choice))
    throw BadCycle(
        fmt::format("a {} does not gather threads placed {}", request.sync, request.place));
  return choice;
}

std::string location_name(std::size_t number) {
  constexpr std::string_view letters = "xyzabcde";
  return number < letters.size() ? std::string(1, letters[number]) : fmt::format("x{}", number);
}

// What the edges say of an access or a gap stands, and `sync` orders the others.
class CycleWriter {
 public:
  CycleWriter(const Cycle& cycle, const Choice& choice)
      : cycle_(cycle), choice_(choice), program_(choice) {}

  Test write() && {
    program_.add_threads(choice_.place, cycle_.threads.size());
    for (std::size_t each = 0; each < cycle_.locations(); ++each) {
      locations_.push_back(
          program_.add_location(location_name(each), each == 0 ? choice_.payload : choice_.flag));
    }
    for (std::size_t number = 0; number < cycle_.threads.size(); ++number) {
      write_thread(static_cast<ThreadId>(number), cycle_.threads[number]);
    }
    for (std::size_t each = 0; each < cycle_.locations(); ++each) {
      if (const std::optional<Value> value = cycle_.final_values[each])
        program_.expect(locations_[each].reference, *value);
    }
    return std::move(program_).finish(cycle_.herd_name);
  }

 private:
  static Choice ordering(Choice choice) {
    choice.sync = Sync::atomic;
    return choice;
  }

  // Only a causal cycle has a payload that the flags alone can order.
  bool is_flag(const CycleAccess& access) const {
    const bool has_payload = cycle_.is_causal || choice_.availability != Availability::atomic;
    return access.location != 0 || !has_payload || cycle_.locations() == 1;
  }

  void write_thread(ThreadId thread, const std::vector<CycleAccess>& accesses) {
    const auto reads = std::ranges::count_if(
        accesses, [](const CycleAccess& each) { return !each.writes || each.is_update; });
    if (static_cast<std::size_t>(reads) > most_reads_in_a_thread) {
      throw BadCycle(fmt::format("P{} would have {} reads, and the limit is {}", index(thread),
                                 reads, most_reads_in_a_thread));
    }
    // A payload that is not atomic would race unless the flag before it was seen.
    const bool guards =
        choice_.availability != Availability::atomic && !uses_control_barrier(choice_.sync);
    for (std::size_t at = 0; at < accesses.size(); ++at) {
      const CycleAccess& access = accesses[at];
      const std::optional<ThreadRegister> seen = write_access(thread, access);
      const Value value = access.is_update ? access.value - 1 : access.value;
      if (seen) program_.expect(*seen, value);
      if (at + 1 == accesses.size()) break;
      write_gap(thread, access, accesses[at + 1]);
      if (seen && guards && access.location != 0) program_.guard(*seen, value);
    }
    if (!uses_control_barrier(choice_.sync)) return;
    const std::size_t longest =
        std::ranges::max(cycle_.threads, {}, &std::vector<CycleAccess>::size).size();
    for (std::size_t at = accesses.size(); at < longest; ++at) chosen_.separate(thread);
  }

  void write_gap(ThreadId thread, const CycleAccess& before, const CycleAccess& after) {
    if (after.fence_before) ordered_.fence(thread, *after.fence_before);
    if (separates_accesses(choice_.sync)) chosen_.separate(thread);
    if (after.fence_before) return;
    const bool acquires =
        acquires_by_fence(choice_.sync) && (!before.writes || before.is_update) && is_flag(before);
    const bool releases = releases_by_fence(choice_.sync) && after.writes && is_flag(after);
    if (acquires != releases) {
      ordered_.fence(thread, acquires ? Order::acquire : Order::release);
    } else if (acquires || choice_.sync == Sync::fence) {
      ordered_.fence(thread, Order::acquire_release);
    }
  }

  Order order_for(const CycleAccess& access) const {
    if (access.order) return *access.order;
    if (!is_flag(access)) return Order::relaxed;
    const bool acquires = is_one_of(choice_.sync, Sync::atomic, Sync::fence_atomic) &&
                          (!access.writes || access.is_update);
    const bool releases =
        is_one_of(choice_.sync, Sync::atomic, Sync::atomic_fence) && access.writes;
    if (choice_.sync == Sync::rmw || (acquires && releases)) return Order::acquire_release;
    return acquires ? Order::acquire : releases ? Order::release : Order::relaxed;
  }

  // Returns the register of what the cycle says that it reads.
  std::optional<ThreadRegister> write_access(ThreadId thread, const CycleAccess& access) {
    const MemoryRef ref = locations_[access.location];
    const bool is_payload = access.location == 0 && choice_.availability != Availability::atomic;
    if (is_payload && !access.order && !access.is_update) {
      if (!access.writes) return chosen_.read(thread, {ref});
      chosen_.write(thread, {ref}, access.value);
      return std::nullopt;
    }
    const Order order = order_for(access);
    const Access how =
        order == Order::relaxed ? chosen_.relaxed(thread) : ordered_.ordered(thread, order);
    const bool updates = access.is_update || order == Order::acquire_release;
    if (access.writes && !access.is_update) {
      if (updates)
        program_.update(program_.new_scratch(thread), ref, {.operand = access.value}, how);
      if (!updates) program_.store(thread, ref, access.value, how);
      return std::nullopt;
    }
    const ThreadRegister seen = program_.new_result(thread);
    const Update update =
        access.writes ? Update{.operand = access.value} : Update{Operator::add, 0};
    if (updates) program_.update(seen, ref, update, how);
    if (!updates) program_.load(seen, ref, how);
    return seen;
  }

  const Cycle& cycle_;
  Choice choice_;
  TestBuilder program_;
  Protocol chosen_{program_, choice_};
  Protocol ordered_{program_, ordering(choice_)};  // which has semantics even if `sync` is relaxed
  std::vector<MemoryRef> locations_;
};

}  // namespace
}  // namespace suite

Test test_of_cycle(const CycleRequest& request) {
  const suite::Cycle cycle = suite::cycle_of_edges(suite::parse_edges(request.edges));
  return suite::CycleWriter(cycle, suite::choice_for(request)).write();
}

}  // namespace litmus::generators
