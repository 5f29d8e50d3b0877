#include "harness/nir/text/shader.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace litmus::nir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string in_main(const std::string& body) {
  return "shader: MESA_SHADER_COMPUTE\ndecl_function main () (entrypoint)\n\nimpl main {\n"
         "block b0:  // preds:\n" +
         body + "\nblock b99:\n}\n";
}

// Where each block goes: `>1`, `?1,2`, `leave` or `halt`.
std::string flow_of(const std::string& body) {
  const std::string text = in_main(body);
  const Shader shader = read_shader(text);
  std::vector<std::string> exits;
  for (const Block& block : shader.functions[0].blocks) {
    const auto first = static_cast<unsigned>(block.exit.targets[0]);
    const auto second = static_cast<unsigned>(block.exit.targets[1]);
    const std::array words{fmt::format(">{}", first), fmt::format("?{},{}", first, second),
                           std::string("leave"), std::string("halt")};
    exits.push_back(words.at(static_cast<std::size_t>(block.exit.kind)));
  }
  return fmt::to_string(fmt::join(exits, " "));
}

// The name, then each source with its swizzle, each attribute and each constant.
std::string parts_of(const std::string& line) {
  const std::string text = in_main(line);
  const Instruction instruction = read_shader(text).functions[0].blocks[0].instructions.at(0);
  std::string parts(instruction.name);
  for (const Source& source : instruction.sources) {
    parts += fmt::format(" %{}", static_cast<unsigned>(source.id));
    for (std::size_t at = 0; at < source.swizzled; ++at)
      parts += fmt::format(".{}", source.swizzle[at]);
  }
  for (const auto& [name, value] : instruction.attributes)
    parts += fmt::format(" {}={}", name, value);
  for (const std::uint64_t value : instruction.constants) parts += fmt::format(" #{:x}", value);
  if (const auto& [modes, type, name] = instruction.deref; !type.empty())
    parts += fmt::format(" <{};{};{}>", modes, type, name);
  return parts;
}

std::string refusal_of(const std::string& text) {
  try {
    read_shader(text);
  } catch (const Unknown& unknown) {
    return unknown.what();
  }
  return "accepted";
}

TEST(ReadShader, TakesEachFormOfInstruction) {
  const std::pair<const char*, const char*> cases[] = {
      {"con 32  %1 = load_const (0xfffffffe = -nan = -2 = 4294967294)", "load_const #fffffffe"},
      {"16x2 %1 = load_const (0x3c00, 0x000b) = (1.000000, 0.000001) = (15360, 11)",
       "load_const #3c00 #b"},
      {"1x2 %1 = load_const (true, false)", "load_const #1 #0"},
      {"div 32 %7 = iadd.nsw.nuw %5.w, %6 (0x1, 0x2).y", "iadd %5.3 %6.1 nsw= nuw="},
      {"32 %7 = fmul! %5 (-1.500000), %6 (inf)", "fmul %5 %6 exact="},
      {"32x2 %7 = fadd %5.hp, %6 (1.000000e+06).xx // exact, preserve:sz", "fadd %5.7.15 %6.0.0"},
      {"32 %2 = undefined", "undefined"},
      {"32 %2 = @load_subgroup_id", "load_subgroup_id"},
      {"@store_ssbo (%1 (0x1), %2, %3) (wrmask=xz, access=coherent|restrict)",
       "store_ssbo %1 %2 %3 wrmask=xz access=coherent|restrict"},
      {"32 %4 = @masked_swizzle_amd (%3) (swizzle_mask=((id & 31) | 0) ^ 1, fetch_inactive=1)",
       "masked_swizzle_amd %3 swizzle_mask=((id & 31) | 0) ^ 1 fetch_inactive=1"},
      {"32x4 %4 = (uint32)txf %1 (texture_deref), %2 (0x0) (lod), 0 (sampler), Buf",
       "txf %1 %2 texture_deref= lod= sampler=0 Buf= dest_type=uint32"},
      {"call add(u1;u1; %1, sum %2 (0x3)", "add(u1;u1; %1 %2"},
      {"32 %3 = deref_var &tile#2 (shared mediump float[8])", "deref_var <shared;float[8];tile#2>"},
      {"64 %3 = deref_cast (Node *)%2 (0x0) (global Node)  (ptr_stride=8)",
       "deref_cast %2 ptr_stride=8 <global;Node;>"},
      {"64 %4 = deref_struct &%3->next (global uint[])  // &((Node *)%2)->next",
       "deref_struct %3 <global;uint[];next>"},
      {"64 %5 = deref_array &(*%4)[%1] (global uint)  (in bounds)  // &x[%1]",
       "deref_array %4 %1 <global;uint;>"},
      {"64 %5 = deref_ptr_as_array &(*%4)[-1] (global uint)",
       "deref_ptr_as_array %4 #ffffffffffffffff <global;uint;>"},
  };
  for (const auto& [line, parts] : cases) EXPECT_EQ(parts_of(line), parts);
}

TEST(ReadShader, TurnsConstructsIntoJumps) {
  EXPECT_EQ(flow_of("if %0  // don't flatten {\nblock b1:\nreturn\n} else {\nblock b2:\n}\n"
                    "block b3:\nhalt"),
            "?1,2 leave >3 halt leave");
  EXPECT_EQ(flow_of(R"(
    div loop  // unroll {
      con block b1:
      if %0 (true) {
        block b2:
        break
      } else {
        block b3:
        continue
      }
      block b4:
    } continue {
      block b5:
    })"),
            ">1 ?2,3 >6 >5 >5 >1 leave");
}

TEST(ReadShader, FollowsGotosAndPhisByTheirLabels) {
  const std::string body =
      "goto b20 if %0 else b10\nblock b10:\ngoto b20\nblock b20:\n"
      "32 %8 = phi b0: %1 (0x0), b10: %2\ngoto b99";
  EXPECT_EQ(flow_of(body), "?2,1 >2 >3 leave");
  const std::string text = in_main(body);
  const Function main = read_shader(text).functions[0];
  EXPECT_EQ(main.blocks[2].instructions[0].sources[1].from, BlockId{1});
  EXPECT_EQ(main.value_count, 9U);
}

TEST(ReadShader, TakesDeclarationsWhateverTheLineEnds) {
  const Shader shader = read_shader(
      "shader: MESA_SHADER_FRAGMENT\r\nshared_size: 16\r\n"
      "decl_var image INTERP_MODE_NONE coherent restrict r32_uint uimage2D #0 (~0, 0, 3)\r\n"
      "decl_function other (32 return)\r\ndecl_function main () (entrypoint)\r\nimpl main {\r\n"
      "\tpreamble other\r\n\tdecl_var  INTERP_MODE_NONE none uint[2] t = { { 0x1 }, { 0x2 } }\r\n"
      "\tblock b0:\r\n}");
  EXPECT_EQ(shader.header[1].value, "16");
  const Variable& image = shader.variables.at(0);
  EXPECT_THAT((std::array{image.mode, image.type, image.name}),
              ElementsAre("image", "uimage2D", "#0"));
  EXPECT_THAT(image.qualifiers, testing::Contains("coherent"));
  EXPECT_THAT(image.places, ElementsAre("~0", "0", "3"));
  EXPECT_TRUE(shader.functions[0].blocks.empty());
  EXPECT_FALSE(shader.functions[0].is_entry_point);
  EXPECT_EQ(shader.functions[1].preamble, "other");
  EXPECT_EQ(shader.functions[1].variables.at(0).initialiser, "{ { 0x1 }, { 0x2 } }");
}

TEST(ReadShader, QuotesALineThatItDoesNotKnow) {
  for (const std::string line :
       {"yield", "32 %1 = iadd %0, %0 twice", "24 %1 = undefined", "32x17 %1 = undefined",
        "8 %1 = load_const (0x100)", "32x2 %1 = load_const (0x1)", "32 %1 = mov %0.q", "break",
        "32 %1 = deref_union &%0 (ssbo uint)", "goto b7", "32 %1 = phi b7: %0",
        "block b0:", "call f (indirect %0) %1", "@barrier (mem_modes=0", "32 %1048576 = undefined"})
    EXPECT_THAT(refusal_of(in_main(line)), HasSubstr('`' + line + '`'));
  EXPECT_THAT(refusal_of(in_main("return\n@nop")), HasSubstr("outside any block"));
}

TEST(ReadShader, RefusesWhatIsNotOneWholeShader) {
  const std::string whole = in_main("");
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of(whole + whole), HasSubstr("not one shader"));
  EXPECT_THAT(refusal_of(whole.substr(0, whole.size() - 2)), HasSubstr("ends inside"));
  EXPECT_THAT(refusal_of(std::string(longest_text + 1, '\n')), HasSubstr("longer than 64 MiB"));
  std::string nested;
  for (std::size_t depth = 0; depth <= deepest_nesting; ++depth) nested += "loop {\n";
  EXPECT_THAT(refusal_of(in_main(nested)), HasSubstr("nested too deeply"));
}

}  // namespace
}  // namespace litmus::nir
