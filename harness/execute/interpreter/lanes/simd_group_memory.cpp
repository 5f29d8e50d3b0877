// Turns a memory instruction into accesses to single words.
#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/interpreter/lanes/simd_group.h"

namespace litmus::interpreter {
namespace {

using agx::Op;

constexpr unsigned word_bytes = 4;

bool is_local(Op op) {
  return op == Op::local_load || op == Op::local_store || op == Op::local_atomic;
}
bool is_atomic(Op op) { return op == Op::atomic || op == Op::local_atomic; }
bool is_store(Op op) { return op == Op::store || op == Op::local_store || op == Op::image_write; }

unsigned element_bytes(const agx::Instruction& instruction) {
  if (instruction.format > agx::Format::i32) throw NotModelled{"this format"};
  return 1U << static_cast<unsigned>(instruction.format);
}

}  // namespace

// The accesses of one instruction, in the order of their lanes.
class SimdGroup::Accesses {
 public:
  Accesses(SimdGroup& group, const Line& line, std::vector<GroupEvent>& events)
      : group_(group), line_(line), events_(events), first_(events.size()) {
    const agx::Instruction& instruction = line.instruction;
    const Op op = instruction.op;
    if (instruction.atomic > agx::AtomicOp::bit_xor) throw NotModelled{"this atomic"};
    common_ = {.kind = GroupEvent::Kind::access,
               .slot = op == Op::image_write ? image_write_slot : instruction.slot,
               .load_id = instruction.dest.is_none() ? LoadId::none : unused_load_id(),
               .offset = line.offset,
               .access = {.kind = is_atomic(op)  ? Access::Kind::atomic
                                  : is_store(op) ? Access::Kind::store
                                                 : Access::Kind::load,
                          .in_threadgroup_memory = is_local(op),
                          .through_image = op == Op::image_load || op == Op::image_write,
                          .coherent = instruction.coherent || is_atomic(op),
                          .atomic = instruction.atomic}};
  }

  void add(unsigned lane, unsigned element, agx::Address address, std::uint32_t operand = 0,
           std::uint32_t expected = 0) {
    GroupEvent event = common_;
    event.access.address = address / word_bytes * word_bytes;
    event.access.operand = operand;
    event.access.expected = expected;
    if (faults_softly(event.access)) {
      group_.registers_.write(interpreter::element(line_.instruction.dest, element), lane, 0);
      return;
    }
    check(address, event.access);

    // Lanes that load one word get one value: compilers rely on such a load being uniform.
    const auto own = std::span(events_).subspan(first_);
    const auto same = std::find_if(own.rbegin(), own.rend(), [&](const GroupEvent& earlier) {
      return earlier.access.address == event.access.address;
    });
    const bool merges = same != own.rend() && same->access == event.access &&
                        event.access.kind != Access::Kind::atomic &&
                        group_.environment_->broken != Rule::uniform_load;
    const std::size_t index = merges ? own.rend() - same - 1 : own.size();
    if (!merges) events_.push_back(event);
    if (event.load_id == LoadId::none) return;
    destinations_.push_back({static_cast<std::uint8_t>(lane), static_cast<std::uint8_t>(element),
                             static_cast<std::uint8_t>(index),
                             static_cast<std::uint8_t>(address % word_bytes * 8)});
  }

  void finish() {
    const bool is_synchronous = common_.access.in_threadgroup_memory;
    group_.barrier_words_.interrupt();
    if (!is_synchronous && common_.slot != image_write_slot &&
        ++group_.in_flight_[common_.slot] > agx::max_pending_per_slot) {
      throw Finding{.kind = Finding::Kind::missing_wait,
                    .what = fmt::format("more than {} accesses are in flight on one wait slot",
                                        agx::max_pending_per_slot)};
    }
    if (common_.load_id == LoadId::none) return;
    group_.pending_loads_.push_back(
        {&line_, common_.load_id, group_.active_, is_synchronous, std::move(destinations_)});
  }

 private:
  LoadId unused_load_id() const {
    for (unsigned number = 1;; ++number) {
      const auto load_id = static_cast<LoadId>(number);
      if (std::none_of(group_.pending_loads_.begin(), group_.pending_loads_.end(),
                       [load_id](const PendingLoad& load) { return load.load_id == load_id; })) {
        return load_id;
      }
    }
  }

  // The hardware would drop a stray store as quietly, but no correct code makes one.
  bool faults_softly(const Access& access) const {
    const Environment& environment = *group_.environment_;
    return environment.launch.soft_faults && line_.instruction.op == Op::load &&
           !environment.initial_word(access.address);
  }

  void check(agx::Address address, const Access& access) const {
    const Environment& environment = *group_.environment_;
    const unsigned bytes = element_bytes(line_.instruction);
    const bool mapped = access.in_threadgroup_memory
                            ? address + bytes <= environment.launch.threadgroup_memory_bytes
                            : environment.initial_word(access.address).has_value();
    if (mapped && address % bytes == 0) return;
    throw Finding{.kind = Finding::Kind::stray_access,
                  .what = fmt::format("{} {}address {:#x}", mapped ? "misaligned" : "stray",
                                      access.in_threadgroup_memory ? "threadgroup " : "", address)};
  }

  SimdGroup& group_;
  const Line& line_;
  std::vector<GroupEvent>& events_;
  std::size_t first_;
  GroupEvent common_;
  std::vector<Destination> destinations_;
};

agx::Address SimdGroup::address_of(const agx::Instruction& instruction, unsigned lane) const {
  const agx::Address base = registers_.read(instruction.src[0], lane);
  const std::uint64_t index = registers_.read_extended(instruction.src[1], lane);
  const agx::Address address = base + (index << instruction.shift) * element_bytes(instruction);
  return is_local(instruction.op) ? address & 0xffff : address;
}

void SimdGroup::access_memory(const Line& line, std::vector<GroupEvent>& events) {
  const agx::Instruction& instruction = line.instruction;
  const Op op = instruction.op;
  const agx::Operand& data = instruction.src[2];
  const unsigned bytes = element_bytes(instruction);
  if (is_store(op) && bytes != word_bytes) throw NotModelled{"a store of less than 32 bits"};
  if (instruction.shift > 2) throw NotModelled{"this shift"};
  if (bytes == word_bytes && (is_store(op) ? data : instruction.dest).width != agx::Width::b32 &&
      !is_atomic(op)) {
    throw NotModelled{"32-bit elements in 16-bit registers"};
  }

  Accesses accesses(*this, line, events);
  for (const unsigned lane : Members(op == Op::store ? storing_lanes() : active_)) {
    const agx::Address address = address_of(instruction, lane);
    const auto value = [&](unsigned index) -> std::uint32_t {
      return data.is_none() ? 0 : registers_.read(element(data, index), lane);
    };
    if (is_atomic(op)) {
      const bool compares = instruction.atomic == agx::AtomicOp::compare_exchange;
      accesses.add(lane, 0, address, value(0), compares ? value(1) : 0);
      continue;
    }
    unsigned packed = 0;
    for (const unsigned position : Members(instruction.mask)) {
      accesses.add(lane, packed, address + position * bytes, value(packed));
      ++packed;
    }
  }
  accesses.finish();
}

agx::Descriptor SimdGroup::descriptor_of(const agx::Instruction& instruction, unsigned lane) const {
  const std::uint64_t which = registers_.read(instruction.src[1], lane);
  if (instruction.src[0].is_none()) {
    const auto state = environment_->texture_states.find(which);
    if (state == environment_->texture_states.end()) {
      throw NotModelled{"a texture state that the preamble has not set"};
    }
    return state->second;
  }
  const agx::Address address = registers_.read(instruction.src[0], lane) + which;
  const auto descriptor = environment_->descriptor_at(address);
  if (!descriptor)
    throw Finding{.kind = Finding::Kind::stray_access,
                  .what = fmt::format("stray descriptor address {:#x}", address)};
  return *descriptor;
}

agx::Image SimdGroup::image_of(const agx::Instruction& instruction, unsigned lane) const {
  const auto read =
      instruction.op == Op::image_write ? agx::read_pbe_descriptor : agx::read_texture_descriptor;
  const std::optional<agx::Image> image = read(descriptor_of(instruction, lane));
  if (!image || instruction.dimension != agx::Dimension::d2) {
    throw NotModelled{"any image but a 2D one of 32-bit integers"};
  }
  return *image;
}

// Outside the image a write does nothing and a load gives zero.
void SimdGroup::access_image(const Line& line, std::vector<GroupEvent>& events) {
  constexpr unsigned alpha_channel = 3;
  const agx::Instruction& instruction = line.instruction;
  const bool writes = instruction.op == Op::image_write;
  const agx::Operand& texel = writes ? instruction.src[4] : instruction.dest;
  if (texel.width != agx::Width::b32) throw NotModelled{"16-bit texels"};

  Accesses accesses(*this, line, events);
  for (const unsigned lane : Members(writes ? storing_lanes() : active_)) {
    const agx::Image image = image_of(instruction, lane);
    std::uint64_t x = registers_.read(instruction.src[2], lane);
    if (environment_->broken == Rule::image_bounds) x %= image.width;
    const std::uint64_t y = registers_.read(element(instruction.src[2], 1), lane);
    const std::uint64_t level = registers_.read(instruction.src[3], lane);
    if (x < image.width && y < image.height && level == 0 && (instruction.mask & 1) != 0) {
      accesses.add(lane, 0, image.texel_address(x, y), writes ? registers_.read(texel, lane) : 0);
    }
    if (writes) continue;
    unsigned packed = 0;
    for (const unsigned channel : Members(instruction.mask)) {
      registers_.write(element(texel, packed++), lane, channel == alpha_channel ? 1 : 0);
    }
  }
  accesses.finish();
}

void SimdGroup::store_constant(const agx::Instruction& instruction) {
  if (!is_preamble_) throw NotModelled{"this instruction outside a preamble"};
  if (instruction.op == Op::texture_state_store) {
    environment_->texture_states[instruction.dest.value] = descriptor_of(instruction, 0);
  } else if (instruction.op == Op::uniform_store) {
    unsigned packed = 0;
    for (const unsigned position : Members(instruction.mask)) {
      environment_->uniforms[instruction.dest.value + position] =
          registers_.read(element(instruction.src[0], packed++), 0);
    }
  }
}

void SimdGroup::deliver(LoadId load_id, std::span<const std::uint32_t> values) {
  const auto load =
      std::find_if(pending_loads_.begin(), pending_loads_.end(),
                   [load_id](const PendingLoad& each) { return each.load_id == load_id; });
  const agx::Instruction& instruction = load->line->instruction;
  const std::uint64_t mask = (1ULL << 8 * element_bytes(instruction)) - 1;
  for (const Destination& destination : load->destinations) {
    registers_.write(element(instruction.dest, destination.element), destination.lane,
                     values[destination.value] >> destination.first_bit & mask);
  }
  pending_loads_.erase(load);
}

}  // namespace litmus::interpreter
