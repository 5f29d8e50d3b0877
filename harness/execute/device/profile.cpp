#include "harness/execute/device/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

namespace litmus::device {
namespace {

using generators::Stress;

constexpr int profile_format = 1;
constexpr std::size_t largest_profile = 64 << 10;

constexpr Setting all_settings[] = {
    {"teams", &Stress::teams, 1, 16384, 1024},
    {"rounds", &Stress::rounds, 1, 16384, 8192},
    {"subgroup_copies", &Stress::subgroup_copies, 1, 256, 8},
    {"lane_copies", &Stress::lane_copies, 1, 128, 128},
    {"stride", &Stress::stride, 1, 1024, 128},
    {"patience", &Stress::patience, 0, 32768, 32768},
    {"quorum", &Stress::quorum, 1, 64, 0},
    {"spin_limit", &Stress::spin_limit, 1, 1 << 20, 0},
    {"writer_patience", &Stress::writer_patience, 0, 1 << 26, 0},
    {"shuffle_partners", &Stress::shuffle_partners, 0, 1, 1},
    {"shuffle_workgroups", &Stress::shuffle_workgroups, 0, 1, 1},
    {"spread_workgroups", &Stress::spread_workgroups, 0, 1, 1},
    {"scratch_lines", &Stress::scratch_lines, 1, 4096, 256},
    {"scratch_pattern", &Stress::scratch_pattern, 0, 3, 3},
    {"scratch_before", &Stress::scratch_before, 0, 1024, 64},
    {"scratch_workgroups", &Stress::scratch_workgroups, 0, 4096, 256},
    {"scratch_during", &Stress::scratch_during, 1, 16384, 4096},
};

std::uint32_t checked_value(const std::string& name, const nlohmann::json& value,
                            std::string_view file) {
  const auto* setting = std::ranges::find(all_settings, name, &Setting::name);
  if (setting == std::end(all_settings)) {
    std::string known;
    for (const Setting& each : all_settings) known += fmt::format(" {}", each.name);
    throw BadProfile(
        fmt::format("{}: no setting is called \"{}\"; there are:{}", file, name, known));
  }
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() < setting->least ||
      value.get<std::uint64_t>() > setting->most) {
    throw BadProfile(fmt::format("{}: expected \"{}\" to be a whole number from {} to {}", file,
                                 name, setting->least, setting->most));
  }
  return value;
}

}  // namespace

std::span<const Setting> settings() { return all_settings; }

Profile Profile::of(const Stress& stress, std::string device) {
  Profile profile{std::move(device)};
  for (const Setting& each : all_settings) profile.values.emplace(each.name, stress.*each.member);
  return profile;
}

Stress Profile::applied_to(Stress defaults) const {
  for (const Setting& each : all_settings) {
    if (const auto value = values.find(each.name); value != values.end()) {
      defaults.*each.member = value->second;
    }
  }
  return defaults;
}

Profile parse_profile(std::string_view json, std::string_view file) {
  nlohmann::json root;
  try {
    root = nlohmann::json::parse(json);
  } catch (const nlohmann::json::exception& error) {
    throw BadProfile(fmt::format("{}: expected a profile in JSON: {}", file, error.what()));
  }
  if (!root.is_object() || !root["stress"].is_object()) {
    throw BadProfile(fmt::format("{}: expected a profile, which has a \"stress\" object", file));
  }
  if (root["format"] != profile_format) {
    throw BadProfile(
        fmt::format("{}: expected \"format\": {}; run `litmus tune` again", file, profile_format));
  }
  Profile profile;
  if (root["device"].is_string()) profile.device = root["device"];
  for (const auto& [name, value] : root["stress"].items()) {
    profile.values[name] = checked_value(name, value, file);
  }
  return profile;
}

Profile read_profile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(largest_profile + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file && !file.eof()) {
    throw BadProfile(fmt::format("{}: cannot be read: {}", path, std::strerror(errno)));
  }
  text.resize(file.gcount());
  if (text.size() > largest_profile) {
    throw BadProfile(fmt::format("{}: a profile has at most {} bytes", path, largest_profile));
  }
  return parse_profile(text, path);
}

std::string write_profile(const Profile& profile) {
  const nlohmann::json root{
      {"format", profile_format}, {"device", profile.device}, {"stress", profile.values}};
  return root.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace litmus::device
