// Puts the simulated kernel behind litmus's system calls, so that plain `--device agx` runs all the
// code that it would on an M1. $SIMULATION has the switches, as in ",fault=3".
#include <fcntl.h>
#include <linux/sync_file.h>
#include <sys/eventfd.h>
#include <sys/mman.h>

#include <cstdarg>
#include <cstdlib>
#include <ctime>
#include <map>
#include <mutex>

#include "harness/asahi/simulation/simulated_kernel.h"

namespace litmus::asahi {

// The linker's --wrap gives these their meaning.
int real_open(const char* path, int flags, ...) asm("__real_open");
int real_close(int descriptor) asm("__real_close");
int real_ioctl(int descriptor, unsigned long request, ...) asm("__real_ioctl");
void* real_mmap(void* at, size_t size, int access, int flags, int descriptor,
                off_t offset) asm("__real_mmap");
int real_munmap(void* mapping, size_t size) asm("__real_munmap");
decltype(real_open) wrapped_open asm("__wrap_open");
decltype(real_close) wrapped_close asm("__wrap_close");
decltype(real_ioctl) wrapped_ioctl asm("__wrap_ioctl");
decltype(real_mmap) wrapped_mmap asm("__wrap_mmap");
decltype(real_munmap) wrapped_munmap asm("__wrap_munmap");

namespace {

// A system call takes no context.
struct {
  std::mutex mutex;
  std::map<int, std::shared_ptr<Kernel>> nodes;
  std::map<int, int> fence_errors;  // by the sync file's descriptor
  std::map<void*, std::shared_ptr<Kernel>> mappings;
  bool interrupts = false;
} process;

int result_of(int error) {
  if (error == 0) return 0;
  errno = error;
  return -1;
}

// It counts against the limit on open files, and refuses any ioctl().
int new_descriptor() { return eventfd(0, EFD_CLOEXEC); }

int export_fence(Kernel& kernel, uapi::SyncExport& request) {
  if (request.flags != uapi::SyncExport::fence_flag || request.padding != 0) return EINVAL;
  request.file = new_descriptor();
  if (request.file < 0) return errno;
  process.fence_errors[request.file] = kernel.fence_error(request.handle);
  return 0;
}

int describe_fence(int error, sync_file_info& info) {
  if (info.flags != 0 || info.pad != 0 || info.num_fences != 0) return EINVAL;
  info.status = error == 0 ? 1 : -error;
  return 0;
}

// A real job has only begun when its submission returns, so a wait with no time left fails.
bool has_time_left(const uapi::SyncWait& wait) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return wait.deadline_nanoseconds > now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

int serve(Kernel& kernel, unsigned long request, void* argument) {
  process.interrupts = !process.interrupts;
  if (process.interrupts) return EINTR;
  if (request == uapi::request<uapi::SyncExport>) {
    return export_fence(kernel, *static_cast<uapi::SyncExport*>(argument));
  }
  const bool waits = request == uapi::request<uapi::SyncWait>;
  if (waits && !has_time_left(*static_cast<uapi::SyncWait*>(argument))) return ETIME;
  return kernel.ioctl(request, argument);
}

}  // namespace

// The GPU is the second render node, after one that is something else.
int wrapped_open(const char* path, int flags, ...) {
  const std::string_view name = path;
  if (!name.starts_with("/dev/dri/")) {
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    return real_open(path, flags, mode);
  }
  if (name.ends_with("/renderD128")) return new_descriptor();
  if (!name.ends_with("/renderD129")) return result_of(ENOENT);
  const char* switches = std::getenv("SIMULATION");
  const Simulation simulation = parse_simulation(switches != nullptr ? switches : "");
  if (simulation.denied || (flags & O_ACCMODE) != O_RDWR) return result_of(EACCES);
  const std::lock_guard alone(process.mutex);
  return process.nodes.emplace(new_descriptor(), simulated_kernel(simulation)).first->first;
}

int wrapped_close(int descriptor) {
  const std::lock_guard alone(process.mutex);
  process.nodes.erase(descriptor);
  process.fence_errors.erase(descriptor);
  return real_close(descriptor);
}

int wrapped_ioctl(int descriptor, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (const std::lock_guard alone(process.mutex); process.nodes.contains(descriptor)) {
    return result_of(serve(*process.nodes.at(descriptor), request, argument));
  } else if (request == SYNC_IOC_FILE_INFO && process.fence_errors.contains(descriptor)) {
    return result_of(describe_fence(process.fence_errors.at(descriptor),
                                    *static_cast<sync_file_info*>(argument)));
  }
  return real_ioctl(descriptor, request, argument);
}

void* wrapped_mmap(void* at, size_t size, int access, int flags, int descriptor, off_t offset) {
  const std::lock_guard alone(process.mutex);
  const auto node = process.nodes.find(descriptor);
  if (node == process.nodes.end()) return real_mmap(at, size, access, flags, descriptor, offset);
  const bool is_shared = access == (PROT_READ | PROT_WRITE) && flags == MAP_SHARED;
  void* mapping = is_shared ? node->second->map(offset, size) : nullptr;
  if (mapping != nullptr) return process.mappings.emplace(mapping, node->second).first->first;
  errno = EINVAL;
  return MAP_FAILED;
}

int wrapped_munmap(void* mapping, size_t size) {
  const std::lock_guard alone(process.mutex);
  const auto entry = process.mappings.extract(mapping);
  if (entry.empty()) return real_munmap(mapping, size);
  entry.mapped()->unmap(mapping, size);
  return 0;
}

}  // namespace litmus::asahi
