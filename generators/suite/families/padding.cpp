// Message passing with a payload that is padded to 16 bytes. Its padding is not part of it, so a
// store of the whole payload must leave those words alone.
#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"
#include "litmus/value_type.h"

namespace litmus::generators::suite {
namespace {

enum class PaddingShape : std::uint8_t {
  kept,       // the padding keeps its initial values
  copied,     // also when the payload is a copy of one whose padding has others
  neighbour,  // the reader writes the last word of the padding
  flag,       // that word is the flag
};

constexpr std::uint32_t padded_words = 4;

// Fills the padding of the value at word `base`, up to `end`, with locations that `reader` loads.
void fill_padding(const Choice& choice, const std::string& name, std::uint32_t base,
                  std::uint32_t end, ThreadId reader, TestBuilder& program) {
  constexpr Value first_filler = 40;
  for (std::uint32_t word = base + properties_of(choice.payload_type).words; word < end; ++word) {
    const MemoryRef filler =
        program.add_location(name + std::to_string(word), choice.payload,
                             {.initial = first_filler + static_cast<Value>(word), .word = word});
    program.load(program.new_scratch(reader), filler, {});
    program.observe(filler.reference);
  }
}

void build_padding(const Choice& choice, TestBuilder& program) {
  const PaddingShape shape{choice.shape};
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  const ThreadId writer{0};
  const ThreadId reader{1};
  const auto add = [&](const char* name, const Location& location) {
    return program.add_location(name, choice.payload, location);
  };
  const Payload x{add("x", {.word = 0, .type = choice.payload_type})};
  constexpr std::uint32_t last = padded_words - 1;
  const MemoryRef flag =
      shape == PaddingShape::flag ? add("y", {.word = last}) : protocol.add_flag("y");
  fill_padding(choice, "pad", 0, shape >= PaddingShape::neighbour ? last : padded_words, reader,
               program);
  if (shape == PaddingShape::neighbour) {
    const MemoryRef neighbour = add("z", {.word = last});
    program.store(reader, neighbour, 2, {});
    program.observe(neighbour.reference);
  }

  Operand value = Value{1};
  if (shape == PaddingShape::copied) {
    const MemoryRef original =
        add("in", {.initial = 1, .word = padded_words, .type = choice.payload_type});
    fill_padding(choice, "pad", padded_words, 2 * padded_words, reader, program);
    const ThreadRegister loaded = program.new_scratch(writer);
    program.load(loaded, original, {});
    value = loaded.id;
  }
  protocol.write(writer, x, value);
  protocol.release(writer, flag, 1);
  protocol.acquire(reader, flag, 1);
  program.expect(protocol.read(reader, x), 0);
}

// No atomic accesses a composite, so only a twin's payload is a word.
std::optional<Choice> weaken_padding(const Choice& choice) {
  Choice twin = relaxed_twin(choice);
  twin.payload_type = ValueType::u32;
  return twin;
}

}  // namespace

Family padding_family() {
  using enum ValueType;
  using enum Availability;
  return {
      .name = "padding",
      .axes = {shape_axis({"padding_kept", "padding_copied", "padding_neighbour", "padding_flag"}),
               place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup}),
               any_scope(), sync_axis({Sync::relaxed, Sync::atomic, Sync::fence}),
               payload_axis({MemoryKind::buffer, MemoryKind::physical}),
               mask_axis({Mask::none, Mask::buffer}, mask_fits_payload),
               availability_axis({atomic, access, semantics},
                                 [](const Choice& choice) {
                                   return (choice.availability == atomic) ==
                                          (choice.sync == Sync::relaxed);
                                 }),
               payload_type_axis({u32, uvec3, struct1, struct2, struct3},
                                 [](const Choice& choice) {
                                   return (choice.payload_type == u32) ==
                                          (choice.sync == Sync::relaxed);
                                 }),
               addressing_axis()},
      .build = build_padding,
      .weaken = weaken_padding,
      .gate_share = [](const Choice& choice) { return 0.04 * share_for_place(choice.place, 2); },
      .smoke = R"(
            padding_copied .place_cross_wg .scope_dv .sync_atomic .payload_buffer .mask_buffer
                .avail_sem .type_struct1|struct2|struct3
            padding_neighbour .place_cross_wg .scope_dv .sync_atomic .payload_buffer .mask_buffer
                .avail_access .type_uvec3|struct3
          )"};
}

}  // namespace litmus::generators::suite
