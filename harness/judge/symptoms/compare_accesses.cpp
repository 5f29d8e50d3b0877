#include <fmt/core.h>

#include <algorithm>

#include "harness/judge/symptoms/compare.h"

namespace litmus::symptoms {
namespace {

std::string_view noun_of(Opcode access) {
  return access == Opcode::load ? "load" : access == Opcode::store ? "store" : "read-modify-write";
}

// The widest scope at which a later operation makes the write available, or an earlier one makes
// the read visible.
template <typename T>
std::optional<Scope> served_at(std::span<const T> all, std::size_t at) {
  const model::Operation& access = all[at].operation;
  std::optional<Scope> widest;
  for (const T& each : access.writes() ? all.subspan(at + 1) : all.first(at)) {
    const Semantics& semantics = each.operation.semantics;
    if ((access.writes() ? semantics.make_available : semantics.make_visible) &&
        semantics.classes.contains(access.storage)) {
      widest = std::max(widest, std::optional(each.operation.scope));
    }
  }
  return widest;
}

class AccessComparer {
 public:
  AccessComparer(const Aligned& thread, const Matters& matters)
      : thread_(thread),
        intents_(thread.source.intents),
        actions_(thread.code.actions),
        matters_(matters) {}

  std::vector<Symptom> run() && {
    for (std::size_t at = 0; at < intents_.size(); ++at) {
      if (intents_[at].location.empty() || !intents_[at].word) continue;
      if (thread_.became[at] == nullptr) {
        compare_missing(at);
      } else {
        compare_operation(at);
        compare_sharing(at);
      }
    }
    return std::move(found_);
  }

 private:
  void add(Change change, std::size_t at, std::string_view what) {
    found_.push_back({change, fmt::format("{} {}", thread_.name_of(at), what)});
  }

  void add_lost_loop(std::size_t at) {
    if (thread_.code.hangs)
      return add(Change::loop, at,
                 thread_.became[at] != nullptr ? "is outside its loop" : "is gone");
    if (std::ranges::any_of(actions_, [](auto& each) { return each.is_in_loop && each.word; }) &&
        thread_.became[at] != nullptr) {
      return add(Change::loop, at, "is outside its loop");
    }
    found_.push_back({Change::loop, thread_.source.name + "'s loop is gone"});
  }

  // The nearest access to the same word that is still there, and no acquire away if it is earlier.
  const Action* neighbour(std::size_t at, int direction) const {
    const std::optional<Word> word = intents_[at].word;
    for (at += direction; at < intents_.size(); at += direction) {
      if (thread_.became[at] != nullptr && intents_[at].word == word) return thread_.became[at];
      if (direction < 0 && intents_[at].operation.semantics.acquires()) break;
    }
    return nullptr;
  }

  void compare_missing(std::size_t at) {
    const Intent& intent = intents_[at];
    const auto may_be_it = [&](const Action& each) {
      return !each.word && each.operation.opcode == intent.operation.opcode &&
             each.operation.storage == StorageClass::workgroup &&
             intent.operation.storage == StorageClass::workgroup;
    };
    const bool is_load = !intent.operation.writes();
    if (!matters_ || intent.is_constant || std::ranges::any_of(actions_, may_be_it) ||
        (intent.is_guarded &&
         (is_load ? thread_.code.may_lack_loads : thread_.code.may_lack_stores))) {
      return;
    }
    if (intent.is_awaited) return add_lost_loop(at);
    if (is_load) {
      // Another access may stand in for it: an earlier one for its value, a later for its
      // visibility.
      const Action* other = neighbour(at, intent.is_used ? -1 : 1);
      if (other != nullptr && (intent.is_used || other->is_coherent_at(intent.reach))) return;
    }
    if (!matters_(intent, std::nullopt)) return;
    const char* which = is_load && !intent.is_used ? ", whose value is unused,"
                        : intent.is_before_demote && intent.operation.opcode == Opcode::store
                            ? " before a demote"
                            : "";
    found_.push_back(
        {Change::access_gone, fmt::format("{}{} is gone", thread_.name_of(at), which)});
  }

  void compare_operation(std::size_t at) {
    const Intent& intent = intents_[at];
    const Action& action = *thread_.became[at];
    const Opcode opcode = action.operation.opcode;
    const bool has_same_effect = !intent.effect || !action.effect || intent.effect == action.effect;
    if (action.operation.writes() && (action.is_by_helper || intent.is_by_helper)) {
      add(Change::helper_writes, at, "takes effect in a helper invocation");
    } else if (intent.operation.opcode == Opcode::read_modify_write &&
               opcode != Opcode::read_modify_write) {
      if (matters_ && matters_(intent, opcode))
        add(Change::other_operation, at, fmt::format("has become a {}", noun_of(opcode)));
    } else if (matters_ && !has_same_effect) {
      add(Change::other_value, at, "leaves another value");
    }
    if (intent.is_awaited && !action.is_in_loop) add_lost_loop(at);
  }

  void compare_sharing(std::size_t at) {
    const Intent& intent = intents_[at];
    const Action& action = *thread_.became[at];
    const Sharing was = intent.operation.sharing;
    const Sharing is = action.operation.sharing;
    const std::optional<Scope> served = is == Sharing::private_access
                                            ? std::nullopt
                                            : served_at(actions_, &action - actions_.data());
    const auto reaches = [&](Scope asked) {
      const Scope needed = std::min(asked, intent.reach);
      return action.is_coherent_at(needed) || served >= needed;
    };
    if (was >= Sharing::coherent && !reaches(intent.operation.domain)) {
      // Images have operands and instructions of their own for it, and so faults of their own.
      const bool is_image = intent.operation.storage == StorageClass::image;
      found_.push_back(
          {Change::not_coherent, fmt::format("{}'s {} is not coherent", thread_.source.name,
                                             thread_.noun_for(at, is_image))});
    } else if (was == Sharing::atomic && is != Sharing::atomic) {
      add(Change::not_atomic, at, "is not atomic");
    } else if (was != Sharing::private_access && is == Sharing::private_access) {
      add(Change::made_private, at, "is private, so no barrier orders it");
    } else if (const auto asked = served_at(intents_, at);
               was != Sharing::private_access && asked && !reaches(*asked)) {
      add(Change::not_made_coherent, at,
          intent.operation.writes() ? "is not coherent, so it is never made available"
                                    : "is not coherent, so it is never made visible");
    }
  }

  const Aligned& thread_;
  std::span<const Intent> intents_;
  std::span<const Action> actions_;
  const Matters& matters_;
  std::vector<Symptom> found_;
};

}  // namespace

std::string Aligned::noun_for(std::size_t intent, bool says_image) const {
  const Intent& access = source.intents[intent];
  const Opcode opcode = access.operation.opcode;
  const bool says_atomic =
      access.operation.sharing == Sharing::atomic && opcode != Opcode::read_modify_write;
  return fmt::format("{}{}{} of {}", says_atomic ? "atomic " : "", says_image ? "image " : "",
                     noun_of(opcode), access.location);
}

std::vector<Symptom> compare_accesses(const Aligned& thread, const Matters& matters) {
  return AccessComparer(thread, matters).run();
}

}  // namespace litmus::symptoms
