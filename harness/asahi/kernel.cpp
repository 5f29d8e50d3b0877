#include "harness/asahi/kernel.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/sync_file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <vector>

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

}  // namespace

std::unique_ptr<Kernel> open_render_node(const std::filesystem::path& folder) {
  constexpr int first_node = 128, nodes = 64;
  std::vector<std::string> others;
  bool may_be_there = false;
  for (int number = first_node; number < first_node + nodes; ++number) {
    const std::string path = folder / fmt::format("renderD{}", number);
    if (const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC); descriptor >= 0) {
      auto node = std::make_unique<RenderNode>(descriptor);
      const std::string driver = node->driver();
      if (driver == "asahi") return node;
      others.push_back(fmt::format("{} {}{}", path,
                                   driver.empty() ? "is not a GPU" : "has the driver ", driver));
    } else if (const int error = errno; error != ENOENT) {
      may_be_there = true;
      others.push_back(fmt::format(
          "cannot open {}: {}{}", path, std::generic_category().message(error),
          error == EACCES ? " (join the group that owns it, usually `render`, and log in again)"
                          : ""));
    }
  }
  if (others.empty()) others.push_back(folder.string() + " has no render node");
  const std::string causes = fmt::to_string(fmt::join(others, "; "));
  if (may_be_there) throw harness::Unavailable("cannot look for an Apple GPU: " + causes);
  throw NoAppleGpu("there is no Apple GPU under Linux's asahi driver: " + causes);
}

}  // namespace litmus::asahi
