// A compiler sees a module and its memory, and never the test.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/agx/launch.h"
#include "compiler/ir/ir.h"
#include "generators/shader/dispatch.h"
#include "litmus/finding.h"

namespace litmus::harness {

struct Executable {
  agx::Launch launch;
  std::vector<agx::Address> probes;  // of Dispatch::probes
};

// The program as a pass left it.
template <typename Form>
struct AfterPass {
  std::string_view pass;
  Form program;
};

struct Compiled {
  std::optional<Executable> code;  // none where a device's own driver compiles
  std::vector<AfterPass<compiler::Shader>> ir_stages;
  std::vector<AfterPass<Executable>> machine_stages;
};

// Which stages to return: the few that every test is judged at, or all, to find which is at fault.
enum class Stages : std::uint8_t { checkpoints, all };

// Called from every job's thread at once.
class Compiler {
 public:
  virtual ~Compiler() = default;
  virtual Result<Compiled> compile(const generators::Dispatch& dispatch, Stages stages) = 0;
};

}  // namespace litmus::harness
