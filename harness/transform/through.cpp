#include "harness/transform/through.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>

#include "harness/process/child.h"
#include "harness/transform/tool_error.h"

namespace litmus::process {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_module = 16 << 20;

// The placeholders become variables, quoted to suit where they stand, so the shell never reads a
// path as code.
std::string script_of(std::string_view command) {
  std::string script;
  char quote = 0;
  while (!command.empty()) {
    const bool is_input = command.starts_with("{in}");
    if (is_input || command.starts_with("{out}")) {
      const char* variable = is_input ? "${LITMUS_IN}" : "${LITMUS_OUT}";
      script += quote == '"'    ? variable
                : quote == '\'' ? fmt::format("'\"{}\"'", variable)
                                : fmt::format("\"{}\"", variable);
      command.remove_prefix(command.find('}') + 1);
      continue;
    }
    const char next = command.front();
    if (next == quote) {
      quote = 0;
    } else if (quote == 0 && (next == '"' || next == '\'')) {
      quote = next;
    }
    const std::string_view taken = command.substr(0, next == '\\' && quote != '\'' ? 2 : 1);
    script += taken;
    command.remove_prefix(taken.size());
  }
  return script;
}

fs::path make_temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  const fs::path parent = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  std::string path = parent / "litmus-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "--through cannot make a folder in " + parent.string());
  }
  return path;
}

void write_module(const fs::path& path, std::span<const std::uint32_t> spirv) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(spirv.data()),
             static_cast<std::streamsize>(spirv.size_bytes()));
  if (!file.flush()) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

// What the tool did wrong, to follow its name in a sentence.
struct ToolFault : std::runtime_error {
  explicit ToolFault(const std::string& what, std::string its_complaint = "",
                     std::vector<std::uint32_t> its_output = {})
      : std::runtime_error(what),
        complaint(std::move(its_complaint)),
        output(std::move(its_output)) {}

  std::string complaint;
  std::vector<std::uint32_t> output;
};

std::vector<std::uint32_t> read_module(const fs::path& path) {
  std::error_code not_a_file;
  const std::uintmax_t size = fs::file_size(path, not_a_file);
  if (not_a_file || size == 0) throw ToolFault("wrote nothing to {out}");
  if (size > largest_module) {
    throw ToolFault(fmt::format("wrote more than {} MiB", largest_module >> 20));
  }
  std::vector<std::uint32_t> words(size / sizeof(std::uint32_t));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(words.data()),
            static_cast<std::streamsize>(words.size() * sizeof(std::uint32_t)));
  if (!file || size % sizeof(std::uint32_t) != 0 || words[0] != spv::MagicNumber) {
    throw ToolFault("wrote something that is not binary SPIR-V");
  }
  return words;
}

bool is_kernel(std::span<const std::uint32_t> spirv) {
  // Capabilities come first, after the header, and take two words each.
  constexpr auto capability_word = 2 << spv::WordCountShift | std::uint32_t(spv::Op::OpCapability);
  for (std::size_t at = 5; at + 1 < spirv.size() && spirv[at] == capability_word; at += 2) {
    if (spirv[at + 1] == std::uint32_t(spv::Capability::Kernel)) return true;
  }
  return false;
}

void validate(const std::vector<std::uint32_t>& words, bool kernel) {
  spvtools::SpirvTools tools(kernel ? SPV_ENV_UNIVERSAL_1_6 : SPV_ENV_VULKAN_1_3);
  std::string complaint;
  tools.SetMessageConsumer([&](auto, auto, auto, const char* text) { complaint = text; });
  // Each of these is a feature, for which a device that lacks it skips the shader.
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  options.SetWorkgroupScalarBlockLayout(true);
  if (tools.Validate(words.data(), words.size(), options)) return;
  complaint.erase(complaint.find_last_not_of(" \n") + 1);
  if (complaint.empty()) complaint = "the validator gives no reason";
  throw ToolFault("wrote invalid SPIR-V: " + complaint, complaint, words);
}

}  // namespace

// A folder and a process group for one run of the tool at a time. The group's leader sleeps until
// its channel closes, so both are cleared away even when this process is killed.
class Through::Workplace {
 public:
  Workplace()
      : folder_(make_temporary_folder()),
        leader_(Command{{"/bin/sh", "-c", R"(read -r _ <&3; rm -rf -- "$1"; kill -s KILL 0)",
                         "litmus-through", folder_},
                        current_environment()}) {}

  ~Workplace() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  fs::path input() const { return folder_ / "in.spv"; }
  fs::path output() const { return folder_ / "out.spv"; }

  Command command(const std::string& script) const {
    Command command{{"/bin/sh", "-c", script}, current_environment(), leader_.id()};
    set_variable(command.environment, "LITMUS_IN=" + input().string());
    set_variable(command.environment, "LITMUS_OUT=" + output().string());
    return command;
  }

  // Nothing of one run may pass for the output of the next.
  void clear() const {
    for (const fs::path& entry : fs::directory_iterator(folder_)) fs::remove_all(entry);
  }

 private:
  fs::path folder_;
  Child leader_;
};

Through::Through(std::string command, std::chrono::milliseconds time_limit)
    : command_(std::move(command)), script_(script_of(command_)), time_limit_(time_limit) {
  if (command_.find("{in}") == std::string::npos || command_.find("{out}") == std::string::npos) {
    throw std::invalid_argument(
        "--through needs both {in} and {out}, as in 'spirv-opt -O {in} -o {out}'");
  }
}

Through::~Through() = default;

std::vector<std::uint32_t> Through::operator()(std::span<const std::uint32_t> spirv) {
  std::unique_ptr<Workplace> workplace = workplaces_.take();
  if (!workplace) workplace = std::make_unique<Workplace>();
  write_module(workplace->input(), spirv);

  Child tool(workplace->command(script_));
  try {
    const auto ending = tool.wait(Clock::now() + time_limit_);
    if (!ending) {
      throw ToolFault(fmt::format("did not end in {:g} s and was killed",
                                  std::chrono::duration<double>(time_limit_).count()));
    }
    if (!ending->success) throw ToolFault(ending->description);
    std::vector<std::uint32_t> words = read_module(workplace->output());
    validate(words, is_kernel(spirv));
    workplace->clear();
    workplaces_.give_back(std::move(workplace));
    return words;
  } catch (const ToolFault& fault) {
    const std::string printed = tool.take_output();
    throw ToolError(quoting(fmt::format("--through '{}' {}", command_, fault.what()), printed),
                    {fault.what(), fault.complaint, printed, fault.output});
  }
}

}  // namespace litmus::process
