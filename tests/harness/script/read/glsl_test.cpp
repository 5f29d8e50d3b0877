#include <set>

#include "harness/script/module/spirv_module.h"
#include "tests/harness/script/read/reading.h"
#include "tests/support/files.h"

namespace litmus::script {
namespace {

const std::string version = "#version 450\n";

std::set<std::string> source_lines(const Shader& shader) {
  const SpirvModule module(shader.spirv);
  std::set<std::string> lines;
  for (const Inst& in : module.instructions()) {
    if (in.opcode() != spv::Op::OpLine) continue;
    const std::filesystem::path file = module.definition(in.id(0)).text(1);
    lines.insert(file.filename().string() + ':' + std::to_string(in.word(1)));
  }
  return lines;
}

TEST(Glsl, IncludesFromBesideTheFileAndFromFolders) {
  const testing::ScratchFolder folder;
  std::filesystem::create_directory(folder.path() / "lib");
  folder.write("near.glsl", as_windows_saves("#include <far.glsl>\n// no last newline"));
  folder.write("lib/far.glsl", "#include \"deep.glsl\"\n");
  folder.write("lib/deep.glsl", "shared uint x;\nvoid f() {\n  x = N + FLAG;\n}\n");
  const auto path =
      folder.write("a.COMP", version + "#include \"near.glsl\"\nvoid main() { f(); }");
  const Script script =
      read_script(path, {.defines = {"N=3", "FLAG"}, .include_folders = {folder.path() / "lib"}});
  EXPECT_EQ(script.name, "a");
  EXPECT_EQ(script.files.size(), 4U);
  EXPECT_THAT(source_lines(script.runs[0].shader),
              ::testing::IsSupersetOf({"deep.glsl:3", "a.COMP:3"}));

  const std::string text = testing::read_file(path);
  EXPECT_THAT(refusal(text, path, {.include_folders = {folder.path() / "lib"}}),
              HasSubstr("deep.glsl:3:7: 'N' : undeclared identifier"));
  EXPECT_THAT(
      refusal(text, path),
      HasSubstr("near.glsl:1:1: '#include' : cannot read 'far.glsl'; give its folder with -I"));
  folder.write("near.glsl", "#include \"near.glsl\"\n");
  EXPECT_THAT(refusal(text, path), HasSubstr("is a guard missing?"));
}

TEST(Glsl, PointsAtTheTokenOrElseTheStatement) {
  EXPECT_EQ(refusal(version + "void main() {\n  uint nn = n;\n}", "a.comp"),
            "a.comp:3:13: 'n' : undeclared identifier");
  EXPECT_THAT(refusal(version + "void main() {\n  uint x = 1\n  x++;\n}", "a.comp"),
              StartsWith("a.comp:4:3: syntax error"));
  EXPECT_THAT(refusal("// a\n" + version + "void f() {}", "a.comp"),
              StartsWith("a.comp:2:1: Linking"));
}

TEST(Glsl, NeedsAVersionWithComputeShaders) {
  for (const char* text : {"", "void main() {}", "#version 330\n", "#version 310\n", "/* open"}) {
    EXPECT_THAT(refusal(text, "a.comp"), HasSubstr("expected #version 420 to 460")) << text;
  }
  EXPECT_EQ(refusal("/* a\n */ // b\n# version 310 es /* c\n */\nvoid main() {}", "a.comp"),
            "accepted");
}

TEST(Glsl, KeepsNamesAndCommentsThatAreNotAscii) {
  const testing::ScratchFolder folder;
  folder.write("größe.glsl", "shared uint x;\nvoid f() { x = N; } // é");
  const std::string path = folder.path() / "岛 %41.comp";
  for (const char* comment : {"é", " é", "  é", "   é"}) {
    const std::string text = version + "#include \"größe.glsl\"\nvoid main() { f(); } //" + comment;
    EXPECT_THAT(source_lines(parse_script(text, path, {.defines = {"N"}}).runs[0].shader),
                ::testing::IsSupersetOf({"größe.glsl:2", "岛 %41.comp:3"}));
    EXPECT_THAT(refusal(text, path), HasSubstr("größe.glsl:2:16: "));
  }
}

TEST(Glsl, RefusesWhatIsNotTextOrIsTooLarge) {
  EXPECT_EQ(refusal(version + "void\xc2\xa0main() {}", "a.comp"),
            R"(a.comp:2:5: expected only ASCII outside comments, found '\xc2\xa0m')");
  EXPECT_THAT(refusal(std::string("\xff\xfe#\0v\0", 6), "a.comp"), HasSubstr("found UTF-16"));
  EXPECT_THAT(refusal(version + std::string(1 << 20, ' '), "a.comp"),
              HasSubstr("at most 1 MiB of GLSL"));
  std::string sum = version + "void main() { uint x; x = x";
  for (int i = 0; i < 100'000; ++i) sum += "+x";
  EXPECT_THAT(refusal(sum + "; }", "a.comp"), HasSubstr("at most 4096 operators"));
}

TEST(Glsl, KeepsTheLinesOfAnAmberScript) {
  const std::string top = "#!amber\n\nSHADER compute s GLSL\n\n#version 310 es\nshared uint x;\n";
  const std::string end = "END\nPIPELINE compute p\nATTACH s\nEND\nRUN p 1 1 1\n";
  const Script script =
      parse_script(as_windows_saves(top + "void main() {\n  x = 1u;\n}\n" + end), "a.amber", {});
  EXPECT_THAT(source_lines(script.runs[0].shader), ::testing::Contains("a.amber:8"));
  EXPECT_THAT(refusal(top + "void main() {\n  x = y;\n}\n" + end, "a.amber"),
              StartsWith("a.amber:8:7: 'y'"));
}

TEST(Glsl, AddsWhatGlslangLeavesOut) {
  const auto has_subgroups = [](const std::string& scope) {
    const Script script =
        parse_script(version +
                         "#extension GL_KHR_memory_scope_semantics : require\nshared uint x;\nvoid "
                         "main() { atomicAdd(x, 3u, " +
                         scope + ", 0, 0); }",
                     "a.comp", {});
    return std::ranges::count(SpirvModule(script.runs[0].shader.spirv).capabilities(),
                              spv::Capability::GroupNonUniform);
  };
  EXPECT_EQ(has_subgroups("gl_ScopeSubgroup"), 1);
  EXPECT_EQ(has_subgroups("gl_ScopeWorkgroup"), 0);

  const Script script = parse_script(version + R"(
    layout(binding = 0) buffer A { uint a; };
    layout(binding = 0) buffer B { float b; };
    layout(binding = 1) buffer C { uint c; };
    void main() { a = 1; b = 2; c = 3; })",
                                     "a.comp", {});
  const SpirvModule module(script.runs[0].shader.spirv);
  for (const GlobalVariable& each : module.variables()) {
    EXPECT_EQ(module.annotations().has(each.id, spv::Decoration::Aliased), each.binding == 0U);
  }
  EXPECT_EQ(script.buffers.size(), 2U);
}

TEST(Glsl, RefusesMacrosThatExpandWithoutBound) {
  const auto doubling = [](const std::string& first, const std::string& pattern) {
    std::string text = version + "#define M0" + first + '\n';
    for (int i = 1; i <= 60; ++i) {
      std::string line = pattern;
      for (std::size_t at = 0; (at = line.find('@')) != std::string::npos;)
        line.replace(at, 1, 'M' + std::to_string(i - 1));
      text += "#define M" + std::to_string(i) + line + '\n';
    }
    return text;
  };
  const std::string statements = doubling(" x++;", " @ @");
  EXPECT_EQ(refusal(statements + "void main() { int x; M60 }", "a.comp"),
            "a.comp:63:22: expected at most 1048576 tokens while macros are expanded");
  EXPECT_THAT(refusal(doubling("(x) x x", "(x) @(@(x))") + "M60(;)", "a.comp"),
              HasSubstr("tokens while"));
  EXPECT_THAT(refusal(statements + "#define JOIN(a, b) a##b\nJOIN(M, 60)", "a.comp"),
              HasSubstr("tokens while"));
  EXPECT_THAT(refusal(doubling(" 1", " @ + @") + "#if M14\n#endif", "a.comp"),
              HasSubstr("4096 operators"));
  EXPECT_NO_THROW(
      parse_script(statements + "#define x x\nvoid main() { int x; M6 }", "a.comp", {}));

  const testing::ScratchFolder folder;
  folder.write("macros.glsl", statements.substr(version.size()));
  EXPECT_THAT(refusal(version + "#include \"macros.glsl\"\nUSE", folder.path() / "a.comp",
                      {.defines = {"USE=M60"}}),
              HasSubstr("a.comp:3:1: expected at most 1048576 tokens"));
}

}  // namespace
}  // namespace litmus::script
