#include "harness/execute/device/device_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "harness/target_info.h"

namespace litmus::device {
namespace {

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string full_name(const vulkan::DeviceInfo& info) {
  return fmt::format("{}, {} {}", info.name, info.driver, info.driver_version);
}

std::string full_name(const opencl::DeviceInfo& info) {
  return fmt::format("{}, {} {}, {}", info.name, info.platform, info.driver_version, info.version);
}

bool is_chosen(std::string_view choice, std::size_t position, const std::string& name) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(choice.begin(), choice.end(), number);
  // A longer number is part of a name, as in "4090".
  if (error == std::errc() && end == choice.end() && choice.size() <= 2) return number == position;
  return lower_case(name).find(lower_case(std::string(choice))) != std::string::npos;
}

// `position` is that of the first of these devices.
std::optional<ListedDevice> chosen_among(const auto& devices, std::size_t position,
                                         std::string_view choice) {
  for (const auto& device : devices) {
    if (is_chosen(choice, position++, full_name(device.info))) return device;
  }
  return std::nullopt;
}

DeviceList joined(const vulkan::DeviceList& first, const opencl::DeviceList& second) {
  DeviceList list{{first.devices.begin(), first.devices.end()}, first.problems};
  list.devices.insert(list.devices.end(), second.devices.begin(), second.devices.end());
  list.problems.insert(list.problems.end(), second.problems.begin(), second.problems.end());
  return list;
}

}  // namespace

DeviceList list_devices() { return joined(vulkan::list_devices(), opencl::list_devices()); }

// No driver is asked once the device is found, so choosing a Vulkan device loads nothing of OpenCL.
ListedDevice find_device(std::string_view index_or_name) {
  const vulkan::DeviceList vulkans = vulkan::list_devices([&](const vulkan::DeviceList& so_far) {
    return chosen_among(so_far.devices, 0, index_or_name).has_value();
  });
  if (auto found = chosen_among(vulkans.devices, 0, index_or_name)) return *found;
  const opencl::DeviceList opencls = opencl::list_devices();
  if (auto found = chosen_among(opencls.devices, vulkans.devices.size(), index_or_name)) {
    return *found;
  }

  const DeviceList list = joined(vulkans, opencls);
  std::string text = fmt::format("no device matches '{}'.", index_or_name);
  if (!list.devices.empty()) text += " These are here:";
  for (std::size_t i = 0; const ListedDevice& device : list.devices) {
    text += fmt::format("\n  {}: {}", i++,
                        std::visit([](const auto& each) { return full_name(each.info); }, device));
  }
  if (vulkans.devices.empty()) {
    text +=
        "\nThere is no Vulkan 1.2 device; for a software one, install lavapipe (on Debian: "
        "apt install mesa-vulkan-drivers)";
  }
  if (std::ranges::count(opencls.devices, "", &opencl::ListedDevice::icd_library) == 0) {
    text +=
        "\nNo OpenCL platform with a device is installed; for a software one, install PoCL (on "
        "Debian: apt install pocl-opencl-icd)";
  }
  for (const std::string& problem : list.problems) text += "\n" + problem;
  throw harness::Unavailable(text);
}

}  // namespace litmus::device
