// Each codec sees its operand's bits gathered into one number; table.cpp says where they lie.
#include "compiler/agx/table.h"

namespace litmus::agx {
namespace {

using Hint = Operand::Hint;
using U = std::uint32_t;

constexpr U flag(bool set, unsigned position) { return U{set} << position; }
constexpr bool has(U bits, unsigned position) { return (bits >> position & 1) != 0; }
constexpr Width width_from(bool is_32) { return is_32 ? Width::b32 : Width::b16; }
constexpr bool is_32(const Operand& operand) { return operand.width == Width::b32; }

// A wide register starts at an even half, so one that does not fails the comparison.
constexpr Operand aligned_reg(U half, Width width) {
  return reg(width == Width::b16 ? half : half & ~1U, width);
}

// Bits 0-7 the half, 8 32 bits, 9 cache. 64 bits is 32 bits with an odd half.
U pack_dest(const Operand& o) {
  return o.value | flag(o.width == Width::b64, 0) | flag(o.width != Width::b16, 8) |
         flag(o.hint == Hint::cache, 9);
}

template <bool IsWide>
Operand unpack_dest(U bits) {
  const bool is_64 = IsWide && has(bits, 8) && has(bits, 0);
  Operand o = aligned_reg(bits & 0xff, is_64 ? Width::b64 : width_from(has(bits, 8)));
  o.hint = has(bits, 9) ? Hint::cache : Hint::none;
  return o;
}

U pack_hint(const Operand& o) { return (static_cast<U>(o.hint) + 1) << 8; }

Operand hinted_reg(U bits, Width width) {
  Operand o = aligned_reg(bits & 0xff, width);
  const U hint = bits >> 8 & 3;
  o.hint = hint == 0 ? Hint::none : static_cast<Hint>(hint - 1);
  return o;
}

// Bits 0-7 the value, and 8-11 what it is: 0000 an immediate, 01wn a uniform with a ninth bit n,
// and 00hh, 10hh, 11hh a register of 16, 32, 64 bits with a hint.
U pack_source(const Operand& o) {
  if (o.is_uniform()) return o.value | flag(is_32(o), 9) | flag(true, 10);
  if (!o.is_register()) return o.value;
  return o.value | pack_hint(o) | flag(o.width == Width::b64, 10) | flag(o.width != Width::b16, 11);
}

template <bool IsWide>
Operand unpack_source(U bits) {
  const U type = bits >> 8 & 0xf;
  if (type == 0) return immediate(bits & 0xff);
  if (type >> 2 == 1) return uniform(bits & 0x1ff, width_from(has(bits, 9)));
  return hinted_reg(bits, IsWide && has(bits, 10) ? Width::b64 : width_from(has(bits, 11)));
}

U pack_value(const Operand& o) { return o.value; }

// A 16-bit register or an immediate, told apart by the bit above the value.
template <unsigned ValueBits, bool SetMeansImmediate>
constexpr Codec half_or_immediate{
    [](const Operand& o) {
      return o.value | flag(o.is_immediate() == SetMeansImmediate, ValueBits);
    },
    [](U bits) {
      return has(bits, ValueBits) == SetMeansImmediate ? immediate(bits & ((1U << ValueBits) - 1))
                                                       : reg(bits & 0xff, Width::b16);
    }};

// A 32-bit register or none, told apart by these bits.
template <U Present>
constexpr Codec optional_word{[](const Operand& o) { return o.is_none() ? 0 : o.value | Present; },
                              [](U bits) {
                                return (bits & Present) != 0 ? aligned_reg(bits & 0xff, Width::b32)
                                                             : Operand{};
                              }};

}  // namespace

namespace codec {

const Codec dest{pack_dest, unpack_dest<false>};
const Codec wide_dest{pack_dest, unpack_dest<true>};
const Codec source{pack_source, unpack_source<false>};
const Codec integer_source{
    [](const Operand& o) { return pack_source(o) | flag(o.sign_extend, 12); },
    [](U bits) {
      Operand o = unpack_source<true>(bits);
      o.sign_extend = has(bits, 12);
      return o;
    }};
const Codec float_source{
    [](const Operand& o) { return pack_source(o) | flag(o.absolute, 12) | flag(o.negate, 13); },
    [](U bits) {
      Operand o = unpack_source<false>(bits);
      o.absolute = has(bits, 12);
      o.negate = has(bits, 13);
      return o;
    },
    true};
const Codec half_dest{pack_dest, [](U bits) { return unpack_dest<false>(bits & ~0x100U); }};
// As a float source, without the bit that makes a register wide.
const Codec half_source{
    [](const Operand& o) { return pack_source(o) | flag(o.absolute, 11) | flag(o.negate, 12); },
    [](U bits) {
      Operand o = unpack_source<false>(bits & 0x7ff);
      o.width = Width::b16;
      o.absolute = has(bits, 11);
      o.negate = has(bits, 12);
      return o;
    },
    true};
// Bits 8-10: 100 an immediate, 11n a uniform, 0hh a register. Bit 11 is the destination's width.
const Codec select_source{
    [](const Operand& o) {
      if (o.is_immediate()) return o.value | flag(true, 10);
      return o.value | (o.is_uniform() ? 3U << 9 : pack_hint(o)) | flag(is_32(o), 11);
    },
    [](U bits) {
      const Width width = width_from(has(bits, 11));
      if (!has(bits, 10)) return hinted_reg(bits, width);
      return has(bits, 9) ? uniform(bits & 0x1ff, width) : immediate(bits & 0xff);
    }};
const Codec number{pack_value, immediate};

const Codec vector{[](const Operand& o) { return o.value | flag(is_32(o), 8); },
                   [](U bits) { return aligned_reg(bits & 0xff, width_from(has(bits, 8))); }};
const Codec word{pack_value, [](U bits) { return aligned_reg(bits, Width::b32); }};
const Codec atomic_dest = optional_word<0x100>;
const Codec local_atomic_dest = optional_word<0x300>;
const Codec device_base{[](const Operand& o) { return o.value | flag(o.is_uniform(), 8); },
                        [](U bits) {
                          return has(bits, 8) ? uniform(bits & 0xfe, Width::b64)
                                              : reg(bits & 0xfe, Width::b64);
                        }};
// Bits 0-15 the value, 16 immediate, 17 zero-extended.
const Codec device_index{[](const Operand& o) {
                           return o.value | flag(o.is_immediate(), 16) | flag(!o.sign_extend, 17);
                         },
                         [](U bits) {
                           Operand o = has(bits, 16) ? immediate(bits & 0xffff)
                                                     : aligned_reg(bits & 0xff, Width::b32);
                           o.sign_extend = !has(bits, 17);
                           return o;
                         }};
// Bits 8-9: 00 a register, 10 zero, n1 a uniform with a ninth bit n.
const Codec local_base{[](const Operand& o) {
                         if (o.is_uniform())
                           return (o.value & 0xff) | flag(true, 8) | flag(has(o.value, 8), 9);
                         return o.value | flag(o.is_immediate(), 9);
                       },
                       [](U bits) {
                         if (has(bits, 8))
                           return uniform((bits & 0xff) | flag(has(bits, 9), 8), Width::b16);
                         return has(bits, 9) ? immediate(0) : reg(bits & 0xff, Width::b16);
                       }};
const Codec local_index = half_or_immediate<16, true>;
const Codec uniform_half{pack_value, [](U bits) { return uniform(bits & 0x1ff, Width::b16); }};
const Codec half_or_number = half_or_immediate<8, true>;

// Bits 0-7 the half, 8 discard, 9 16 bits.
const Codec coordinates{[](const Operand& o) {
                          return o.value | flag(o.hint == Hint::discard, 8) | flag(!is_32(o), 9);
                        },
                        [](U bits) {
                          Operand o = aligned_reg(bits & 0xff, width_from(!has(bits, 9)));
                          o.hint = has(bits, 8) ? Hint::discard : Hint::none;
                          return o;
                        }};
const Codec level{
    [](const Operand& o) { return o.value | flag(o.is_register(), 8); },
    [](U bits) { return has(bits, 8) ? reg(bits & 0xff, Width::b16) : uniform(bits, Width::b16); }};
const Codec heap{
    [](const Operand& o) { return o.is_none() ? 0 : o.value / 4 | flag(true, 5); },
    [](U bits) { return has(bits, 5) ? uniform((bits & 0x1f) * 4, Width::b64) : Operand{}; }};
const Codec state_base{[](const Operand& o) { return o.value / 4; },
                       [](U bits) { return uniform(bits * 4, Width::b64); }};
const Codec state_offset{[](const Operand& o) { return o.value | flag(o.is_immediate(), 24); },
                         [](U bits) {
                           return has(bits, 24) ? immediate(bits & 0xffffff)
                                                : aligned_reg(bits & 0xff, Width::b32);
                         }};
// Bits 8-9: 00 a texture state, 01 one chosen by a register, 11 a byte offset in a register.
const Codec texture{
    [](const Operand& o) { return o.value | flag(o.is_register(), 8) | flag(is_32(o), 9); },
    [](U bits) {
      return has(bits, 8) ? aligned_reg(bits & 0xff, width_from(has(bits, 9)))
                          : immediate(bits & 0xff);
    }};
const Codec state_or_half = half_or_immediate<8, false>;
// Bits 0-7 the half, 8 a depth, 9 a stencil value.
const Codec depth_stencil{
    [](const Operand& o) { return o.value | flag(o.width != Width::b16, 8) | flag(!is_32(o), 9); },
    [](U bits) {
      return aligned_reg(bits & 0xff,
                         has(bits, 8) && has(bits, 9) ? Width::b64 : width_from(has(bits, 8)));
    }};

}  // namespace codec
}  // namespace litmus::agx
