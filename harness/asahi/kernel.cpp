#include "harness/asahi/kernel.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/sync_file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <set>
#include <vector>

#include "harness/target_info.h"

namespace litmus::asahi {
namespace {

int retried_ioctl(int descriptor, unsigned long request, void* argument) {
  while (::ioctl(descriptor, request, argument) != 0) {
    if (errno != EINTR && errno != EAGAIN) return errno;
  }
  return 0;
}

class RenderNode final : public Kernel {
 public:
  explicit RenderNode(int descriptor) : descriptor_(descriptor) {}
  RenderNode(const RenderNode&) = delete;
  RenderNode& operator=(const RenderNode&) = delete;
  ~RenderNode() override { close(descriptor_); }

  int ioctl(unsigned long request, void* argument) override {
    return retried_ioctl(descriptor_, request, argument);
  }

  void* map(std::uint64_t offset, std::size_t size) override {
    void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_,
                         static_cast<off_t>(offset));
    return mapping == MAP_FAILED ? nullptr : mapping;
  }

  void unmap(void* mapping, std::size_t size) override { munmap(mapping, size); }

  int fence_error(std::uint32_t sync) override {
    const int file = ask(uapi::SyncExport{.handle = sync, .flags = uapi::SyncExport::fence_flag},
                         "get the job's fence")
                         .file;
    sync_file_info info{};
    const int error = retried_ioctl(file, SYNC_IOC_FILE_INFO, &info);
    close(file);
    if (error != 0) {
      throw std::system_error(error, std::generic_category(), "cannot read the job's fence");
    }
    return std::max(-info.status, 0);
  }

  // Empty if the file is no DRM device.
  std::string driver() {
    std::array<char, 64> name{};
    uapi::Version version{.name_size = name.size() - 1, .name = name.data()};
    ioctl(uapi::request<uapi::Version>, &version);
    return name.data();
  }

 private:
  int descriptor_;
};

std::set<std::filesystem::path> render_nodes(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> nodes;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    if (entry.path().filename().string().starts_with("renderD")) nodes.insert(entry.path());
  }
  return nodes;
}

}  // namespace

std::unique_ptr<Kernel> open_render_node(const std::filesystem::path& folder) {
  std::vector<std::string> others;
  for (const std::filesystem::path& path : render_nodes(folder)) {
    const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
    if (descriptor < 0) {
      const std::error_code error(errno, std::generic_category());
      others.push_back(fmt::format(
          "cannot open {}: {}{}", path.string(), error.message(),
          error == std::errc::permission_denied
              ? " (join the group that owns it, which is usually `render`, and log in again)"
              : ""));
      continue;
    }
    auto node = std::make_unique<RenderNode>(descriptor);
    const std::string driver = node->driver();
    if (driver == "asahi") return node;
    others.push_back(path.string() +
                     (driver.empty() ? " is not a GPU" : " belongs to the driver " + driver));
  }
  if (others.empty()) others.push_back(folder.string() + " has no render node");
  throw harness::Unavailable(
      fmt::format("found no Apple GPU under Linux's asahi driver: {}", fmt::join(others, "; ")));
}

}  // namespace litmus::asahi
