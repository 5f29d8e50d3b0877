// Faults past instruction selection: each barrier word, wait and coherent bit removed, and more.
#include <algorithm>
#include <array>
#include <utility>

#include "compiler/mutants/seeding.h"

namespace litmus::compiler::seeding {
namespace {

using agx::BarrierWord;
using Code = std::vector<agx::Instruction>;

MachineFault on_each_block(std::function<void(Code&)> edit) {
  return [edit = std::move(edit)](MachineShader& shader) {
    for (MachineBlock& block : shader.blocks) edit(block.instructions);
  };
}

MachineFault removing(const auto& unwanted) {
  return on_each_block([unwanted](Code& code) { std::erase_if(code, unwanted); });
}

bool is_word(const agx::Instruction& in, BarrierWord word) {
  return in.op == agx::Op::memory_barrier && in.barrier == word;
}

Mutant without_word(Label label, BarrierWord word) {
  Mutant mutant =
      after_waits(label, removing([word](const auto& in) { return is_word(in, word); }));
  mutant.shortens_sequence =
      word != BarrierWord::threadgroup && word != BarrierWord::memory_to_texture;
  return mutant;
}

Mutant incoherent(Label label, agx::Op op) {
  return after_waits(label, on_each_block([op](Code& code) {
                       for (agx::Instruction& in : code) in.coherent = in.coherent && in.op != op;
                     }));
}

enum class Purpose : std::uint8_t { result, loads_at_fence, stores_at_fence, execution_barrier };

// Told by what follows the wait, and by what was issued on its slot.
Purpose purpose_of(Code::const_iterator wait, Code::const_iterator end, bool brings_results) {
  const auto next = std::find_if(wait, end, [](const auto& in) { return in.op != agx::Op::wait; });
  if (next != end && next->op == agx::Op::threadgroup_barrier) return Purpose::execution_barrier;
  if (next == end || next->op != agx::Op::memory_barrier) return Purpose::result;
  return brings_results ? Purpose::loads_at_fence : Purpose::stores_at_fence;
}

// A wait that may bring results moves to after the barrier, so that the fault is the missing order
// and not a register read too early.
Mutant without_waits(Label label, Purpose unwanted) {
  return after_waits(label, [unwanted](MachineShader& shader) {
    std::array<bool, agx::wait_slots> brings_results{};
    for (MachineBlock& block : shader.blocks) {
      Code kept;
      Code postponed;
      for (auto in = block.instructions.cbegin(); in != block.instructions.cend(); ++in) {
        if (is_asynchronous(*in) && !in->dest.is_none()) brings_results[in->slot] = true;
        const bool waits = in->op == agx::Op::wait;
        if (waits && purpose_of(in, block.instructions.cend(),
                                std::exchange(brings_results[in->slot], false)) == unwanted) {
          if (unwanted == Purpose::loads_at_fence || unwanted == Purpose::execution_barrier)
            postponed.push_back(*in);
          continue;
        }
        if (!waits && in->op != agx::Op::memory_barrier && in->op != agx::Op::threadgroup_barrier) {
          kept.insert(kept.end(), postponed.begin(), postponed.end());
          postponed.clear();
        }
        kept.push_back(*in);
      }
      kept.insert(kept.end(), postponed.begin(), postponed.end());
      block.instructions = std::move(kept);
    }
  });
}

void add_execution_barrier_to_fences(Code& code) {
  for (auto in = code.begin(); in != code.end(); ++in) {
    if (!is_word(*in, BarrierWord::threadgroup)) continue;
    in = std::find_if(in, code.end(),
                      [](const auto& each) { return each.op != agx::Op::memory_barrier; });
    if (in == code.end() || in->op != agx::Op::threadgroup_barrier) {
      in = code.insert(in, {agx::Op::threadgroup_barrier});
    }
  }
}

void drop_words_after_image_atomics(Code& code) {
  const auto& words = agx::after_image_atomic;
  auto at = code.begin();
  while ((at = std::search(at, code.end(), words.begin(), words.end(), is_word)) != code.end()) {
    at = code.erase(at, at + words.size());
  }
}

bool adds_at_one_address(const agx::Instruction& in) {
  return (in.op == agx::Op::atomic || in.op == agx::Op::local_atomic) &&
         in.atomic == agx::AtomicOp::add && !in.src[0].is_register() && in.src[1].is_immediate();
}

// One lane adds for all, but only its own operand.
void add_for_first_lane_only(MachineShader& shader) {
  for (MachineBlock& block : shader.blocks) {
    Code& code = block.instructions;
    for (auto in = code.begin(); in != code.end(); ++in) {
      if (!adds_at_one_address(*in)) continue;
      const agx::Operand rank = shader.new_register();
      const agx::Operand added = std::exchange(in->src[2], rank);
      const agx::Operand zero = agx::immediate(0);
      const Code elect{{.op = agx::Op::get_sr,
                        .dest = rank,
                        .special = agx::SpecialRegister::active_index_in_simdgroup},
                       {agx::Op::icmpsel, rank, {rank, zero, added, zero}}};
      in = code.insert(in, elect.begin(), elect.end()) + elect.size();
    }
  }
}

// Every lane gets the first one's result, with no prefix sum added.
void broadcast_first_result(Code& code) {
  for (auto in = code.begin(); in != code.end(); ++in) {
    if (!adds_at_one_address(*in) || in->dest.is_none()) continue;
    in = code.insert(in + 1, {.op = agx::Op::reduce,
                              .dest = in->dest,
                              .src = {in->dest},
                              .reduction = agx::Reduction::umin});
  }
}

}  // namespace

Mutants barrier_word_mutants() {
  return {
      without_word({"word_f596_removed", "The threadgroup barrier word is left out"},
                   BarrierWord::threadgroup),
      without_word({"word_f533_removed", "The device barrier lacks its second word"},
                   BarrierWord::device_1),
      without_word({"word_f59a_removed", "The device barrier lacks its third word"},
                   BarrierWord::device_2),
      without_word({"word_f59e_removed", "The device barrier lacks its fourth word"},
                   BarrierWord::device_3),
      without_word({"word_f503_removed", "The device barrier lacks its fifth word"},
                   BarrierWord::device_4),
      without_word({"word_f599_removed", "The device barrier lacks its sixth word"},
                   BarrierWord::device_5),
      without_word({"word_f59d_removed", "The device barrier lacks its last word"},
                   BarrierWord::device_6),
      without_word({"word_f5aa_removed", "The image barrier lacks its first word"},
                   BarrierWord::image_1),
      without_word({"word_f5ae_removed", "The image barrier lacks its second word"},
                   BarrierWord::image_2),
      without_word({"word_f5a9_removed", "The image barrier lacks its third word"},
                   BarrierWord::image_3),
      without_word({"word_f5ad_removed", "The image barrier lacks its last word"},
                   BarrierWord::image_4),
      equivalent(
          without_word({"word_f540_removed", "The words after an image atomic lack their last"},
                       BarrierWord::memory_to_texture),
          "the interpreter has no texture cache, so the f596 before it already lets an image load "
          "see the atomic"),
      after_waits({"image_atomic_words_removed", "An image atomic has none of the words after it"},
                  on_each_block(drop_words_after_image_atomics)),
      after_waits({"rendezvous_removed", "A control barrier emits no execution barrier"},
                  removing([](const auto& in) { return in.op == agx::Op::threadgroup_barrier; })),
      after_waits({"device_barrier_workgroup_strong", "A device barrier is only workgroup-strong"},
                  removing([](const auto& in) {
                    return std::any_of(agx::device_barrier.begin() + 1, agx::device_barrier.end(),
                                       [&](BarrierWord word) { return is_word(in, word); });
                  })),
      after_selection(
          {"fence_with_rendezvous", "A memory-only barrier also emits an execution barrier"},
          on_each_block(add_execution_barrier_to_fences)),
  };
}

Mutants machine_mutants() {
  return {
      without_waits({"wait_for_result_removed", "A result is read with no wait"}, Purpose::result),
      without_waits({"wait_for_loads_removed", "A barrier does not wait for loads in flight"},
                    Purpose::loads_at_fence),
      without_waits({"wait_for_stores_removed", "A barrier does not wait for stores in flight"},
                    Purpose::stores_at_fence),
      equivalent(without_waits({"wait_for_rendezvous_removed",
                                "An execution barrier with no fence waits for nothing"},
                               Purpose::execution_barrier),
                 "a wait orders nothing between addresses, and an execution barrier passes on "
                 "only what a fence has published, which has its own wait"),
      incoherent({"load_incoherent", "Buffer loads lose the coherent bits"}, agx::Op::load),
      incoherent({"store_incoherent", "Buffer stores lose the coherent bits"}, agx::Op::store),
      incoherent({"image_load_incoherent", "Image loads lose the coherent bit"},
                 agx::Op::image_load),
      incoherent({"image_write_incoherent", "Image writes lose the coherent bits"},
                 agx::Op::image_write),
      after_selection({"atomics_merged_wrong_total", "Lanes that add at one address add only once"},
                      add_for_first_lane_only),
      after_selection(
          {"atomics_merged_same_result", "Lanes that add at one address get one result"},
          on_each_block(broadcast_first_result)),
  };
}

}  // namespace litmus::compiler::seeding
