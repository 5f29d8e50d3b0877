#include "tests/harness/asahi/fields.h"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

#include "harness/asahi/uapi.h"
#include "harness/compile/mesa/cursor.h"

namespace litmus::asahi {
namespace {

using agx::Address;
using mesa::Cursor;

// A word from which fields are taken. What is left of it is a field too, so no bit goes unseen.
class Word {
 public:
  Word(Fields& fields, std::string name, std::uint64_t value)
      : fields_(fields), name_(std::move(name)), rest_(value) {}
  Word(const Word&) = delete;
  ~Word() { fields_[name_ + ": other bits"] |= rest_; }

  std::uint64_t take(unsigned first, unsigned count) {
    const std::uint64_t value = mesa::bits(rest_, first, count);
    rest_ &= ~mesa::field(first, count);
    return value;
  }

  Word& with(const char* field, unsigned first, unsigned count) {
    fields_[name_ + ": " + field] = take(first, count);
    return *this;
  }

 private:
  Fields& fields_;
  std::string name_;
  std::uint64_t rest_;
};

// Up to the eighth trap after a stop.
void add_program(Fields& fields, const std::string& name, mesa::GpuMemory& memory, Address start) {
  fields[name + ": misalignment"] = start % 128;
  Cursor code(memory, start, name);
  for (int traps = 0; traps < 8;) {
    const std::string at = fmt::format("{}: code at {:#06x}", name, code.offset());
    traps = (fields[at] = code.take(2)) == 0x0008 ? traps + 1 : 0;
  }
}

// Honeykrisp leaves gaps between its ranges, for the preamble to fill, and ours cover them with 0.
void add_uniforms(Fields& fields, mesa::GpuMemory& memory, std::uint64_t bits) {
  Word word(fields, "uniforms", bits);
  const std::uint64_t first = (word.take(0, 8) == 0x3d ? 256 : 0) + word.take(8, 8);
  const std::uint64_t count = (word.take(20, 6) + 63) % 64 + 1;
  Cursor values(memory, word.take(26, 38) << 2, "uniforms");
  for (std::uint64_t half = first; half < first + count; ++half) {
    if (const std::uint64_t value = values.take(2)) fields[fmt::format("uniform {}", half)] = value;
  }
}

void add_usc_words(Fields& fields, mesa::GpuMemory& memory, Address start, Address code_base) {
  Cursor words(memory, start, "USC words");
  for (int position = 0;; ++position) {
    while (words.peek(1) == 0x1d || words.peek(1) == 0x3d) {
      add_uniforms(fields, memory, words.take(8));
    }
    const std::uint64_t tag = fields[fmt::format("USC word {}: tag", position)] = words.peek(1);
    if (tag == 0x9d) {
      Word word(fields, "samplers", words.take(8));
      word.with("start", 8, 8).with("count", 20, 7);
      Word(fields, "sampler", Cursor(memory, word.take(27, 36) << 3, "sampler").take(8))
          .with("highest level", 10, 10)
          .with("filters", 23, 6)
          .with("wrapping", 29, 9);
    } else if (tag == 0x4d) {
      Word(fields, "shared", words.take(4))
          .with("used", 8, 1)
          .with("layout", 10, 6)
          .with("bytes", 24, 8);
    } else if (tag == 0x0d) {
      const Address code = Word(fields, "shader", words.take(6)).take(16, 32);
      add_program(fields, "shader", memory, code_base + code);
    } else if (tag == 0x8d) {
      Word(fields, "registers", words.take(4)).with("count", 8, 5).with("spill size", 18, 4);
    } else if (tag == 0x38) {
      const Address code = Word(fields, "preamble", words.take(8)).take(32, 32);
      return add_program(fields, "preamble", memory, code_base + code);
    } else if (tag == 0x88) {
      fields["no preamble"] = words.take(2);
      return;
    } else {
      words.refuse_word("unknown USC word");
    }
  }
}

void add_submission(Fields& fields, const uapi::Submit& submit) {
  const auto& header = *static_cast<const uapi::CommandHeader*>(submit.commands);
  const auto& compute = *reinterpret_cast<const uapi::ComputePayload*>(&header + 1);
  fields.insert({{"submit: flags", submit.flags},
                 {"submit: bytes of commands", submit.commands_size},
                 {"command: type", header.type},
                 {"command: size", header.size},
                 {"command: render barrier", header.render_barrier},
                 {"command: compute barrier", header.compute_barrier},
                 {"command: flags", compute.flags},
                 {"command: samplers", compute.samplers},
                 {"command: sampler heap", compute.sampler_heap},
                 {"command: stream's misalignment", compute.stream % 1024},
                 {"command: stream's length", compute.stream_end - compute.stream},
                 {"command: helper program", compute.helper_program},
                 {"command: helper's settings", compute.helper_settings},
                 {"command: helper's data", compute.helper_data},
                 {"command: timestamps", compute.timestamps[0] | compute.timestamps[2]}});
}

}  // namespace

void add_request(Fields& fields, unsigned long request, const void* argument) {
  // It has the size and the direction of the structure in it.
  const auto add_code = [&](const std::string& name) { fields[name + ": request"] = request; };
  switch (_IOC_NR(request)) {
    case uapi::GetParams::code.number:
      fields["get params: size"] = static_cast<const uapi::GetParams*>(argument)->size;
      return add_code("get params");
    case uapi::VmCreate::code.number:
      fields["vm: kernel's start"] = static_cast<const uapi::VmCreate*>(argument)->kernel_start;
      fields["vm: kernel's end"] = static_cast<const uapi::VmCreate*>(argument)->kernel_end;
      return add_code("vm");
    case uapi::QueueCreate::code.number:
      fields["queue: flags"] = static_cast<const uapi::QueueCreate*>(argument)->flags;
      fields["queue: priority"] = static_cast<const uapi::QueueCreate*>(argument)->priority;
      fields["queue: code base"] = static_cast<const uapi::QueueCreate*>(argument)->code_base;
      return add_code("queue");
    case uapi::VmBind::code.number:
      fields["bind: stride"] = static_cast<const uapi::VmBind*>(argument)->stride;
      return add_code("bind");
    case uapi::GemCreate::code.number: return add_code("allocate");
    case uapi::MmapOffset::code.number: return add_code("mmap offset");
    case uapi::SyncCreate::code.number: return add_code("sync");
    case uapi::Submit::code.number:
      add_submission(fields, *static_cast<const uapi::Submit*>(argument));
      return add_code("submit");
    default: return;
  }
}

void add_stream(Fields& fields, mesa::GpuMemory& memory, Address stream, Address code_base) {
  Cursor words(memory, stream, "stream");
  Word(fields, "launch", words.take(4))
      .with("uniforms", 1, 3)
      .with("texture states", 4, 5)
      .with("sampler states", 9, 3)
      .with("preamble's registers", 12, 4)
      .with("mode", 27, 2)
      .with("block", 29, 3);
  const Address usc_words = Word(fields, "pipeline", words.take(4)).take(6, 26) << 6;
  add_usc_words(fields, memory, code_base + usc_words, code_base);
  for (const char* size : {"grid", "threadgroup"}) {
    for (const char axis : {'x', 'y', 'z'})
      fields[fmt::format("{} {}", size, axis)] = words.take(4);
  }
  Word(fields, "barrier", words.take(4)).with("caches", 0, 27).with("block", 29, 3);
  Word(fields, "end", words.take(8)).with("block", 29, 3);
}

// The hardware reads the last 8 bytes only of a compressed or linear image.
void add_descriptors(Fields& fields, const std::uint8_t* texture, const std::uint8_t* pbe) {
  std::array<std::uint64_t, 2> words{};
  std::memcpy(words.data(), texture, sizeof words);
  Word(fields, "texture", words[0])
      .with("kind", 0, 16)
      .with("swizzle", 16, 12)
      .with("size", 28, 28);
  Word(fields, "texture's second word", words[1]).with("address", 2, 36).with("layers", 46, 17);
  std::memcpy(words.data(), pbe, sizeof words);
  Word(fields, "PBE", words[0]).with("kind", 0, 16).with("swizzle", 16, 8).with("size", 24, 28);
  Word(fields, "PBE's second word", words[1]).with("address", 0, 36).with("layers", 40, 21);
}

}  // namespace litmus::asahi
