// Small AGX programs, written thread by thread, for the interpreter's tests.
#pragma once

#include <vector>

#include "compiler/agx/encoding.h"
#include "harness/execute/interpreter/explore.h"

namespace litmus::interpreter::rig {

using Code = std::vector<agx::Instruction>;

Code operator+(Code first, const Code& second);

// Words of the buffer, which are also the texels of an image one row high, and which start at 0.
enum Location : unsigned { x, y, z, w };
inline constexpr unsigned location_count = 4;
inline constexpr bool non_coherent = false;  // without the coherent bits

// A thread's registers, which start at 0. Those below `unsaved` are stored at its end.
enum Result : unsigned { r0, r1, r2, unsaved, last = unsaved + 3 };
agx::Operand in(Result result);
agx::Address address_of(Location location);

// None of these waits.
Code issue_store(Location location, unsigned value, bool coherent = true);
Code issue_load(Result result, Location location, bool coherent = true);
Code issue_atomic(Result result, agx::AtomicOp op, Location location, unsigned value,
                  unsigned expected = 0);
Code image_write(Location location, unsigned value, bool coherent = true);

// Each of these waits.
Code store(Location location, unsigned value, bool coherent = true);
Code load(Result result, Location location, bool coherent = true);
Code atomic(Result result, agx::AtomicOp op, Location location, unsigned value,
            unsigned expected = 0);
Code image_load(Result result, Location location, bool coherent = true);

Code local_store(Location location, unsigned value);
Code local_store_of(Location location, Result value);
Code local_load(Result result, Location location);
Code local_exchange(Result result, Location location, unsigned value);

// Atomics whose results are unused.
Code update(agx::AtomicOp op, Location location, unsigned value);
Code update_by(agx::AtomicOp op, Location location, Result operand);
Code local_update(agx::AtomicOp op, Location location, unsigned value);

Code add(Result result, agx::Operand addend);
Code set(agx::Operand dest, unsigned value);
Code wait();
Code words(std::span<const agx::BarrierWord> sequence);
Code threadgroup_fence();
Code device_fence();
Code image_words();
Code execution_barrier();

Code if_equal(agx::Operand a, unsigned value, const Code& body);
Code repeat_while_equal(Result result, unsigned value, const Code& body);
Code repeat_until_equal(Result result, unsigned value, const Code& body);

struct Place {
  unsigned threadgroup = 0;
  unsigned group = 0;
  unsigned lane = 0;
};

Code in_threadgroup(unsigned threadgroup, const Code& code);
Code only_in(Place place, const Code& code);

// Every lane of the launch runs the parts in the order in which they were added.
class Shader {
 public:
  Shader& thread(Place place, const Code& code);
  Shader& everyone(const Code& code);
  Shader& in_every_threadgroup(unsigned threadgroups, const Code& code);

  // An outcome is the registers that threads were given, in that order, and then these words.
  Shader& watch(Location location);

  agx::Launch launch() const;
  const std::vector<agx::Address>& watched() const { return watched_; }
  Exploration run(Reductions reductions = Reductions::on) const;

 private:
  Code body_;
  Place last_;
  unsigned saved_ = 0;
  std::vector<agx::Address> watched_;
};

// One thread a threadgroup, or one a SIMD-group of one threadgroup.
Shader across_threadgroups(const std::vector<Code>& threads);
Shader within_a_threadgroup(const std::vector<Code>& threads);

std::vector<std::uint8_t> assemble(const Code& code);

// Fails the test if there is a fault.
bool reaches(const Shader& shader, const Outcome& outcome);
std::string fault_of(const Shader& shader);

}  // namespace litmus::interpreter::rig
