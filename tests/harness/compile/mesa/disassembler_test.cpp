// Our decoder against Mesa's disassembler, on every program that Mesa makes of a suite. The suite
// is `smoke`, or `gate` with LITMUS_TEST_SUITE=gate in the environment.
#include <functional>
#include <map>
#include <sstream>

#include "compiler/agx/encoding.h"
#include "generators/shader/emit.h"
#include "generators/suite/suite.h"
#include "litmus/variables.h"
#include "tests/harness/compile/mesa/mesa_test.h"

namespace litmus::mesa {
namespace {

using agx::Op;

struct ListedInstruction {
  std::size_t offset = 0;
  std::vector<std::uint8_t> bytes;
  std::string mnemonic;
};

using Listing = std::vector<ListedInstruction>;

// The main program, then the preamble, from lines such as "  1c: 3800    wait  a" among the IR.
std::vector<Listing> listings_in(const std::string& output) {
  std::vector<Listing> listings;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(':') != 4 || line.find_first_not_of(" 0123456789abcdef") != 4) continue;
    ListedInstruction listed;
    char colon = 0;
    std::string hex;
    std::istringstream(line) >> std::hex >> listed.offset >> colon >> hex >> listed.mnemonic;
    for (std::size_t at = 0; at < hex.size(); at += 2) {
      listed.bytes.push_back(std::stoul(hex.substr(at, 2), nullptr, 16));
    }
    if (listed.offset == 0) listings.emplace_back();
    listings.back().push_back(std::move(listed));
  }
  return listings;
}

// Where Mesa's name is not ours. It has more than one for special cases of an operation.
const std::map<Op, std::string> mnemonics{
    {Op::mov_imm, "ldimm"},
    {Op::get_sr, "mov"},
    {Op::imad, "imadd imul"},
    {Op::bfi, "bfi shl"},
    {Op::bfeil, "bfeil shr"},
    {Op::popcount, "popcnt"},
    {Op::find_msb, "ffs"},
    {Op::interleave, "intl"},
    {Op::icmpsel, "csel"},
    {Op::fcmpsel, "csel"},
    {Op::icmp_ballot, "ballot"},
    {Op::fcmp_ballot, "ballot"},
    {Op::reduce, "simd quad"},
    {Op::if_icmp, "if"},
    {Op::if_fcmp, "if update_exec"},
    {Op::else_icmp, "else"},
    {Op::else_fcmp, "else"},
    {Op::while_icmp, "while"},
    {Op::while_fcmp, "while"},
    {Op::local_load, "lload"},
    {Op::local_store, "lstore"},
    {Op::local_atomic, "latomic"},
    {Op::uniform_store, "mov"},
    {Op::image_load, "smpi"},
    {Op::image_write, "imgw"},
    {Op::texture_state_store, "load"},
    {Op::sampler_state_store, "load"},
    {Op::threadgroup_barrier, "barrier"},
    {Op::iterate, "iter"},
    {Op::pixel_wait, "pixwait"},
};

const std::map<agx::BarrierWord, std::string> barrier_mnemonics{
    {agx::BarrierWord::threadgroup, "memory_barrier"},
    {agx::BarrierWord::device_1, "unknown_barrier_1"},
    {agx::BarrierWord::device_2, "memory_barrier_2"},
    {agx::BarrierWord::device_3, "device_barrier_2"},
    {agx::BarrierWord::device_4, "unknown_barrier_2"},
    {agx::BarrierWord::device_5, "memory_barrier_3"},
    {agx::BarrierWord::device_6, "device_barrier_1"},
    {agx::BarrierWord::image_1, "image_barrier_1"},
    {agx::BarrierWord::image_2, "image_barrier_2"},
    {agx::BarrierWord::image_3, "image_barrier_3"},
    {agx::BarrierWord::image_4, "image_barrier_4"},
    {agx::BarrierWord::memory_to_texture, "flush_memory_to_texture"},
};

// By truth table.
const std::array<std::string, 16> bitop_mnemonics{
    "zero", "nor",  "andn2", "mov_a", "andn1", "not",  "xor", "nand",
    "and",  "xnor", "mov",   "orn2",  "not_a", "orn1", "or",  "one"};

bool is_named(const agx::Instruction& instruction, const std::string& mnemonic) {
  std::string names(agx::name(instruction.op));
  if (instruction.op == Op::memory_barrier) {
    names = barrier_mnemonics.at(instruction.barrier);
  } else if (instruction.op == Op::bitop) {
    names = bitop_mnemonics.at(static_cast<std::size_t>(instruction.truth_table));
  } else if (instruction.op == Op::convert) {
    // Both print a conversion as, for example, u16_to_f.
    return agx::print(instruction).find(", " + mnemonic) != std::string::npos;
  } else if (mnemonics.contains(instruction.op)) {
    names = mnemonics.at(instruction.op);
  }
  return (' ' + names + ' ').find(' ' + mnemonic + ' ') != std::string::npos;
}

void compare(const std::vector<std::uint8_t>& code, const Listing& listing) {
  std::vector<std::uint8_t> listed_code;
  for (const auto& [offset, bytes, mnemonic] : listing) {
    const auto decoded = agx::decode(code, offset);
    ASSERT_TRUE(decoded && decoded->size == bytes.size() &&
                is_named(decoded->instruction, mnemonic))
        << "Mesa has " << mnemonic << " of " << bytes.size() << " bytes where we have\n"
        << agx::print_at(code, offset);
    listed_code.insert(listed_code.end(), bytes.begin(), bytes.end());
  }
  ASSERT_EQ(code, listed_code) << "what was captured is not what Mesa compiled";
}

// Returns the number of instructions compared.
std::size_t compare_programs(MesaCompiler& compiler, const generators::Dispatch& dispatch) {
  std::string output;
  const Result<harness::Compiled> compiled = compiler.compile(dispatch, &output);
  if (!compiled && compiled.error().kind == Finding::Kind::unsupported) return 0;
  const agx::Launch launch = compiled.value().code->launch;
  std::vector<Listing> listings = listings_in(output);
  EXPECT_EQ(listings.size(), launch.preamble.empty() ? 1 : 2);
  listings.resize(2);
  compare(launch.main, listings[0]);
  compare(launch.preamble, listings[1]);
  return listings[0].size() + listings[1].size();
}

// A fragment program is linked from parts that Mesa lists one by one. It lists an epilog only when
// it first compiles it, so every part is kept.
class Parts {
 public:
  std::size_t compare_programs(MesaCompiler& compiler, const generators::Dispatch& dispatch) {
    std::string output;
    const Result<harness::Compiled> compiled = compiler.compile(dispatch, &output);
    if (!compiled && compiled.error().kind == Finding::Kind::unsupported) return 0;
    for (Listing& listing : listings_in(output)) {
      Code code;
      for (const ListedInstruction& each : listing)
        code.insert(code.end(), each.bytes.begin(), each.bytes.end());
      listings_[code] = std::move(listing);
    }
    const agx::Launch& launch = compiled.value().code->launch;
    return compare_linked(launch.main) + compare_linked(launch.preamble);
  }

 private:
  using Code = std::vector<std::uint8_t>;

  std::size_t compare_linked(Code code) const {
    std::size_t compared = 0;
    while (!code.empty()) {
      Code part = code;
      while (!part.empty() && !listings_.contains(part)) part.pop_back();
      std::size_t size = part.size();
      if (size != 0) {
        compare(part, listings_.at(part));
        compared += listings_.at(part).size();
      } else {
        // The linker adds these itself, round a program that runs for one sample.
        const agx::Decoded added = agx::decode(code).value();
        EXPECT_THAT(added.instruction.op, ::testing::AnyOf(Op::mov_imm, Op::stop))
            << "Mesa did not list " << agx::print_at(code, 0);
        size = added.size;
      }
      code.erase(code.begin(), code.begin() + static_cast<std::ptrdiff_t>(size));
    }
    return compared;
  }

  std::map<Code, Listing> listings_;
};

// Returns the number of launches compared.
std::size_t compare_suite(ShaderStage stage, const char* debug_flags,
                          const auto& compare_dispatch) {
  const testing::ScopedVariable debug("AGX_MESA_DEBUG", debug_flags);
  MesaCompiler verbose("");
  const char* chosen = std::getenv("LITMUS_TEST_SUITE");
  const bool gate = chosen != nullptr && std::string_view(chosen) == "gate";

  std::size_t launches = 0;
  std::size_t instructions = 0;
  const auto suite = gate ? generators::Suite::gate : generators::Suite::smoke;
  generators::for_each_name(suite, [&](std::string_view name) {
    const litmus::Test test = generators::generate(name).value().test;
    if (test.stage != stage || test.memory_model != MemoryModel::vulkan ||
        ::testing::Test::HasFailure())
      return;
    SCOPED_TRACE(name);
    const litmus::Test runnable = generators::make_runnable(test).value().test;
    for (const generators::RoleOrder& order : generators::role_orders(runnable)) {
      const std::size_t compared =
          compare_dispatch(verbose, generators::emit_dispatch(runnable, observed_variables(test),
                                                              order, generators::Route::spirv)
                                        .value());
      instructions += compared;
      launches += compared != 0 ? 1 : 0;
    }
  });
  std::printf("%zu instructions of %zu launches agree\n", instructions, launches);
  return launches;
}

TEST_F(WithMesa, OurDecoderAgreesWithItsDisassembler) {
  EXPECT_GT(compare_suite(ShaderStage::compute, "shaders", compare_programs), 100);
}

TEST_F(WithMesa, OurDecoderAgreesWithItsDisassemblerOnFragmentPrograms) {
  Parts parts;
  EXPECT_GT(compare_suite(ShaderStage::fragment, "shaders,internal",
                          std::bind_front(&Parts::compare_programs, &parts)),
            30);
}

}  // namespace
}  // namespace litmus::mesa
