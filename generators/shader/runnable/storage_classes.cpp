// The model treats all storage classes alike, so permuting them changes nothing that it allows.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "generators/shader/runnable/steps.h"
#include "generators/shader/runnable/usage.h"
#include "litmus/shader_stage.h"

namespace litmus::generators {
namespace {

using Renaming = std::array<StorageClass, storage_class_count>;

constexpr Renaming no_renaming{StorageClass::buffer, StorageClass::workgroup, StorageClass::image,
                               StorageClass::output};

bool can_hold(const Test& test, const Usage& usage, StorageClass storage) {
  const auto is_beside_first = [&](ThreadId thread) {
    return share_instance(test.threads[index(thread)].placement,
                          test.threads[index(usage.threads.front())].placement, Scope::workgroup);
  };
  switch (storage) {
    case StorageClass::buffer: return true;
    case StorageClass::workgroup:
      return properties_of(test.stage).has_workgroups &&
             std::ranges::all_of(usage.threads, is_beside_first);
    case StorageClass::image: return test.memory_model != MemoryModel::opencl;
    case StorageClass::output: break;
  }
  return false;
}

// Semantics order by a class even if nothing accesses it, but compilers ignore outputs. That loses
// nothing if some other class is named wherever this one is.
bool can_be_ignored(const Test& test, StorageClass storage) {
  unsigned always_beside = ~StorageClasses{storage}.bits();
  for (const Thread& thread : test.threads) {
    for (const Instruction& each : thread.instructions) {
      if (each.semantics.classes.contains(storage)) always_beside &= each.semantics.classes.bits();
    }
  }
  return always_beside != 0;
}

// Of those that fit, the one that moves the fewest classes, and above all the fewest accessed ones.
std::optional<Renaming> best_renaming(const Test& test, const std::vector<Usage>& usages,
                                      StorageClasses accessed) {
  std::optional<Renaming> best;
  unsigned best_cost = ~0U;
  Renaming renaming = no_renaming;
  do {
    unsigned cost = 0;
    for (const StorageClass each : no_renaming) {
      if (renaming[index(each)] != each) cost += accessed.contains(each) ? storage_class_count : 1;
    }
    const auto fits = [&](const Usage& usage) {
      return usage.threads.empty() || can_hold(test, usage, renaming[index(usage.storage)]);
    };
    const auto as_output = static_cast<StorageClass>(
        std::ranges::find(renaming, StorageClass::output) - renaming.begin());
    if (cost < best_cost && std::ranges::all_of(usages, fits) && can_be_ignored(test, as_output)) {
      best = renaming;
      best_cost = cost;
    }
  } while (best_cost != 0 && std::ranges::next_permutation(renaming).found);
  return best;
}

void rename(Instruction& instruction, const Renaming& renaming) {
  if (instruction.accesses_memory()) instruction.storage = renaming[index(instruction.storage)];
  StorageClasses classes;
  for (const StorageClass each : no_renaming) {
    if (instruction.semantics.classes.contains(each)) {
      classes = classes | StorageClasses{renaming[index(each)]};
    }
  }
  instruction.semantics.classes = classes;
}

}  // namespace

SkipReason choose_storage_classes(Test& test, std::vector<std::string>& changes) {
  const std::vector<Usage> usages = location_usage(test);
  StorageClasses accessed;
  for (const Thread& thread : test.threads) {
    for (const Instruction& access : thread.instructions) {
      if (!access.accesses_memory()) continue;
      const StorageClass first = usages[index(test.location_of(access))].storage;
      if (first != access.storage) {
        return fmt::format("{} is one location in two storage classes, sc{} and sc{}",
                           test.references[index(access.reference)].name, index(first),
                           index(access.storage));
      }
      accessed = accessed | StorageClasses{first};
    }
  }
  const std::optional<Renaming> renaming = best_renaming(test, usages, accessed);
  if (!renaming) {
    return accessed.contains(StorageClass::output)
               ? "sc3 is memory that a shader cannot share, and no other storage class is free"
               : "a storage class cannot be shared as the test shares it, and no other is free";
  }
  for (Thread& thread : test.threads) {
    for (Instruction& instruction : thread.instructions) rename(instruction, *renaming);
  }
  for (Reference& reference : test.references) {
    const StorageClass storage = usages[index(reference.location)].storage;
    if ((*renaming)[index(storage)] != StorageClass::buffer) reference.physical = false;
  }

  constexpr const char* names[] = {"buffers", "workgroup memory", "images"};
  for (const StorageClass each : no_renaming) {
    const StorageClass now = (*renaming)[index(each)];
    if (now == each || !accessed.contains(each)) continue;
    changes.push_back(
        fmt::format("sc{} runs as {} (sc{})", index(each), names[index(now)], index(now)));
  }
  return std::nullopt;
}

}  // namespace litmus::generators
