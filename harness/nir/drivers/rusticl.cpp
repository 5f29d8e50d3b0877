// Rusticl on the Asahi Gallium driver. Its machine code is what is judged, so these rules only
// serve blame: they say how it reaches a kernel's arguments. The back end is Honeykrisp's.
#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/kernel_arguments.h"

namespace litmus::nir {
namespace {

class Rusticl final : public Rules {
 public:
  explicit Rusticl(Builder& builder) : Rules(builder), back_end_(honeykrisp.rules(builder)) {}

  bool lower(const Instruction& instruction) override {
    if (instruction.name == "load_kernel_input") {
      builder_.lower_load(builder_.offset(arguments(), builder_.scalar(0), builder_.number("base")),
                          Space::constant);
    } else if (is_address_of_arguments(instruction.name)) {
      builder_.define({arguments()});
    } else {
      return back_end_->lower(instruction);
    }
    return true;
  }

  std::optional<Register> buffer(const Value& handle) override {
    if (builder_.instruction().name != "load_ubo" || builder_.known(handle.components[0]) != 0)
      return std::nullopt;
    return arguments();
  }

 private:
  Register arguments() {
    if (table_ == 0) table_ = add_argument_table(builder_);
    return builder_.constant(table_);
  }

  // A kernel that reads its arguments has their address among the driver's values, which are put in
  // the first uniforms. If it has a second such value, there is no telling which is which.
  bool is_address_of_arguments(std::string_view name) {
    if (name == "load_preamble")
      return builder_.result().bits == 64 && builder_.number("base") == 0;
    if (name != "load_sysval_agx") return false;
    builder_.ignore({"flags"});
    const std::pair place(builder_.number("desc_set"), builder_.number("binding"));
    if (!place_of_address_) place_of_address_ = place;
    return builder_.result().bits == 64 && place == place_of_address_;
  }

  std::unique_ptr<Rules> back_end_;
  std::uint64_t table_ = 0;
  std::optional<std::pair<std::int64_t, std::int64_t>> place_of_address_;
};

}  // namespace

const Driver rusticl{
    .name = "mesa",
    .title = "Rusticl",
    .rules = [](Builder& builder) -> std::unique_ptr<Rules> {
      return std::make_unique<Rusticl>(builder);
    },
};

}  // namespace litmus::nir
