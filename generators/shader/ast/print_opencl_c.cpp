// A kernel as OpenCL C 3.0, which is also 2.0. It needs no feature that its SPIR-V does not.
#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "generators/shader/ast/opencl_c_ordering.h"
#include "generators/shader/ast/print.h"
#include "generators/shader/ast/source_printer.h"

namespace litmus::generators::ast {
namespace {

// A workgroup view's own name is a keyword.
constexpr std::string_view local_array = "shared";

class OpenClPrinter final : public SourcePrinter {
 public:
  explicit OpenClPrinter(const Shader& shader)
      : SourcePrinter(shader), memories_(shader.bindings), declarations_(shader.bindings) {
    for (const View& view : shader.views) {
      if (view.space == Space::workgroup) {
        local_words_ = view.length;
        continue;
      }
      memories_[view.binding] = view.name;
      declarations_[view.binding] =
          fmt::format("{}global uint *{}", view.use == Use::read_only ? "const " : "", view.name);
    }
  }

  std::string source() {
    const std::string head = fmt::format("kernel void test({})", fmt::join(declarations_, ", "));
    if (local_words_ != 0) {
      line(fmt::format("local uint {}[{}];", local_array, local_words_));
      memories_.emplace_back(local_array);
      declarations_.push_back(fmt::format("local uint *{}", local_array));
    }
    print_main();
    return fmt::format("{}{} {{\n{}}}\n", functions_, head, body_);
  }

 private:
  std::string local(LocalId id) const override {
    return (is_in_callee_ ? "*" : "") + shader_.locals[index(id)];
  }

  std::string builtin(Builtin which) override {
    constexpr std::array spellings{"(uint)get_group_id(0)", "(uint)get_local_id(0)",
                                   "get_sub_group_id()", "get_sub_group_local_id()"};
    return spellings.at(index(which));
  }

  std::string cast(std::string_view type, const std::string& value) const override {
    return fmt::format("as_{}({})", type, value);
  }

  std::string parameters(const std::vector<LocalId>& locals) const override {
    return fmt::format("{}{}{}", fmt::join(declarations_, ", "), locals.empty() ? "" : ", ",
                       names(locals, "uint *"));
  }

  std::string arguments(const std::vector<LocalId>& locals) const override {
    return fmt::format("{}{}{}", fmt::join(memories_, ", "), locals.empty() ? "" : ", ",
                       names(locals, is_in_callee_ ? "" : "&"));
  }

  void print(const Access& access) override {
    const View& view = shader_.views[index(access.place.view)];
    const bool is_local = view.space == Space::workgroup;
    const std::string word =
        fmt::format("{}[{}]", is_local ? local_array : view.name, text(access.place.element));
    const std::string result = access.opcode == Opcode::store ? "" : local(access.result);
    if (access.sharing == Sharing::atomic) {
      const StorageClass memory = is_local ? StorageClass::workgroup : StorageClass::buffer;
      lines(atomic_in_c(access,
                        {memory, '&' + word, result, text(access.value), text(access.expected)}));
    } else if (access.opcode == Opcode::load) {
      line(fmt::format("{} = {};", result, word));
    } else {
      line(fmt::format("{} = {};", word, text(access.value)));
    }
  }

  void print(const Barrier& barrier) override { lines(barrier_in_c(barrier)); }
  void print(Demote /*demote*/) override { throw std::logic_error("a kernel has no helpers"); }

  void lines(const std::vector<std::string>& texts) {
    for (const std::string& each : texts) line(each);
  }

  // Every function takes the kernel's arguments, and then its local memory.
  std::vector<std::string> memories_;
  std::vector<std::string> declarations_;
  std::uint32_t local_words_ = 0;
};

}  // namespace

Result<std::string> print_opencl_c(const Shader& shader) {
  if (shader.memory_model != MemoryModel::opencl) {
    return unsupported(Finding::Stage::emit,
                       "only a kernel has an OpenCL C form, and this test is a Vulkan shader");
  }
  return OpenClPrinter(shader).source();
}

}  // namespace litmus::generators::ast
