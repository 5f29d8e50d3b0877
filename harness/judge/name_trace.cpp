#include "harness/judge/name_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "generators/shader/legend.h"
#include "generators/shader/lowering/thread_map.h"

namespace litmus::harness {
namespace {

using generators::NamedWord;

// By the interpreter's spelling of the address.
using WordNames = std::map<std::string, NamedWord, std::less<>>;

// "[0x40]" or "threadgroup[0x40]", after "reads" or "writes". Empty if the line has none.
std::string_view address_in(std::string_view line) {
  const std::size_t bracket = line.rfind("[0x");
  if (bracket == std::string_view::npos) return {};
  const std::size_t first = line.rfind(' ', bracket) + 1;
  return line.substr(first, line.find(']', bracket) + 1 - first);
}

WordNames word_names(const Trace& trace, const Plan& plan, const Executable& code) {
  WordNames names;
  for (NamedWord& each :
       generators::legend_of(plan.runnable, plan.observed).value_or(std::vector<NamedWord>{})) {
    const std::string address =
        each.memory
            ? fmt::format("[{:#x}]", code.places.at(index(*each.memory)).address_of(each.word))
            : fmt::format("threadgroup[{:#x}]", each.word * sizeof each.word);
    names.try_emplace(address, std::move(each));
  }
  // A compiler or a tool may rearrange workgroup memory, and then its names would mislead.
  const auto is_local = [](std::string_view address) { return address.starts_with("threadgroup"); };
  if (std::ranges::any_of(trace, [&](const std::string& line) {
        return is_local(address_in(line)) && !names.contains(address_in(line));
      })) {
    std::erase_if(names, [&](const auto& each) { return is_local(each.first); });
  }
  return names;
}

// The threads of the SIMD-group that begins the line, which loses those words.
std::vector<ThreadId> take_threads(std::string& line, const generators::ThreadMap& map) {
  std::vector<ThreadId> threads;
  std::size_t taken = 0;
  for (std::size_t i = 0; i < map.invocations.size(); ++i) {
    const auto [workgroup, subgroup, lane] = map.invocations[i];
    const std::string group =
        line.starts_with("quad ") ? fmt::format("quad {} ", subgroup)
        : map.subgroups == 1      ? fmt::format("threadgroup {} ", workgroup)
                             : fmt::format("threadgroup {} SIMD-group {} ", workgroup, subgroup);
    if (!line.starts_with(group)) continue;
    threads.push_back(static_cast<ThreadId>(i));
    taken = group.size();
  }
  line.erase(0, taken);
  return threads;
}

// A trace does not give lanes, but often only one thread of the group makes such an access.
void narrow(std::vector<ThreadId>& threads, const std::vector<ThreadId>& users) {
  std::vector<ThreadId> both;
  std::ranges::set_intersection(threads, users, std::back_inserter(both));
  if (!both.empty()) threads = std::move(both);
}

}  // namespace

Trace in_test_names(Trace trace, const Plan& plan, const Executable& code) {
  if (trace.empty()) return trace;
  const WordNames names = word_names(trace, plan, code);
  const generators::ThreadMap map(plan.runnable);
  std::vector<std::string> actors;
  std::size_t width = 0;
  for (std::string& line : trace) {
    std::vector<ThreadId> threads = take_threads(line, map);
    const std::string_view address = address_in(line);
    if (const auto named = names.find(address); named != names.end()) {
      const std::size_t at = address.data() - line.data();
      const NamedWord& word = named->second;
      narrow(threads, line.substr(0, at).ends_with("writes ") ? word.writers : word.readers);
      line.replace(at, address.size(), word.name);
    }
    std::string& actor = actors.emplace_back();
    for (const ThreadId thread : threads) {
      actor += fmt::format("{}P{}", actor.empty() ? "" : "/",
                           plan.runnable.threads[index(thread)].number);
    }
    width = std::max(width, actor.size());
  }
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (!actors[i].empty()) trace[i] = fmt::format("{:<{}} {}", actors[i], width, trace[i]);
  }
  return trace;
}

}  // namespace litmus::harness
