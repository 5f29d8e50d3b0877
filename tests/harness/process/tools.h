#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/process/child.h"
#include "tests/support/files.h"

namespace litmus::testing {

// Runs a script with the arguments as $1 and on, and returns what it printed. Throws if it fails.
inline std::string shell(const std::string& script, const std::vector<std::string>& arguments) {
  process::Command command{{"/bin/sh", "-c", script, "sh"}, process::current_environment()};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  process::Child child(command);
  const auto ending = child.wait(process::Clock::now() + std::chrono::minutes(1));
  if (ending && ending->success) return child.take_output();
  throw std::runtime_error(process::quoting(script + " failed", child.take_output()));
}

// `stage` is "comp" or "frag". The source needs no preface for the memory model or for demote.
inline std::vector<std::uint32_t> glslc(const std::string& stage, const std::string& source) {
  const ScratchFolder folder;
  const std::string input = folder.write("shader." + stage, R"(#version 450
    #pragma use_vulkan_memory_model
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_demote_to_helper_invocation : require
  )" + source);
  shell(R"(glslc --target-env=vulkan1.2 "$1" -o "$1.spv")", {input});
  const std::string bytes = read_file(input + ".spv");
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(std::uint32_t));
  return words;
}

// Sets an environment variable for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

}  // namespace litmus::testing
