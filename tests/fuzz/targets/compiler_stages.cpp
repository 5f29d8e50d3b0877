#include <algorithm>
#include <cstring>

#include "compiler/agx/encoding.h"
#include "compiler/errors.h"
#include "compiler/pipeline.h"
#include "compiler/spirv/translate.h"
#include "generators/shader/emit.h"
#include "litmus/variables.h"
#include "tests/compiler/ir_parser/parse.h"
#include "tests/fuzz/targets/target.h"

namespace litmus::fuzz {
namespace {

using compiler::Word;

std::vector<Word> words_of(std::string_view input) {
  std::vector<Word> words(input.size() / sizeof(Word));
  if (!words.empty()) std::memcpy(words.data(), input.data(), words.size() * sizeof(Word));
  return words;
}

// InvalidIr is not caught: it would mean that the front end or a pass broke an invariant.
Input compile_module(std::string_view input) {
  try {
    const compiler::ShaderBinary program =
        compiler::compile(compiler::translate_spirv(words_of(input)));
    const std::vector<agx::Decoded> decoded = agx::decode_program(program.code);
    require(!decoded.empty() && decoded.back().instruction.op == agx::Op::stop,
            "the compiler's code does not decode to its end");
  } catch (const compiler::SpirvError&) {
    return Input::refused;
  }
  return Input::accepted;
}

Input reread_ir(std::string_view input) {
  std::string printed;
  try {
    printed = print(compiler::parse_ir(input));
  } catch (const compiler::InvalidIr&) {
    return Input::refused;
  }
  require(print(compiler::parse_ir(printed)) == printed, "a shader changed on rereading");
  return Input::accepted;
}

Input reencode(std::string_view input) {
  const std::span<const std::uint8_t> code = bytes_of(input);
  agx::disassemble(code);
  std::vector<std::uint8_t> encoded;
  const std::vector<agx::Decoded> decoded = agx::decode_program(code);
  for (const agx::Decoded& each : decoded) agx::encode(each.instruction, encoded);
  require(encoded.size() <= code.size() && std::ranges::equal(encoded, code.first(encoded.size())),
          "an instruction changed on encoding");
  const bool reaches_stop = !decoded.empty() && decoded.back().instruction.op == agx::Op::stop;
  return reaches_stop ? Input::accepted : Input::refused;
}

// By both routes, since shaderc's modules are unlike ours.
std::vector<std::string> spirv_seeds() {
  using namespace generators;
  std::vector<std::string> seeds;
  for (const Test& test : seed_tests()) {
    const Test runnable = make_runnable(test).value().test;
    const bool by_glsl = seeds.size() % 2 == 1 && test.memory_model != MemoryModel::opencl;
    const Result<Dispatch> dispatch =
        emit_dispatch(runnable, observed_variables(test), role_orders(runnable).front(),
                      by_glsl ? Route::glsl : Route::spirv);
    // The suites also hold what GLSL cannot say, and what only a device can run.
    if (dispatch && compile_module(as_input(dispatch->spirv)) == Input::accepted)
      seeds.push_back(as_input(dispatch->spirv));
  }
  require(seeds.size() > seed_tests().size() * 3 / 4, "most of the seed tests compile");
  return seeds;
}

std::vector<std::string> ir_seeds() {
  std::vector<std::string> seeds;
  for (const std::string& module : spirv_seeds()) {
    compiler::Shader shader = compiler::translate_spirv(words_of(module));
    if (seeds.size() % 3 != 0) compiler::run_ir_passes(shader);
    seeds.push_back(print(shader));
  }
  return seeds;
}

std::vector<std::string> agx_seeds() {
  std::vector<std::string> seeds;
  for (const std::string& module : spirv_seeds()) {
    seeds.push_back(as_input(compiler::compile(compiler::translate_spirv(words_of(module))).code));
  }
  return seeds;
}

}  // namespace

Target spirv_target() { return {"spirv", compile_module, spirv_seeds}; }
Target ir_target() { return {"ir", reread_ir, ir_seeds}; }
Target agx_target() { return {"agx", reencode, agx_seeds}; }

}  // namespace litmus::fuzz
