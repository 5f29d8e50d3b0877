// A G13 instruction as data. Registers and uniforms are numbered in 16-bit halves: r1 is 2, r1h
// is 3.
#pragma once

#include <array>
#include <cstdint>

namespace litmus::agx {

inline constexpr unsigned simd_width = 32;
inline constexpr unsigned register_halves = 256;
inline constexpr unsigned uniform_halves = 512;
inline constexpr unsigned wait_slots = 2;
inline constexpr unsigned max_pending_per_slot = 8;

enum class Width : std::uint8_t { b16, b32, b64 };

constexpr unsigned halves(Width width) { return 1U << static_cast<unsigned>(width); }

struct Operand {
  enum class Kind : std::uint8_t { none, immediate, reg, uniform };
  // For the register cache. A discarded register holds nothing afterwards.
  enum class Hint : std::uint8_t { none, cache, discard };

  Kind kind = Kind::none;
  Width width = Width::b16;
  Hint hint = Hint::none;
  bool sign_extend = false;  // sources of iadd and imad; the index of a device access
  bool absolute = false;     // float sources
  bool negate = false;       // float sources
  std::uint32_t value = 0;

  bool is_none() const { return kind == Kind::none; }
  bool is_immediate() const { return kind == Kind::immediate; }
  bool is_register() const { return kind == Kind::reg; }
  bool is_uniform() const { return kind == Kind::uniform; }
  bool operator==(const Operand&) const = default;
};

// 8 bits in arithmetic (a small float in float arithmetic), 16 as an index, 32 in mov_imm.
constexpr Operand immediate(std::uint32_t value) {
  return {.kind = Operand::Kind::immediate, .value = value};
}
constexpr Operand reg(std::uint32_t half, Width width = Width::b32) {
  return {.kind = Operand::Kind::reg, .width = width, .value = half};
}
constexpr Operand uniform(std::uint32_t half, Width width = Width::b32) {
  return {.kind = Operand::Kind::uniform, .width = width, .value = half};
}

// An immediate in float arithmetic: a sign, three bits of exponent and four of fraction.
constexpr float small_float(std::uint32_t bits) {
  const unsigned exponent = bits >> 4 & 7;
  const unsigned fraction = bits & 15;
  const unsigned in_128ths = exponent == 0 ? fraction << 1 : (fraction | 16) << exponent;
  return static_cast<float>(in_128ths) / ((bits & 0x80) != 0 ? -128.0F : 128.0F);
}

// In the comments a, b, c and d are the sources, and other names are members of Instruction.
enum class Op : std::uint8_t {
  mov_imm,  // a
  get_sr,   // special
  iadd,     // a + (b << shift); dest and sources may have 64 bits
  isub,     // a - (b << shift)
  imad,     // a * b + (c << shift); dest and c may have 64 bits
  imsub,    // a * b - (c << shift)
  // With m the low field_bits bits (0 means all 32), and c taken modulo 128:
  bfi,    // (a & ~(m << c)) | ((b & m) << c); with a = 0, a left shift
  bfeil,  // (a & ~m) | ((b >> c) & m); with a = 0, a right shift
  extr,   // ((b:a) >> c) & m
  asr,    // a >> b, signed
  bitop,  // truth_table of a and b
  bitrev,
  popcount,
  find_msb,
  interleave,  // the low 16 bits of a in the even bits, of b in the odd
  icmpsel,     // condition(a, b) ? c : d. The condition is not an inverted one; c and d are as
  fcmpsel,     // wide as dest
  convert,     // conversion of a
  fadd,
  fmul,
  ffma,
  hadd,  // the same three, with no operand of more than 16 bits
  hmul,
  hfma,
  funary,  // float_function of a

  icmp_ballot,  // the active lanes in which condition(a, b)
  fcmp_ballot,
  shuffle,  // a of the lane that shuffle_mode and b name
  reduce,   // reduction of a over the active lanes, or with `prefix` over those below this one

  // r0l counts how many levels deep a lane is switched off, and must be zeroed before the first of
  // these. A lane is active while it is 0.
  if_icmp,     // off lanes: += nest. On lanes: 1 unless condition(a, b)
  else_icmp,   // on lanes: nest. Lanes at 1: 0 if condition(a, b)
  while_icmp,  // lanes below nest: 0 if condition(a, b), else nest
  if_fcmp,
  else_fcmp,
  while_fcmp,
  pop_exec,  // -= nest, down to 0
  jmp_any,   // to this instruction's offset + target, if any lane is active
  jmp_none,
  stop,
  trap,

  // a is the base, b the index, c the value. Device: a has 64 bits, and the address is
  // a + (b << shift) * sizeof(format). Threadgroup: a (bytes) and b (elements) have 16 bits.
  // A compare-exchange takes the new value in c and the expected one in the register after it.
  load,
  store,
  atomic,  // dest may be none
  local_load,
  local_store,
  local_atomic,
  uniform_store,  // the halves of a that mask names, to the uniforms from dest; preamble only
  wait,           // for the accesses on slot

  // a is a 64-bit uniform and b a register with the descriptor's byte offset from it, or a is none
  // and b a texture state. c is x, with y in the next register, and d the level.
  image_load,           // d is a 16-bit register or uniform; the fifth source is a sampler
  image_write,          // the fifth source is the first of four registers
  texture_state_store,  // the descriptor at a + b becomes texture state dest; preamble only
  sampler_state_store,

  threadgroup_barrier,
  memory_barrier,  // barrier

  // Of the samples in a, those in b take the depth and stencil tests, and the rest are killed:
  // a = 255, b = 0 is a demote.
  sample_mask,
  // The samples in a take the tests. b is their depth (32 bits), stencil (16) or both (64).
  zs_emit,
  iterate,     // the varying of coefficient register a
  pixel_wait,  // for earlier fragments of the pixel to be done with the tile's parts that a names
};

enum class Condition : std::uint8_t {
  eq = 0,
  ult = 1,
  ugt = 2,
  seq = 4,
  slt = 5,
  sgt = 6,
  ne = 8,
  uge = 9,
  ule = 10,
  sne = 12,
  sge = 13,
  sle = 14,
};

// Adding inverted_condition to a condition of either type negates it.
inline constexpr unsigned inverted_condition = 8;
enum class FloatCondition : std::uint8_t {
  eq = 0,
  lt = 1,
  gt = 2,
  least = 3,  // also if only b is a NaN
  ge = 5,
  le = 6,
  greatest = 7,  // likewise
  ne = 8
};

// Bit (a + 2 * b) is the result.
enum class TruthTable : std::uint8_t {
  not_a = 0b0101,
  a_xor_b = 0b0110,
  a_and_b = 0b1000,
  a = 0b1010,
  a_or_b = 0b1110,
};

enum class SpecialRegister : std::uint8_t {
  threadgroup_in_grid_x = 0,
  threadgroup_in_grid_y = 1,
  threadgroup_in_grid_z = 2,
  threadgroup_size_x = 4,
  threadgroup_size_y = 5,
  threadgroup_size_z = 6,
  dispatch_threadgroup_size_x = 8,
  dispatch_threadgroup_size_y = 9,
  dispatch_threadgroup_size_z = 10,
  samples_log2 = 14,
  thread_in_threadgroup_x = 48,
  thread_in_threadgroup_y = 49,
  thread_in_threadgroup_z = 50,
  thread_index_in_threadgroup = 51,
  thread_index_in_simdgroup = 52,
  simdgroup_index_in_threadgroup = 53,
  active_index_in_quad = 56,
  active_count_in_quad = 57,
  active_index_in_simdgroup = 58,
  active_count_in_simdgroup = 59,
  coverage_mask = 60,
  is_active_thread = 63,  // 0 in a lane that began as a helper; a demote does not change it
  thread_in_grid_x = 80,  // the pixel, in a fragment shader
  thread_in_grid_y = 81,
  thread_in_grid_z = 82,
  input_sample_mask = 124,
};

enum class AtomicOp : std::uint8_t {
  add,
  sub,
  exchange,
  compare_exchange,
  umin,
  smin,
  umax,
  smax,
  bit_and,
  bit_or,
  bit_xor,
};

enum class Reduction : std::uint8_t {
  bit_and = 0,
  fadd = 1,
  bit_or = 2,
  fmul = 3,
  bit_xor = 4,
  fmin = 5,
  fmax = 7,
  add = 16,
  smin = 20,
  smax = 22,
  umin = 28,
  umax = 30,
};

enum class Conversion : std::uint8_t {
  u8_to_f = 0,
  s8_to_f = 1,
  f_to_u16 = 4,
  f_to_s16 = 5,
  u16_to_f = 6,
  s16_to_f = 7,
  f_to_u32 = 8,
  f_to_s32 = 9,
  u32_to_f = 10,
  s32_to_f = 11,
};

enum class FloatFunction : std::uint8_t {
  floor = 0,
  rsqrt_for_sqrt = 1,  // finite and not 0 at either end, so that a times it is the square root
  dfdx = 4,
  dfdy = 6,
  reciprocal = 8,
  rsqrt = 9,
  log2 = 12,
  exp2 = 13,
  ceil = 16,
  trunc = 32,
  round_even = 48,
};

enum class ShuffleMode : std::uint8_t { lane, lane_xor, up, down };
enum class Format : std::uint8_t { i8, i16, i32 };
enum class Dimension : std::uint8_t { d1, d1_array, d2, d2_array };

// The byte after f5. Only whole sequences of these have a known meaning.
enum class BarrierWord : std::uint8_t {
  threadgroup = 0x96,
  device_1 = 0x33,
  device_2 = 0x9a,
  device_3 = 0x9e,
  device_4 = 0x03,
  device_5 = 0x99,
  device_6 = 0x9d,
  image_1 = 0xaa,
  image_2 = 0xae,
  image_3 = 0xa9,
  image_4 = 0xad,
  memory_to_texture = 0x40,
};

inline constexpr std::array device_barrier{
    BarrierWord::threadgroup, BarrierWord::device_1, BarrierWord::device_2, BarrierWord::device_3,
    BarrierWord::device_4,    BarrierWord::device_5, BarrierWord::device_6};

// Follows an image write. A control barrier over images has its execution barrier in the middle.
inline constexpr std::array image_barrier{BarrierWord::image_1, BarrierWord::image_2,
                                          BarrierWord::image_3, BarrierWord::image_4};

inline constexpr std::array after_image_atomic{BarrierWord::threadgroup,      BarrierWord::device_2,
                                               BarrierWord::image_1,          BarrierWord::image_2,
                                               BarrierWord::image_3,          BarrierWord::image_4,
                                               BarrierWord::memory_to_texture};

// An operation reads only the members that its row of the table names.
struct Instruction {
  Op op = Op::stop;
  Operand dest;
  std::array<Operand, 5> src{};

  Condition condition = Condition::eq;
  FloatCondition float_condition = FloatCondition::eq;
  std::uint8_t nest = 1;
  std::int32_t target = 0;

  std::uint8_t shift = 0;
  std::uint8_t field_bits = 0;
  bool saturate = false;
  TruthTable truth_table = TruthTable::a;
  SpecialRegister special = SpecialRegister::threadgroup_in_grid_x;
  Conversion conversion = Conversion::u32_to_f;
  bool round_to_nearest = false;
  FloatFunction float_function = FloatFunction::floor;

  bool whole_simdgroup = true;  // else each quad by itself
  ShuffleMode shuffle_mode = ShuffleMode::lane;
  Reduction reduction = Reduction::add;
  bool prefix = false;

  Format format = Format::i32;
  std::uint8_t mask = 1;  // which of four neighbouring elements; their registers are packed
  std::uint8_t slot = 0;
  bool coherent = false;
  AtomicOp atomic = AtomicOp::add;
  bool multi_die = false;  // set in atomics for the larger chips
  Dimension dimension = Dimension::d2;
  bool writable_image = true;  // clear in a load from an image that nothing writes
  BarrierWord barrier = BarrierWord::threadgroup;

  bool operator==(const Instruction&) const = default;
};

}  // namespace litmus::agx
