// Stress settings as users save them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "generators/shader/stress/stress.h"

namespace litmus::device {

struct Setting {
  std::string_view name;
  std::uint32_t generators::Stress::* member;
  std::uint32_t least;
  std::uint32_t most;
  std::uint32_t most_tuned;  // 0 if the search leaves it alone
};

std::span<const Setting> settings();

// Settings, by name, that override a device's defaults.
struct Profile {
  std::string device;  // that it was tuned on, for the file's reader
  std::map<std::string, std::uint32_t, std::less<>> values;

  static Profile of(const generators::Stress& stress, std::string device);
  generators::Stress applied_to(generators::Stress defaults) const;

  bool operator==(const Profile&) const = default;
};

// what() names the file and the cause.
struct BadProfile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Profile parse_profile(std::string_view json, std::string_view file);
Profile read_profile(const std::string& path);
std::string write_profile(const Profile& profile);

}  // namespace litmus::device
