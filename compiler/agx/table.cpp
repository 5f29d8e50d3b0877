// Where every field of every instruction lies. Bit 0 is the lowest bit of the first byte.
#include "compiler/agx/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include "compiler/agx/names.h"

namespace litmus::agx {

Bits::Bits(std::initializer_list<Run> runs) {
  for (const Run& run : runs) runs_.at(size_++) = run;
}

std::uint32_t Bits::extract(Raw raw) const {
  std::uint64_t value = 0;
  for (unsigned i = size_; i-- > 0;) {
    const auto [first, count] = runs_[i];
    value = value << count | (static_cast<std::uint64_t>(raw >> first) & ((1ULL << count) - 1));
  }
  return value;
}

Raw Bits::deposit(std::uint32_t value) const {
  Raw raw = 0;
  std::uint64_t rest = value;
  for (unsigned i = 0; i < size_ && rest != 0; ++i) {
    const auto [first, count] = runs_[i];
    raw |= Raw{rest & ((1ULL << count) - 1)} << first;
    rest >>= count;
  }
  return raw;
}

namespace {

using I = Instruction;
constexpr int dest_position = OperandField::dest_position;

constexpr Raw bit(unsigned position) { return Raw{1} << position; }

template <auto Member>
MemberField member(std::string (*print)(const I&), Bits bits) {
  using Type = std::remove_reference_t<decltype(I{}.*Member)>;
  return {[](const I& i) { return static_cast<std::uint32_t>(i.*Member); },
          [](I& i, std::uint32_t value) { i.*Member = static_cast<Type>(value); }, print, bits};
}

template <auto Member>
MemberField choice(Bits bits) {
  return member<Member>([](const I& i) { return text(i.*Member); }, bits);
}

template <std::size_t Size>
struct Label {
  constexpr Label(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }
  char text[Size]{};
};

// Printed as its label and value, unless it is zero.
template <auto Member, Label Text>
MemberField amount(Bits bits) {
  return member<Member>(
      [](const I& i) {
        return i.*Member == 0 ? std::string() : fmt::format("{} {}", Text.text, i.*Member);
      },
      bits);
}

// Printed as its label when it differs from the default.
template <auto Member, Label Text>
MemberField toggle(unsigned position) {
  return member<Member>(
      [](const I& i) { return std::string(i.*Member == I{}.*Member ? "" : Text.text); },
      {{position, 1}});
}

MemberField mask(unsigned first) {
  return member<&I::mask>(
      [](const I& i) {
        std::string elements;
        for (unsigned e = 0; e < 4; ++e) {
          if ((i.mask >> e & 1) != 0) elements += "xyzw"[e];
        }
        return elements;
      },
      {{first, 4}});
}

MemberField slot(unsigned position) {
  return member<&I::slot>([](const I& i) { return std::string(i.slot == 0 ? "a" : "b"); },
                          {{position, 1}});
}

// Bits 44 and 45 are both set or both clear.
MemberField coherent_again() {
  return member<&I::coherent>([](const I&) { return std::string(); }, {{45, 1}});
}

// Arithmetic keeps the top two bits of each operand's number near the bit `end`, in reverse order.
OperandField alu_dest(unsigned end, const Codec& codec = codec::dest) {
  return {dest_position, &codec, {{9, 6}, {end - 4, 2}, {8, 1}, {7, 1}}};
}

OperandField alu_source(int position, unsigned end, const Codec& codec = codec::source) {
  const unsigned first = 16 + 12 * position;
  const unsigned type_bits = &codec == &codec::float_source ? 6 : &codec == &codec::source ? 4 : 5;
  return {position, &codec, {{first, 6}, {end - 6 - 2 * position, 2}, {first + 6, type_bits}}};
}

std::vector<OperandField> alu_sources(int count, unsigned end, const Codec& codec) {
  std::vector<OperandField> fields;
  fields.reserve(count);
  for (int i = 0; i < count; ++i) fields.push_back(alu_source(i, end, codec));
  return fields;
}

std::vector<OperandField> alu(int sources, unsigned end, const Codec& codec = codec::source) {
  std::vector<OperandField> fields = alu_sources(sources, end, codec);
  const Codec& dest = &codec == &codec::integer_source ? codec::wide_dest
                      : &codec == &codec::half_source  ? codec::half_dest
                                                       : codec::dest;
  fields.insert(fields.begin(), alu_dest(end, dest));
  return fields;
}

std::vector<OperandField> select(const Codec& compared) {
  std::vector<OperandField> fields = alu(2, 80, compared);
  fields.push_back({2, &codec::select_source, {{40, 6}, {70, 2}, {46, 3}, {8, 1}}});
  fields.push_back({3, &codec::select_source, {{52, 6}, {68, 2}, {58, 3}, {8, 1}}});
  return fields;
}

// clang-format off
std::vector<Form> arithmetic_forms() {
  const Codec& integer = codec::integer_source;
  const Codec& real = codec::float_source;
  const MemberField saturate = toggle<&I::saturate, "sat">(6);
  const std::vector scaled{amount<&I::shift, "lsl">({{39, 1}, {52, 2}}), saturate};
  const std::vector field{amount<&I::field_bits, "bits">({{38, 2}, {50, 2}, {63, 1}})};
  return {
    {Op::mov_imm, "mov_imm", 0x62, 4, 6, {alu_dest(48), {0, &codec::number, {{16, 16}}}}, {}},
    {Op::mov_imm, "mov_imm", 0x162, 6, 8, {alu_dest(64), {0, &codec::number, {{16, 32}}}}, {}},
    {Op::get_sr, "get_sr", 0x72, 4, 4, {alu_dest(32)}, {choice<&I::special>({{16, 6}, {26, 2}})}},
    {Op::iadd, "iadd", 0x0e, 8, 8, alu(2, 48, integer), scaled},
    {Op::isub, "isub", 0x0e | bit(27), 8, 8, alu(2, 48, integer), scaled},
    {Op::imad, "imad", 0x1e, 8, 8, alu(3, 64, integer), scaled},
    {Op::imsub, "imsub", 0x1e | bit(27), 8, 8, alu(3, 64, integer), scaled},
    {Op::bfi, "bfi", 0x2e, 8, 8, alu(3, 64), field},
    {Op::bfeil, "bfeil", 0x802e, 8, 8, alu(3, 64), field},
    {Op::extr, "extr", 0x2e | bit(26), 8, 8, alu(3, 64), field},
    {Op::asr, "asr", 0x802e | bit(26), 8, 8, alu(2, 64), {}},
    {Op::bitop, "bitop", 0x7e, 6, 6, alu(2, 48), {choice<&I::truth_table>({{26, 2}, {38, 2}})}},
    {Op::bitrev, "bitrev", 0x3e | bit(26), 6, 6, alu(1, 48), {}},
    {Op::popcount, "popcount", 0x3e | bit(27), 6, 6, alu(1, 48), {}},
    {Op::find_msb, "find_msb", 0x3e | bit(26) | bit(27), 6, 6, alu(1, 48), {}},
    {Op::interleave, "interleave", 0x3e, 6, 6, alu(2, 48), {}},
    {Op::icmpsel, "icmpsel", 0x12, 8, 10, select(codec::source), {choice<&I::condition>({{61, 3}})}},
    {Op::fcmpsel, "fcmpsel", 0x02, 8, 10, select(real), {choice<&I::float_condition>({{61, 3}})}},
    {Op::convert, "convert", 0x803e, 6, 6,
     {alu_dest(48), {0, &codec::source, {{28, 6}, {40, 2}, {34, 4}}}},
     {choice<&I::conversion>({{16, 6}}), toggle<&I::round_to_nearest, "nearest">(26)}},
    {Op::fadd, "fadd", 0x2a, 4, 6, alu(2, 48, real), {saturate}},
    {Op::fmul, "fmul", 0x1a, 4, 6, alu(2, 48, real), {saturate}},
    {Op::ffma, "ffma", 0x3a, 6, 8, alu(3, 64, real), {saturate}},
    {Op::hadd, "hadd", 0x26, 4, 6, alu(2, 48, codec::half_source), {saturate}},
    {Op::hmul, "hmul", 0x16, 4, 6, alu(2, 48, codec::half_source), {saturate}},
    {Op::hfma, "hfma", 0x36, 6, 8, alu(3, 64, codec::half_source), {saturate}},
    {Op::funary, "funary", 0x0a, 4, 6, alu(1, 48, real),
     {choice<&I::float_function>({{28, 6}}), saturate}},
  };
}

std::vector<Form> lane_and_control_forms() {
  const Codec& real = codec::float_source;
  const auto quad = toggle<&I::whole_simdgroup, "quad">;
  const MemberField nest = amount<&I::nest, "nest">({{11, 2}});
  const std::vector on_integers{choice<&I::condition>({{13, 3}, {8, 1}}), nest};
  const std::vector on_floats{choice<&I::float_condition>({{13, 3}, {8, 1}}), nest};
  const std::vector integers = alu_sources(2, 48, codec::source);
  const std::vector floats = alu_sources(2, 48, real);
  const std::vector target{amount<&I::target, "by">({{16, 32}})};
  return {
    {Op::icmp_ballot, "icmp_ballot", 0x32, 8, 8, alu(2, 48),
     {choice<&I::condition>({{61, 3}, {47, 1}}), quad(48)}},
    {Op::fcmp_ballot, "fcmp_ballot", 0x22, 8, 8, alu(2, 48, real),
     {choice<&I::float_condition>({{61, 3}, {47, 1}}), quad(48)}},
    {Op::shuffle, "shuffle", 0x6f, 6, 6, alu(2, 48), {choice<&I::shuffle_mode>({{38, 2}}), quad(26)}},
    {Op::reduce, "reduce", 0x806f, 6, 6, alu(1, 48),
     {choice<&I::reduction>({{28, 1}, {38, 3}, {47, 1}}), toggle<&I::prefix, "prefix">(30), quad(29)}},
    {Op::if_icmp, "if_icmp", 0x052, 6, 6, integers, on_integers},
    {Op::else_icmp, "else_icmp", 0x252, 6, 6, integers, on_integers},
    {Op::while_icmp, "while_icmp", 0x452, 6, 6, integers, on_integers},
    {Op::if_fcmp, "if_fcmp", 0x042, 6, 6, floats, on_floats},
    {Op::else_fcmp, "else_fcmp", 0x242, 6, 6, floats, on_floats},
    {Op::while_fcmp, "while_fcmp", 0x442, 6, 6, floats, on_floats},
    {Op::pop_exec, "pop_exec", 0x652, 6, 6, {}, {nest}},
    {Op::jmp_any, "jmp_any", 0xc000, 6, 6, {}, target},
    {Op::jmp_none, "jmp_none", 0xc020, 6, 6, {}, target},
    {Op::stop, "stop", 0x88, 2, 2, {}, {}},
    {Op::trap, "trap", 0x08, 2, 2, {}, {}},
  };
}

std::vector<Form> memory_forms() {
  const OperandField base{0, &codec::device_base, {{16, 4}, {36, 4}, {27, 1}}};
  const OperandField index{1, &codec::device_index, {{20, 4}, {32, 4}, {56, 8}, {24, 2}}};
  const Bits data{{10, 6}, {40, 2}, {49, 1}};
  const Raw device = bit(26) | bit(46) | bit(47);
  const std::vector transfer{amount<&I::shift, "lsl">({{42, 2}}), choice<&I::format>({{7, 3}, {48, 1}}),
                             mask(52), toggle<&I::coherent, "coherent">(44), coherent_again(), slot(30)};

  const OperandField local_base{0, &codec::local_base, {{16, 6}, {58, 2}, {22, 2}}};
  const OperandField local_index{1, &codec::local_index, {{28, 6}, {48, 10}, {34, 1}}};
  const Bits local_data{{9, 6}, {60, 2}, {8, 1}};
  const std::vector local_transfer{choice<&I::format>({{24, 4}}), mask(36)};
  return {
    {Op::load, "load", 0x05 | device, 8, 8, {{dest_position, &codec::vector, data}, base, index}, transfer},
    {Op::store, "store", 0x45 | device, 8, 8, {base, index, {2, &codec::vector, data}}, transfer},
    {Op::atomic, "atomic", 0x15 | bit(26) | bit(31) | bit(44) | bit(46), 8, 8,
     {{dest_position, &codec::atomic_dest, {{10, 6}, {40, 2}, {47, 1}}}, base, index, {2, &codec::word, {{48, 8}}}},
     {choice<&I::atomic>({{6, 4}}), toggle<&I::multi_die, "multi_die">(45), slot(30)}},
    {Op::local_load, "local_load", 0x8069, 8, 8,
     {{dest_position, &codec::vector, local_data}, local_base, local_index}, local_transfer},
    {Op::local_store, "local_store", 0x8029, 8, 8,
     {local_base, local_index, {2, &codec::vector, local_data}}, local_transfer},
    {Op::local_atomic, "local_atomic", 0x8019 | bit(36) | bit(47), 10, 10,
     {{dest_position, &codec::local_atomic_dest, {{9, 6}, {60, 2}, {8, 1}, {38, 1}}}, local_base, local_index,
      {2, &codec::word, {{64, 8}}}},
     {choice<&I::atomic>({{24, 4}})}},
    {Op::uniform_store, "uniform_store", 0x3d0000c5 | bit(47), 8, 8,
     {{dest_position, &codec::uniform_half, {{20, 4}, {32, 4}, {56, 8}}}, {0, &codec::vector, {{10, 6}, {40, 2}}}},
     {mask(52)}},
    {Op::wait, "wait", 0x38, 2, 2, {}, {slot(8)}},
  };
}

std::vector<Form> image_barrier_and_pixel_forms() {
  const MemberField coherent = toggle<&I::coherent, "coherent">(44);
  const std::vector<OperandField> state{{dest_position, &codec::number, {{8, 7}}},
                                        {0, &codec::state_base, {{59, 5}}},
                                        {1, &codec::state_offset, {{26, 24}, {58, 1}}}};
  const OperandField samples{0, &codec::half_or_number, {{9, 6}, {24, 2}, {8, 1}}};
  return {
    {Op::image_load, "image_load", 0x71 | bit(45) | bit(46) | bit(53), 8, 12,
     {{dest_position, &codec::vector, {{9, 6}, {72, 2}, {8, 1}}},
      {0, &codec::heap, {{64, 5}, {39, 1}}},
      {1, &codec::texture, {{32, 6}, {78, 2}, {38, 2}}},
      {2, &codec::coordinates, {{16, 6}, {74, 2}, {22, 1}, {47, 1}}},
      {3, &codec::level, {{24, 6}, {76, 2}, {54, 1}}},
      {4, &codec::state_or_half, {{56, 6}, {92, 2}, {62, 1}}}},
     {choice<&I::dimension>({{40, 3}, {71, 1}}), mask(48),
      toggle<&I::writable_image, "read_only">(43), coherent, slot(63)}},
    {Op::image_write, "image_write", 0xf1 | bit(23) | bit(43) | bit(46), 6, 8,
     {{0, &codec::heap, {{48, 5}, {39, 1}}},
      {1, &codec::texture, {{32, 6}, {62, 2}, {38, 2}}},
      {2, &codec::coordinates, {{16, 6}, {58, 2}, {22, 1}, {47, 1}}},
      {3, &codec::half_or_number, {{24, 6}, {60, 2}, {31, 1}}},
      {4, &codec::vector, {{9, 6}, {56, 2}, {8, 1}}}},
     {choice<&I::dimension>({{40, 3}, {55, 1}}), coherent, coherent_again()}},
    {Op::texture_state_store, "texture_state_store", 0xed | bit(20), 8, 8, state, {slot(16)}},
    {Op::sampler_state_store, "sampler_state_store", 0xad | bit(20), 8, 8, state, {slot(16)}},
    {Op::threadgroup_barrier, "threadgroup_barrier", 0x68, 2, 2, {}, {}},
    {Op::memory_barrier, "memory_barrier", 0xf5, 2, 2, {}, {choice<&I::barrier>({{8, 8}})}},
    {Op::sample_mask, "sample_mask", 0xc1, 4, 4,
     {samples, {1, &codec::half_or_number, {{16, 6}, {26, 2}, {23, 1}}}}, {}},
    {Op::zs_emit, "zs_emit", 0x41, 4, 4,
     {samples, {1, &codec::depth_stencil, {{16, 6}, {26, 2}, {29, 2}}}}, {}},
    {Op::iterate, "iterate", 0x8021 | bit(30), 8, 8,
     {{dest_position, &codec::vector, {{9, 6}, {56, 2}, {8, 1}}},
      {0, &codec::state_or_half, {{16, 6}, {58, 2}, {23, 1}}}}, {}},
    {Op::pixel_wait, "pixel_wait", 0x48, 4, 4, {{0, &codec::number, {{8, 10}}}}, {}},
  };
}
// clang-format on

Raw fixed_bits(const Form& form) {
  Raw fields = form.short_size == form.long_size ? 0 : bit(long_bit);
  for (const OperandField& field : form.operands) fields |= field.bits.deposit(~0U);
  for (const MemberField& field : form.members) fields |= field.bits.deposit(~0U);
  // The width of its destination is what tells the two forms of mov_imm apart.
  if (form.op == Op::mov_imm) fields &= ~bit(8);
  return ~fields;
}

std::vector<Form> all_forms() {
  std::vector<Form> all;
  for (const auto part :
       {arithmetic_forms, lane_and_control_forms, memory_forms, image_barrier_and_pixel_forms}) {
    for (Form& form : part()) {
      form.fixed = fixed_bits(form);
      all.push_back(std::move(form));
    }
  }
  return all;
}

}  // namespace

std::span<const Form> forms() {
  static const std::vector<Form> table = all_forms();
  return table;
}

std::span<const Form> forms_of(Op op) {
  const std::span<const Form> all = forms();
  const auto first =
      std::partition_point(all.begin(), all.end(), [op](const Form& form) { return form.op < op; });
  return {first, std::find_if(first, all.end(), [op](const Form& form) { return form.op != op; })};
}

}  // namespace litmus::agx
