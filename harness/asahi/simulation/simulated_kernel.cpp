#include "harness/asahi/simulation/simulated_kernel.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <random>

#include "harness/asahi/simulation/simulated_vm.h"
#include "harness/execute/interpreter/explore.h"

namespace litmus::asahi {
namespace {

using namespace uapi;  // NOLINT(google-build-using-namespace): this file is all about them

constexpr std::uint64_t most_object_bytes = std::uint64_t{1} << 30;
constexpr std::uint16_t no_barrier = 0xffff;
constexpr unsigned offset_shift = 32;  // an object's offset for mmap() is its handle, shifted

struct Refusal {
  int error;
};

void require(bool holds, int error = EINVAL) {
  if (!holds) throw Refusal{error};
}

auto& entry_of(auto& table, std::uint32_t id) {
  require(table.contains(id), ENOENT);
  return table.at(id);
}

bool are_whole_pages(auto... numbers) { return (numbers | ...) % page_bytes == 0; }

// A structure of the caller's may be shorter than ours, and longer only by zeros.
template <typename Structure>
Structure extended(std::span<const std::uint8_t> bytes) {
  Structure structure;
  const std::size_t known = std::min(bytes.size(), sizeof structure);
  std::memcpy(static_cast<void*>(&structure), bytes.data(), known);
  require(std::ranges::all_of(bytes.subspan(known), [](std::uint8_t each) { return each == 0; }));
  return structure;
}

// The letters G, S, C and D are a plain chip, a Pro, a Max and an Ultra.
Params params_of(const Simulation& simulation) {
  const char variant = simulation.variant;
  const std::uint32_t clusters = variant == 'S' ? 2 : variant == 'C' ? 4 : variant == 'D' ? 8 : 1;
  Params params{.features = Params::soft_faults_feature,
                .generation = simulation.generation,
                .variant = static_cast<std::uint32_t>(variant),
                .dies = variant == 'D' ? 2U : 1U,
                .clusters = clusters,
                .cores_per_cluster = 8,
                .vm_start = page_bytes,
                .vm_end = (std::uint64_t{1} << 39) - 2 * page_bytes,
                .least_kernel_bytes = 512 << 20,
                .most_commands = 64,
                .most_attachments = 16};
  std::fill_n(params.core_masks.begin(), clusters, 0xff);
  return params;
}

class SimulatedKernel final : public Kernel {
 public:
  explicit SimulatedKernel(const Simulation& simulation)
      : simulation_(simulation), params_(params_of(simulation)), seeds_(simulation.chance.seed) {}

  int ioctl(unsigned long number, void* argument) override try {
    require(!simulation_.denied, EACCES);
    require(argument != nullptr, EFAULT);
    require(
        serve_any<Version, GetParams, VmCreate, VmDestroy, VmBind, GemCreate, GemClose, MmapOffset,
                  QueueCreate, QueueDestroy, Submit, SyncCreate, SyncDestroy, SyncWait>(number,
                                                                                        argument));
    return 0;
  } catch (const Refusal& refusal) {
    return refusal.error;
  }

  void* map(std::uint64_t offset, std::size_t size) override {
    const auto object = objects_.find(offset >> offset_shift);
    if (object == objects_.end() || object->second.offset != offset) return nullptr;
    const Pages& pages = object->second.pages;
    if (size == 0 || size > pages->size()) return nullptr;
    return mapped_.emplace(pages->data(), pages)->first;
  }

  void unmap(void* mapping, std::size_t /*size*/) override { mapped_.extract(mapping); }

  int fence_error(std::uint32_t sync) override {
    if (!fences_.contains(sync)) return ENOENT;
    return fences_.at(sync) == Fence::done ? 0 : fences_.at(sync) == Fence::failed ? EIO : EINVAL;
  }

  std::string cause() override { return cause_; }

 private:
  enum class Fence : std::uint8_t { none, endless, done, failed };

  struct Object {
    Pages pages;
    std::uint32_t private_to = 0;
    std::optional<std::uint64_t> offset;
  };

  struct Queue {
    std::shared_ptr<SimulatedVm> vm;
    agx::Address code_base = 0;
  };

  template <typename... Arguments>
  bool serve_any(unsigned long number, void* argument) {
    return ((number == request<Arguments> && (serve(*static_cast<Arguments*>(argument)), true)) ||
            ...);
  }

  static void serve(Version& version) {
    const auto give = [](std::string_view text, char* destination, std::size_t& size) {
      if (destination != nullptr) text.copy(destination, size);
      size = text.size();
    };
    version.major = version.minor = version.patch = 0;
    give("asahi", version.name, version.name_size);
    give("0", version.date, version.date_size);
    give("a simulation, not hardware", version.description, version.description_size);
  }

  void serve(const GetParams& get) const {
    require(get.group == 0 && get.padding == 0);
    require(get.params != nullptr, EFAULT);
    std::memcpy(get.params, &params_, std::min(get.size, sizeof params_));
  }

  bool is_in_window(agx::Address start, std::uint64_t size) const {
    return start >= params_.vm_start && start < params_.vm_end && size <= params_.vm_end - start;
  }

  void serve(VmCreate& create) {
    const std::uint64_t size = create.kernel_end - create.kernel_start;
    require(create.padding == 0 && are_whole_pages(create.kernel_start, size));
    require(is_in_window(create.kernel_start, size) && size >= params_.least_kernel_bytes);
    create.vm = ++last_id_;
    vms_[create.vm] = std::make_shared<SimulatedVm>(create.kernel_start, create.kernel_end);
  }

  static void destroy(auto& table, std::uint32_t id, std::uint32_t padding) {
    require(padding == 0);
    require(table.erase(id) != 0, ENOENT);
  }
  void serve(const VmDestroy& each) { destroy(vms_, each.vm, each.padding); }
  void serve(const GemClose& each) { destroy(objects_, each.handle, each.padding); }
  void serve(const QueueDestroy& each) { destroy(queues_, each.queue, each.padding); }
  void serve(const SyncDestroy& each) { destroy(fences_, each.handle, each.padding); }

  void serve(GemCreate& create) {
    constexpr std::uint32_t flags = GemCreate::write_back_flag | GemCreate::private_to_vm_flag;
    require(create.padding == 0 && (create.flags & ~flags) == 0 && create.size != 0);
    if ((create.flags & GemCreate::private_to_vm_flag) != 0) {
      entry_of(vms_, create.vm);
    } else {
      require(create.vm == 0);
    }
    require(create.size <= most_object_bytes, ENOMEM);
    const std::size_t size = (create.size + page_bytes - 1) / page_bytes * page_bytes;
    create.handle = ++last_id_;
    objects_[create.handle] = {std::make_shared<std::vector<std::uint8_t>>(size), create.vm};
  }

  void serve(MmapOffset& where) {
    require(where.flags == 0);
    where.offset = std::uint64_t{where.handle} << offset_shift;
    entry_of(objects_, where.handle).offset = where.offset;
  }

  void serve(const VmBind& bind) {
    require(bind.padding == 0 && bind.stride >= sizeof(BindOperation));
    require(bind.count == 0 || bind.operations != nullptr, EFAULT);
    const auto* operations = static_cast<const std::uint8_t*>(bind.operations);
    for (std::size_t i = 0; i < bind.count; ++i)
      apply(extended<BindOperation>({operations + i * bind.stride, bind.stride}), bind.vm);
  }

  void apply(const BindOperation& operation, std::uint32_t vm_id) {
    const auto [flags, handle, offset, size, address] = operation;
    SimulatedVm& vm = *entry_of(vms_, vm_id);
    require(size != 0 && are_whole_pages(offset, size, address));
    require(is_in_window(address, size) && !vm.overlaps_kernel(address, size));
    if (flags == BindOperation::unbind_flag) {
      require(handle == 0 && offset == 0);
      return vm.unbind(address, size);
    }
    require((flags & BindOperation::repeat_one_page_flag) == 0, EOPNOTSUPP);
    require(flags != 0 && (flags & ~(BindOperation::read_flag | BindOperation::write_flag)) == 0);
    const Object& object = entry_of(objects_, handle);
    require(object.private_to == 0 || object.private_to == vm_id);
    require(offset <= object.pages->size() && size <= object.pages->size() - offset);
    vm.bind(address, {object.pages, offset, size, (flags & BindOperation::read_flag) != 0,
                      (flags & BindOperation::write_flag) != 0});
  }

  void serve(QueueCreate& create) {
    require(create.flags == 0 && create.priority <= QueueCreate::medium_priority);
    Queue queue{entry_of(vms_, create.vm), create.code_base};
    create.queue = ++last_id_;
    queues_[create.queue] = std::move(queue);
  }

  void serve(SyncCreate& create) {
    constexpr std::uint32_t signalled_flag = 1;
    require((create.flags & ~signalled_flag) == 0);
    create.handle = ++last_id_;
    fences_[create.handle] = create.flags == signalled_flag ? Fence::done : Fence::none;
  }

  // A job is over when its submission returns, so no wait takes any time.
  void serve(SyncWait& wait) {
    constexpr std::uint32_t all_flag = 1;
    constexpr std::uint32_t for_submission_flag = 2;
    require(wait.padding == 0 && wait.count != 0);
    require((wait.flags & ~(all_flag | for_submission_flag)) == 0);
    require(wait.handles != nullptr, EFAULT);
    std::uint32_t signalled = 0;
    for (std::uint32_t i = wait.count; i-- > 0;) {
      const Fence fence = entry_of(fences_, wait.handles[i]);
      require(fence != Fence::none || (wait.flags & for_submission_flag) != 0);
      if (fence != Fence::done && fence != Fence::failed) continue;
      wait.first_signalled = i;
      ++signalled;
    }
    require(signalled >= ((wait.flags & all_flag) != 0 ? wait.count : 1), ETIME);
  }

  std::vector<agx::Address> streams_of(const Submit& submit) const {
    require(submit.commands != nullptr, EFAULT);
    std::span rest(static_cast<const std::uint8_t*>(submit.commands), submit.commands_size);
    const auto take = [&](std::size_t size) {
      require(size <= rest.size());
      return std::exchange(rest, rest.subspan(size)).first(size);
    };
    std::vector<agx::Address> streams;
    while (!rest.empty()) {
      const auto header = extended<CommandHeader>(take(sizeof(CommandHeader)));
      require(header.type == CommandHeader::compute, EOPNOTSUPP);
      require(header.render_barrier == no_barrier || header.render_barrier == 0);
      require(header.compute_barrier == no_barrier || header.compute_barrier <= streams.size());
      const auto payload = extended<ComputePayload>(take(header.size));
      require(payload.flags == 0 && payload.stream < payload.stream_end);
      require(payload.timestamps[0] == 0 && payload.timestamps[2] == 0, ENOENT);
      streams.push_back(payload.stream);
    }
    require(!streams.empty() && streams.size() <= params_.most_commands);
    return streams;
  }

  void serve(const Submit& submit) {
    require(submit.flags == 0 && submit.padding == 0);
    const Queue& queue = entry_of(queues_, submit.queue);
    const std::vector<agx::Address> streams = streams_of(submit);
    const std::span syncs(submit.syncs, std::size_t{submit.in_syncs} + submit.out_syncs);
    require(syncs.empty() || submit.syncs != nullptr, EFAULT);
    bool is_held_up = false;
    for (std::size_t i = 0; i < syncs.size(); ++i) {
      require(syncs[i].type == Sync::binary, EOPNOTSUPP);
      require(syncs[i].timeline_value == 0);
      const Fence fence = entry_of(fences_, syncs[i].handle);
      require(i >= submit.in_syncs || fence != Fence::none);
      is_held_up |= i < submit.in_syncs && fence == Fence::endless;
    }
    const Fence fence = is_held_up ? Fence::endless : run(queue, streams);
    for (const Sync& sync : syncs.subspan(submit.in_syncs)) fences_[sync.handle] = fence;
  }

  Fence run(const Queue& queue, std::span<const agx::Address> streams) try {
    cause_ = "the simulation was asked to play that";
    ++submissions_;
    if (simulation_.faults.contains(submissions_)) return Fence::failed;
    if (simulation_.time_outs.contains(submissions_)) return Fence::endless;
    const bool is_g14x = params_.generation >= 14 && params_.clusters > 1;
    for (const agx::Address stream : streams)
      queue.vm->run({stream, queue.code_base, is_g14x}, {seeds_(), simulation_.chance.broken});
    return Fence::done;
  } catch (const interpreter::CutOff& limit) {
    cause_ = limit.what();
    return Fence::endless;
  } catch (const std::runtime_error& fault) {
    cause_ = fault.what();
    return Fence::failed;
  }

  Simulation simulation_;
  Params params_;
  std::mt19937_64 seeds_;
  std::uint64_t submissions_ = 0;
  std::string cause_;
  std::uint32_t last_id_ = 0;  // of any kind, so that one kind never passes for another
  std::map<std::uint32_t, std::shared_ptr<SimulatedVm>> vms_;
  std::map<std::uint32_t, Object> objects_;
  std::map<std::uint32_t, Queue> queues_;
  std::map<std::uint32_t, Fence> fences_;
  std::multimap<void*, Pages> mapped_;
};

}  // namespace

std::unique_ptr<Kernel> simulated_kernel(const Simulation& simulation) {
  return std::make_unique<SimulatedKernel>(simulation);
}

}  // namespace litmus::asahi
