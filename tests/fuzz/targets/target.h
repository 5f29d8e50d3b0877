// Each parser as a function of bytes. A parser may refuse its input with its own kind of exception;
// any other exception, and any broken promise about what it accepts, escapes as a fault.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "litmus/test.h"

namespace litmus::fuzz {

enum class Input : std::uint8_t { refused, accepted };

struct Target {
  std::string_view name;
  Input (*run)(std::string_view input);
  std::vector<std::string> (*seeds)();  // all accepted
};

std::vector<Target> all_targets();

Target litmus_target();
Target khronos_target();
Target opencl_target();
Target shader_target();
Target spirv_target();
Target ir_target();
Target agx_target();
Target launch_target();
Target baseline_target();
Target report_target();
Target amber_target();
Target comments_target();
Target options_target();
Target nir_target();

// A few of every family, and some random programs.
std::vector<Test> seed_tests();

inline void require(bool promise, const char* what) {
  if (!promise) throw std::logic_error(what);
}

inline std::span<const std::uint8_t> bytes_of(std::string_view input) {
  return {reinterpret_cast<const std::uint8_t*>(input.data()), input.size()};
}

template <typename T>
std::string as_input(const std::vector<T>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(T)};
}

}  // namespace litmus::fuzz
