// A compiler sees a module and its memory, and never the test.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/agx/image.h"
#include "compiler/agx/launch.h"
#include "compiler/ir/ir.h"
#include "generators/shader/dispatch.h"
#include "harness/nir/drivers/driver.h"
#include "litmus/finding.h"

namespace litmus::harness {

struct Executable {
  agx::Launch launch;
  std::vector<agx::Address> probes;    // of Dispatch::probes
  std::vector<agx::Placement> places;  // of Dispatch::memories
};

// The program as a pass left it.
template <typename Form>
struct AfterPass {
  std::string pass;
  Form program;
};

// What one of Mesa's drivers says that it made of a shader.
struct NirText {
  nir::Machine machine;
  std::string last;      // what its back end was given; empty if it does not say
  std::string assembly;  // only with Stages::all
  // Only with Stages::all, and from a build with assertions. The first is spirv_to_nir's output.
  std::vector<AfterPass<std::string>> stages;

  // No machine runs it, so whatever is seen is the model's finding in what the driver made.
  Finding blamed_for(Finding seen) const {
    seen.what = "the model finds in " + std::string(machine.driver->title) + "'s NIR " + seen.what;
    seen.stage = Finding::Stage::compile;
    return seen;
  }
};

struct Compiled {
  std::optional<Executable> code;  // none unless it is for AGX
  std::optional<NirText> nir;
  std::vector<AfterPass<compiler::Shader>> ir_stages;
  std::vector<AfterPass<Executable>> machine_stages;

  bool has_only_nir() const { return nir && !code; }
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
