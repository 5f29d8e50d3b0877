#include "harness/execute/device/device_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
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

std::string full_name(const AppleGpuInfo& info) { return info.name(); }

// A longer number is part of a name, as in "4090".
bool is_position(std::string_view choice) {
  return choice.size() <= 2 && choice.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_chosen(std::string_view choice, std::size_t position, const std::string& name) {
  if (!choice.empty() && is_position(choice)) return std::stoul(std::string(choice)) == position;
  return lower_case(name).find(lower_case(std::string(choice))) != std::string::npos;
}

// `position` is that of the first of these devices.
std::optional<ListedDevice> chosen_among(const auto& devices, std::size_t position,
                                         std::string_view choice, std::string* remark = nullptr) {
  std::optional<ListedDevice> first;
  std::string taken;
  std::string others;
  for (const auto& device : devices) {
    const std::size_t here = position++;
    const std::string name = full_name(device.info);
    if (!is_chosen(choice, here, name)) continue;
    if (first) {
      others += fmt::format("\n  For {}, give --device {}.", name, here);
    } else {
      first = device;
      taken = fmt::format("device {}: {}", here, name);
    }
  }
  if (remark != nullptr && !others.empty())
    *remark = fmt::format("'{}' matches more than one device. Taking {}.{}", choice, taken, others);
  return first;
}

DeviceList joined(const vulkan::DeviceList& first, const opencl::DeviceList& second) {
  DeviceList list{{first.devices.begin(), first.devices.end()}, first.problems};
  list.devices.insert(list.devices.end(), second.devices.begin(), second.devices.end());
  list.problems.insert(list.problems.end(), second.problems.begin(), second.problems.end());
  return list;
}

}  // namespace

DeviceList list_devices() {
  DeviceList list = joined(vulkan::list_devices(), opencl::list_devices());
  try {
    list.devices.emplace_back(ListedAppleGpu{AppleGpu("agx").info(), "agx"});
  } catch (const asahi::NoAppleGpu&) {
    return list;
  } catch (const harness::Unavailable& problem) {
    list.problems.push_back(fmt::format("no --device agx: {}", problem.what()));
  }
  return list;
}

// Choosing a Vulkan device loads nothing of OpenCL.
ListedDevice find_device(std::string_view index_or_name, std::string* remark) {
  if (names_apple_gpu(index_or_name)) {
    return ListedAppleGpu{AppleGpu(index_or_name).info(), std::string(index_or_name)};
  }
  const vulkan::DeviceList vulkans = vulkan::list_devices([&](const vulkan::DeviceList& so_far) {
    return is_position(index_or_name) && chosen_among(so_far.devices, 0, index_or_name);
  });
  if (auto found = chosen_among(vulkans.devices, 0, index_or_name, remark)) return *found;
  const opencl::DeviceList opencls = opencl::list_devices();
  if (auto found = chosen_among(opencls.devices, vulkans.devices.size(), index_or_name, remark)) {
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
