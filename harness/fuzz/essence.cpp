#include "harness/fuzz/essence.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/pipeline.h"
#include "litmus/control_flow.h"
#include "litmus/format/words.h"
#include "litmus/shader_stage.h"
#include "litmus/shrink.h"
#include "litmus/validate.h"
#include "litmus/variables.h"

namespace litmus::harness {
namespace {

StorageClasses accessed_classes(const Test& test) {
  StorageClasses accessed;
  for (const Thread& thread : test.threads) {
    for (const Instruction& each : thread.instructions) {
      if (each.accesses_memory()) accessed = accessed | StorageClasses{each.storage};
    }
  }
  return accessed;
}

bool has_unused_result(const Test& test, std::size_t thread, const Instruction& access) {
  const auto uses_it = [&](const Instruction& each) {
    return each.value == Operand(access.result) || each.second == Operand(access.result);
  };
  const Variable result = ThreadRegister{static_cast<ThreadId>(thread), access.result};
  return access.reads() && std::ranges::none_of(test.threads[thread].instructions, uses_it) &&
         std::ranges::count(observed_variables(test), result) == 0;
}

void add_access_features(const Test& test, const Instruction& access,
                         std::set<std::string>& features) {
  constexpr std::array sharings{"private", "non-private", "coherent", "atomic"};
  constexpr std::array classes{"buffer", "workgroup", "image", "output"};
  const char* memory = test.references[index(access.reference)].physical
                           ? "physical"
                           : classes.at(index(access.storage));
  if (access.opcode == Opcode::read_modify_write) {
    features.insert(fmt::format("{} read-modify-write {}", memory, index(access.op)));
  } else if (access.sharing != Sharing::atomic) {
    features.insert(fmt::format("{} {} {}", sharings.at(index(access.sharing)), memory,
                                access.writes() ? "store" : "load"));
  } else if (memory != std::string_view(classes.front())) {
    features.insert(fmt::format("atomic {}", memory));
  }
}

// What orders a test. No change of one instruction turns one of these into another, so a failure
// may keep one that it does not need.
bool is_means_of_ordering(const std::string& feature) {
  return feature == "ordering" || feature == "loop" || feature == "fence" ||
         feature == "control barrier" || feature.starts_with("buffer read-modify-write");
}

// Makes the test plainer one change at a time, and cuts it down, for as long as it fails.
class Distiller {
 public:
  Distiller(const Target& target, Essence start) : target_(target), best_(std::move(start)) {}

  // Plainer first: of two faults in one program, that keeps the one with the plainer trigger. A cut
  // may add no feature, since that could trade the fault for another.
  Essence run() && {
    make_plain();
    for (unsigned round = 0; round < rounds; ++round) {
      shrink(best_.test, [&](const Test& candidate) {
        return std::ranges::includes(features_of(best_.test), features_of(candidate)) &&
               still_fails(candidate);
      });
      make_plain();
    }
    results::TestResult explained = run_test(target_, {best_.test});
    if (explained.status == results::Status::fail) best_.result = std::move(explained);
    return std::move(best_);
  }

 private:
  static constexpr unsigned rounds =
      2;  // a cut can make room for a plainer form, and that for a cut

  bool still_fails(const Test& candidate) {
    results::TestResult result = run_test(target_, {candidate}, Evidence::leave_out);
    if (result.status != results::Status::fail) return false;
    best_ = {candidate, std::move(result)};
    return true;
  }

  void attempt_change(const std::function<void(Test&)>& change) {
    Test changed = best_.test;
    change(changed);
    if (changed != best_.test && validate(changed).empty()) still_fails(changed);
  }

  static void change_all(Test& test, const std::function<void(Instruction&)>& change) {
    for (Thread& thread : test.threads) std::ranges::for_each(thread.instructions, change);
  }

  static void name_classes(Test& test, StorageClasses classes) {
    change_all(test, [&](Instruction& each) {
      if (each.semantics.order != Order::relaxed)
        each.semantics.classes = each.semantics.classes | classes;
    });
  }

  static void make_atomic(Instruction& access) {
    if (access.sharing == Sharing::atomic) return;
    access.sharing = Sharing::atomic;
    access.scope = Scope::device;
  }

  void make_plain() {
    attempt_change([](Test& test) { name_classes(test, accessed_classes(test)); });
    attempt_change([](Test& test) {
      change_all(test, [](Instruction& each) { each.scope = Scope::device; });
    });
    for (std::size_t i = 0; i < best_.test.references.size(); ++i) {
      make_location_plain(static_cast<ReferenceId>(i));
    }
    for (std::size_t thread = 0; thread < best_.test.threads.size(); ++thread) {
      for (std::size_t at = 0; at < best_.test.threads[thread].instructions.size(); ++at) {
        if (best_.test.threads[thread].instructions[at].accesses_memory())
          make_access_plain(thread, at);
      }
    }
  }

  void make_location_plain(ReferenceId reference) {
    const auto change_accesses = [&](Test& test, void (*change)(Instruction&)) {
      change_all(test, [&](Instruction& each) {
        if (each.accesses_memory() && each.reference == reference) change(each);
      });
    };
    attempt_change([&](Test& test) { change_accesses(test, make_atomic); });
    attempt_change([&](Test& test) {
      const Test before = test;
      change_accesses(test, [](Instruction& each) { each.storage = StorageClass::buffer; });
      test.references[index(reference)].physical = false;
      if (test == before) return;
      name_classes(test, {StorageClass::buffer});
      if (!validate(test).empty())
        test.locations[index(test.references[index(reference)].location)].word.reset();
    });
  }

  void make_access_plain(std::size_t thread, std::size_t at) {
    const auto change_it = [&](const std::function<void(Test&, Instruction&)>& change) {
      attempt_change([&](Test& test) { change(test, test.threads[thread].instructions[at]); });
    };
    change_it([](Test&, Instruction& access) { make_atomic(access); });
    change_it([&](Test& test, Instruction& access) {
      if (has_unused_result(test, thread, access))
        test.listed.emplace_back(ThreadRegister{static_cast<ThreadId>(thread), access.result});
    });
    change_it([](Test&, Instruction& access) {
      if (access.opcode != Opcode::read_modify_write) return;
      access = {.opcode = Opcode::load,
                .reference = access.reference,
                .storage = access.storage,
                .sharing = access.sharing,
                .scope = access.scope,
                .semantics = access.semantics.acquire_half(),
                .result = access.result};
    });
    change_it([](Test&, Instruction& access) {
      if (access.opcode != Opcode::read_modify_write) return;
      const Semantics& both = access.semantics;
      const Semantics release = both.releases()
                                    ? Semantics{Order::release, both.classes, both.make_available}
                                    : Semantics{};
      access = {.opcode = Opcode::store,
                .reference = access.reference,
                .storage = access.storage,
                .sharing = access.sharing,
                .scope = access.scope,
                .semantics = release,
                .value = access.value};
    });
  }

  const Target& target_;
  Essence best_;
};

}  // namespace

std::set<std::string> features_of(const Test& test) {
  std::set<std::string> features;
  const auto add_if = [&](bool is_there, std::string_view feature) {
    if (is_there) features.emplace(feature);
  };
  add_if(test.stage != ShaderStage::compute, properties_of(test.stage).name);
  add_if(test.memory_model == MemoryModel::opencl, "kernel");
  for (const auto& [word, member] : format::spelling_words) add_if(test.spelling.*member, word);
  const StorageClasses accessed = accessed_classes(test);
  for (std::size_t thread = 0; thread < test.threads.size(); ++thread) {
    add_if(has_loop(test.threads[thread]), "loop");
    add_if(test.threads[thread].starts_as_helper, "helper");
    for (const Instruction& each : test.threads[thread].instructions) {
      if (each.accesses_memory()) add_access_features(test, each, features);
      const bool orders = each.semantics.order != Order::relaxed;
      add_if(has_unused_result(test, thread, each), "unused result");
      add_if(orders, "ordering");
      add_if(orders && !each.semantics.classes.contains_all(accessed), "a class left unnamed");
      add_if(each.scope != Scope::device, "narrow scope");
      add_if(each.opcode == Opcode::memory_barrier, "fence");
      add_if(each.opcode == Opcode::control_barrier, "control barrier");
      add_if(each.opcode == Opcode::call_begin, "call");
      add_if(each.opcode == Opcode::demote, "helper");
    }
  }
  return features;
}

bool Essence::explains(const Essence& other) const {
  const auto blamed = [](const Essence& each) {
    return each.result.blame ? each.result.blame->pass : "";
  };
  if (result.finding->kind != other.result.finding->kind ||
      result.finding->stage != other.result.finding->stage || blamed(*this) != blamed(other)) {
    return false;
  }
  const std::set<std::string> own = features_of(test);
  std::set<std::string> theirs = features_of(other.test);
  if (!std::ranges::all_of(own, is_means_of_ordering)) {
    std::erase_if(theirs, [&](const std::string& each) {
      return is_means_of_ordering(each) && !own.contains(each);
    });
  }
  return own == theirs;
}

Essence essence_of(const Target& target, const Test& failing, const results::TestResult& failure) {
  return Distiller(target, {failing, failure}).run();
}

}  // namespace litmus::harness
