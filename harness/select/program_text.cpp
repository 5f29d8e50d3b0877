#include "harness/select/program_text.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <spirv-tools/libspirv.hpp>

#include "generators/suite/shaders.h"
#include "harness/attempt.h"
#include "harness/select/selection.h"
#include "litmus/format/format.h"

namespace litmus::harness {
namespace {

constexpr std::size_t longest_program = 64 << 10;

std::string shortened(std::string text) {
  if (text.size() <= longest_program) return text;
  text.resize(longest_program);
  return text + "\n(The report holds only the first 64 KiB.)\n";
}

// The same whichever editor saved it. Empty unless it is an ordinary file of text.
std::string text_in(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string text(2 * longest_program, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.find('\0') != std::string::npos) return "";
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

}  // namespace

std::string program_text(const std::string& path, const generators::Generated& loaded) {
  std::string text = text_in(path);
  return shortened(text.empty() ? write_litmus(loaded.test) : std::move(text));
}

std::string program_text(const std::string& path, const script::Script& loaded) {
  std::string text = text_in(path);
  if (text.empty() && !loaded.runs.empty())
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(loaded.runs[0].shader.spirv, &text);
  return shortened(std::move(text));
}

std::string program_text(const std::string& path) { return shortened(text_in(path)); }

std::string generated_text(const std::string& name) {
  return attempt<std::string>(Finding::Stage::read,
                              [&] {
                                if (generators::is_shader_name(name))
                                  return generators::generate_shader(name).value().amber;
                                return write_litmus(Case{name}.load().test);
                              })
      .value_or("");
}

}  // namespace litmus::harness
