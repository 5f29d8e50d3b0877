// The words for an instruction's members in a listing. Private to table.cpp.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/agx/instruction.h"

namespace litmus::agx {

// A value with no name is shown as its number.
template <typename Enum>
std::string look_up(Enum value, std::initializer_list<std::pair<Enum, std::string_view>> names) {
  for (const auto& [known, word] : names) {
    if (known == value) return std::string(word);
  }
  return "#" + std::to_string(static_cast<unsigned>(value));
}

// Each enumerator is listed under its own name.
#define NAMED(enumerator) {decltype(value)::enumerator, #enumerator}

inline std::string text(Condition value) {
  return look_up(value, {NAMED(eq), NAMED(ult), NAMED(ugt), NAMED(seq), NAMED(slt), NAMED(sgt),
                         NAMED(ne), NAMED(uge), NAMED(ule), NAMED(sne), NAMED(sge), NAMED(sle)});
}

inline std::string text(FloatCondition value) {
  return look_up(value, {NAMED(least), NAMED(greatest), NAMED(eq), NAMED(lt), NAMED(gt), NAMED(ge),
                         NAMED(le), NAMED(ne)});
}

inline std::string text(TruthTable value) {
  return look_up(value, {NAMED(not_a), NAMED(a_xor_b), NAMED(a_and_b), NAMED(a), NAMED(a_or_b)});
}

inline std::string text(SpecialRegister value) {
  return look_up(value, {NAMED(threadgroup_in_grid_x),
                         NAMED(threadgroup_in_grid_y),
                         NAMED(threadgroup_in_grid_z),
                         NAMED(threadgroup_size_x),
                         NAMED(threadgroup_size_y),
                         NAMED(threadgroup_size_z),
                         NAMED(dispatch_threadgroup_size_x),
                         NAMED(dispatch_threadgroup_size_y),
                         NAMED(dispatch_threadgroup_size_z),
                         NAMED(samples_log2),
                         NAMED(thread_in_threadgroup_x),
                         NAMED(thread_in_threadgroup_y),
                         NAMED(thread_in_threadgroup_z),
                         NAMED(thread_index_in_threadgroup),
                         NAMED(thread_index_in_simdgroup),
                         NAMED(simdgroup_index_in_threadgroup),
                         NAMED(active_index_in_quad),
                         NAMED(active_count_in_quad),
                         NAMED(active_index_in_simdgroup),
                         NAMED(active_count_in_simdgroup),
                         NAMED(coverage_mask),
                         NAMED(is_active_thread),
                         NAMED(thread_in_grid_x),
                         NAMED(thread_in_grid_y),
                         NAMED(thread_in_grid_z),
                         NAMED(input_sample_mask)});
}

inline std::string text(AtomicOp value) {
  return look_up(value, {NAMED(add), NAMED(sub), NAMED(exchange), NAMED(compare_exchange),
                         NAMED(umin), NAMED(smin), NAMED(umax), NAMED(smax), NAMED(bit_and),
                         NAMED(bit_or), NAMED(bit_xor)});
}

inline std::string text(Reduction value) {
  return look_up(
      value, {NAMED(bit_and), NAMED(bit_or), NAMED(bit_xor), NAMED(add), NAMED(smin), NAMED(smax),
              NAMED(umin), NAMED(umax), NAMED(fadd), NAMED(fmul), NAMED(fmin), NAMED(fmax)});
}

inline std::string text(Conversion value) {
  return look_up(
      value, {NAMED(u8_to_f), NAMED(s8_to_f), NAMED(f_to_u16), NAMED(f_to_s16), NAMED(u16_to_f),
              NAMED(s16_to_f), NAMED(f_to_u32), NAMED(f_to_s32), NAMED(u32_to_f), NAMED(s32_to_f)});
}

inline std::string text(FloatFunction value) {
  return look_up(
      value, {NAMED(floor), NAMED(dfdx), NAMED(dfdy), NAMED(reciprocal), NAMED(ceil), NAMED(trunc),
              NAMED(round_even), NAMED(rsqrt), NAMED(rsqrt_for_sqrt), NAMED(log2), NAMED(exp2)});
}

inline std::string text(ShuffleMode value) {
  return look_up(value, {NAMED(lane), NAMED(lane_xor), NAMED(up), NAMED(down)});
}

inline std::string text(Format value) {
  return look_up(value, {NAMED(i8), NAMED(i16), NAMED(i32)});
}

inline std::string text(Dimension value) {
  return look_up(value, {NAMED(d1), NAMED(d1_array), NAMED(d2), NAMED(d2_array)});
}

inline std::string text(BarrierWord value) {
  return look_up(value, {NAMED(threadgroup), NAMED(device_1), NAMED(device_2), NAMED(device_3),
                         NAMED(device_4), NAMED(device_5), NAMED(device_6), NAMED(image_1),
                         NAMED(image_2), NAMED(image_3), NAMED(image_4), NAMED(memory_to_texture)});
}

#undef NAMED

}  // namespace litmus::agx
