// The user's names for the steps and addresses of one dispatch.
#pragma once

#include "harness/script/lower/lower_script.h"
#include "harness/script/lower/memory_map.h"
#include "harness/script/lower/source_lines.h"

namespace litmus::script::lowering {

// A step's `origin` indexes a list of these.
struct Origin {
  std::size_t instruction = 0;
  std::string indexed;  // of a `check`
};

class ShaderNames final : public Names {
 public:
  ShaderNames(std::shared_ptr<const SpirvModule> module, SourceLines lines, std::vector<View> views,
              const std::vector<Origin>& origins, const operational::Code& code);

  std::string line_of(operational::StepId step) const override;
  std::string variable_at(std::uint64_t address) const override;
  std::optional<ScalarType> type_at(std::uint64_t address) const override;
  std::string indexed_at(operational::StepId step) const override;

 private:
  std::shared_ptr<const SpirvModule> module_;  // owns the views' types
  SourceLines lines_;
  std::vector<View> views_;
  std::vector<Origin> origins_;  // by step
};

}  // namespace litmus::script::lowering
