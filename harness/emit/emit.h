// A runnable test as the modules that one executor needs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "generators/shader/stress/stress.h"
#include "litmus/finding.h"
#include "litmus/variables.h"

namespace litmus::harness {

// How a device wants its instances arranged.
struct Frame {
  generators::Stress stress;
  generators::Capacity capacity;
  std::uint64_t seed = 0;
  // Whether threads of different subgroups are compiled in several orders too. Few drivers care,
  // and it doubles the shaders of a suite.
  bool orders_subgroups = true;
};

// Asked after each dispatch of a module on a device, with how many there have been and what the
// latest showed. It can end a run before its time is up, and cannot prolong one.
using GoesOn = std::function<bool(std::uint32_t dispatches, const Histogram& latest)>;

struct Module {
  generators::Dispatch dispatch;
  std::optional<generators::StressPlan> stress;  // none if it runs the test once
  std::uint32_t role_order = 1;
  std::uint32_t role_orders = 1;  // which share a device's time
  bool is_transformed = false;    // a tool wrote it
  // For a shader of the user's, which a device runs as it is, again and again: its part of the
  // time.
  std::optional<double> share_of_time;
  // If given, executions whose state fails it may race, since the test's own do.
  std::function<bool(const State&)> filter;
  std::string opencl_c;  // a stress kernel's source as it was emitted, before any tool
  GoesOn goes_on;        // if null, a device runs it for its whole time
};

// Without a frame, one instance in each order of the test's roles. With one, many instances in each
// of a few orders.
Result<std::vector<Module>> emit_all(const Test& runnable, std::span<const Variable> observed,
                                     generators::Route route, const std::optional<Frame>& frame,
                                     std::uint32_t subgroup_size = generators::usual_subgroup_size);

// The module that `litmus compile --order` shows, and that the model can judge.
Result<Module> emit_one(const Test& runnable, std::span<const Variable> observed,
                        generators::Route route, std::uint32_t role_order,
                        std::uint32_t subgroup_size = generators::usual_subgroup_size);

}  // namespace litmus::harness
