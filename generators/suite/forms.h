// Ways to write the same protocol that compilers have got wrong.
#pragma once

#include <array>
#include <string_view>

#include "generators/suite/choice.h"
#include "generators/suite/cycles.h"

namespace litmus::generators::suite {

enum class Layout : std::uint8_t { apart, with_neighbour, packed };
enum class FlagRead : std::uint8_t { test, branch, spin, test_then_acquire };
enum class Called : std::uint8_t { nothing, payload_accesses, synchronisation };
enum class WeakerFence : std::uint8_t { none, before, after };

// The defaults are the plain form.
struct FormRow {
  std::string_view word;

  // Where it fits: what it needs of the other axes, and of the shape if that is a cycle.
  Rule fits = [](const Choice&) { return true; };
  bool Cycle::* needs = nullptr;

  // What it does.
  Layout layout = Layout::apart;
  FlagRead flag_read = FlagRead::test;
  Called called = Called::nothing;
  WeakerFence weaker_fence = WeakerFence::none;  // beside each release, acquire and barrier
  bool reads_early = false;      // before the acquire: the payload's neighbour, or else the payload
  bool writes_twice = false;     // each time that it writes the payload
  bool mixes_scopes = false;     // every second thread uses device scope
  bool uses_results = true;      // of read-modify-writes
  bool has_one_operand = false;  // in every thread's read-modify-writes
  Spelling spelling;
};

// In the order of Form.
extern const std::array<FormRow, 19> form_rows;

inline const FormRow& form_of(const Choice& choice) { return form_rows[index(choice.form)]; }

inline bool form_fits(const Choice& choice) { return form_of(choice).fits(choice); }

}  // namespace litmus::generators::suite
