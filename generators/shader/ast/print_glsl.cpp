// GLSL puts privacy and coherence on declarations, not on accesses, so a view is declared once for
// each way in which it is accessed. The declarations share a binding, and so are one reference.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "generators/shader/ast/glsl_values.h"
#include "generators/shader/ast/operators.h"
#include "generators/shader/ast/print.h"
#include "generators/shader/ast/source_printer.h"
#include "litmus/shader_stage.h"

namespace litmus::generators::ast {
namespace {

std::string_view glsl_scope(Scope scope) {
  constexpr std::string_view names[] = {"gl_ScopeSubgroup", "gl_ScopeWorkgroup",
                                        "gl_ScopeQueueFamily", "gl_ScopeDevice"};
  return names[index(scope)];
}

std::string glsl_classes(StorageClasses classes) {
  constexpr std::string_view names[] = {"Buffer", "Shared", "Image", "Output"};
  std::string text;
  for (unsigned i = 0; i < storage_class_count; ++i) {
    if (!classes.contains(static_cast<StorageClass>(i))) continue;
    text += fmt::format("{}gl_StorageSemantics{}", text.empty() ? "" : " | ", names[i]);
  }
  return text.empty() ? "gl_StorageSemanticsNone" : text;
}

std::string glsl_order(const Semantics& semantics) {
  constexpr std::string_view names[] = {"Relaxed", "Acquire", "Release", "AcquireRelease"};
  return fmt::format("gl_Semantics{}{}{}", names[index(semantics.order)],
                     semantics.make_available ? " | gl_SemanticsMakeAvailable" : "",
                     semantics.make_visible ? " | gl_SemanticsMakeVisible" : "");
}

std::string glsl_semantics(const Semantics& semantics) {
  return glsl_classes(semantics.classes) + ", " + glsl_order(semantics);
}

std::string glsl_qualifier(const Access& access) {
  constexpr std::string_view scopes[] = {"subgroup", "workgroup", "queuefamily", "device"};
  if (access.sharing == Sharing::non_private) return "nonprivate";
  if (access.sharing != Sharing::coherent) return "";
  return fmt::format("{}coherent", scopes[index(access.scope)]);
}

class GlslPrinter final : public SourcePrinter {
 public:
  explicit GlslPrinter(const Shader& shader) : SourcePrinter(shader) {}

  std::string source() {
    print_main();

    std::string text = "#version 450\n";
    if (!shader_.glsl450) text += "#pragma use_vulkan_memory_model\n";
    for (const std::string_view extension : extensions_) {
      text += fmt::format("#extension {} : require\n", extension);
    }
    text += '\n';
    if (properties_of(shader_.stage).has_workgroups) {
      text += fmt::format("layout(local_size_x = {}) in;\n", shader_.workgroup_size);
    }
    for (const std::string& declaration : declarations_) text += declaration + '\n';
    return fmt::format("{}\n{}void main() {{\n{}}}\n", text, functions_, body_);
  }

 private:
  void declare(std::string declaration) {
    if (std::ranges::count(declarations_, declaration) == 0) {
      declarations_.push_back(std::move(declaration));
    }
  }

  std::string builtin(Builtin which) override {
    if (which == Builtin::subgroup || which == Builtin::lane) {
      extensions_.insert("GL_KHR_shader_subgroup_basic");
    }
    constexpr const char* spellings[] = {"gl_WorkGroupID.x",     "gl_LocalInvocationIndex",
                                         "gl_SubgroupID",        "gl_SubgroupInvocationID",
                                         "uint(gl_FragCoord.x)", "uint(gl_FragCoord.y)",
                                         "uint(gl_VertexIndex)"};
    return spellings[index(which)];
  }

  std::string cast(std::string_view type, const std::string& value) const override {
    return fmt::format("{}({})", type, value);
  }

  std::string parameters(const std::vector<LocalId>& locals) const override {
    return names(locals, "inout uint ");
  }

  std::string arguments(const std::vector<LocalId>& locals) const override {
    return names(locals, "");
  }

  // An lvalue, or the first two arguments of an image function.
  std::string place(const Access& access) {
    const View& view = shader_.views[index(access.place.view)];
    const std::string element = text(access.place.element);
    const char* shared = shader_.volatile_memory ? "volatile" : "coherent";
    const std::string variable = declared(view, view.coherent ? shared : glsl_qualifier(access));
    if (view.space == Space::image) {
      return fmt::format("{}, ivec2({}, {})", variable, element, text(access.place.part));
    }
    if (!view.vectors) return fmt::format("{}[{}]", variable, element);
    return fmt::format("{}[{}].{}", variable, element, "xyzw"[access.place.part.value]);
  }

  std::string declared(const View& view, const std::string& qualifier) {
    const GlslType& held = glsl_types[index(view.type)];
    const std::string_view type = view.vectors ? "uvec4" : held.name;
    const std::string_view packing = properties_of(view.type).is_composite ? ", std140" : "";
    if (!held.declaration.empty()) declare(std::string(held.declaration));
    if (view.space == Space::workgroup) {
      // A shared variable takes no qualifier: it is always workgroupcoherent.
      declare(fmt::format("shared {} {}[{}];", type, view.name, view.length));
      return view.name;
    }
    constexpr std::string_view uses[] = {"", "readonly ", "writeonly "};
    std::string name = qualifier.empty() ? view.name : view.name + '_' + qualifier;
    const std::string qualifiers =
        fmt::format("{}{}{}", qualifier, qualifier.empty() ? "" : " ", uses[index(view.use)]);
    if (view.space == Space::physical) {
      extensions_.insert({"GL_EXT_buffer_reference", "GL_EXT_buffer_reference_uvec2"});
      std::string addresses;
      for (std::uint32_t i = 0; i < shader_.addresses; ++i)
        addresses += fmt::format(" uvec2 address{};", i);
      declare(fmt::format("layout(push_constant) uniform Constants {{{} }};", addresses));
      // On the block itself, glslang would ignore the qualifiers.
      declare(fmt::format("layout(buffer_reference{}) buffer {} {{ {}{} at[]; }};", packing, name,
                          qualifiers, type));
      return fmt::format("{}(address{}).at", name, view.binding);
    }
    declare(view.space == Space::image
                ? fmt::format("layout(binding = {}, {}) {}uniform {}image2D {};", view.binding,
                              held.format, qualifiers, held.prefix, name)
                : fmt::format("layout(binding = {0}{4}) {1}buffer {2}_block {{ {3} {2}[]; }};",
                              view.binding, qualifiers, name, type, packing));
    return name;
  }

  void print(const Access& access) override {
    const bool in_image = shader_.views[index(access.place.view)].space == Space::image;
    const std::string where = place(access);
    const GlslType& type = glsl_types[index(access.type)];
    const std::string value =
        access.copies ? last_read_ : operand(access, access.value, access.later_value);
    require_type(access, in_image);
    std::string operation;
    if (access.sharing == Sharing::atomic) {
      operation = atomic(access, where, in_image);
    } else if (access.opcode == Opcode::load) {
      operation = in_image ? fmt::format("imageLoad({}).x", where) : where;
    } else {
      operation = in_image ? fmt::format("imageStore({}, {}vec4({}))", where, type.prefix, value)
                           : fmt::format("{} = {}", where, value);
    }
    if (access.opcode == Opcode::store) return line(operation + ';');
    const std::string& result = shader_.locals[index(access.result)];
    if (access.type == ValueType::u32) return line(fmt::format("{} = {};", result, operation));
    last_read_ = fmt::format("value{}", values_++);
    line(fmt::format("{} {} = {};", type.name, last_read_, operation));
    const std::string words = fmt::format(fmt::runtime(type.unpack), last_read_);
    line(fmt::format("{} = {}{};", result, words, access.later_results.empty() ? "" : "[0]"));
    for (int word = 1; const LocalId later : access.later_results) {
      line(fmt::format("{} = {}[{}];", shader_.locals[index(later)], words, word++));
    }
  }

  std::string operand(const Access& access, const Expression& first, const Expression& later) {
    return fmt::format(fmt::runtime(glsl_types[index(access.type)].pack), text(first), text(later));
  }

  void require_type(const Access& access, bool in_image) {
    const bool is_u64 = access.type == ValueType::u64;
    if (is_u64 || access.type == ValueType::f64) {
      extensions_.insert("GL_EXT_shader_explicit_arithmetic_types_int64");
    }
    if (is_u64 && in_image) extensions_.insert("GL_EXT_shader_image_int64");
    if (access.sharing != Sharing::atomic) return;
    if (is_u64) extensions_.insert("GL_EXT_shader_atomic_int64");
    if (!properties_of(access.type).is_float) return;
    extensions_.insert("GL_EXT_shader_atomic_float");
    const spv::Op op = atomic_operator(access).spirv;
    if (op == spv::OpAtomicFMinEXT || op == spv::OpAtomicFMaxEXT) {
      extensions_.insert("GL_EXT_shader_atomic_float2");
    }
  }

  std::string atomic(const Access& access, const std::string& where, bool in_image) {
    const auto is = [&](Operator op) {
      return access.opcode == Opcode::read_modify_write && access.op == op;
    };
    if (atomic_operator(access).is_signed) return signed_atomic(access, where);
    std::string arguments = where;
    if (is(Operator::compare_exchange))
      arguments += ", " + operand(access, access.expected, access.later_expected);
    if (access.opcode != Opcode::load) {
      const std::string value = operand(access, access.value, access.later_value);
      const bool is_word = access.type == ValueType::u32;
      arguments += ", " + (!is(Operator::sub) ? value
                           : is_word          ? text(0U - access.value)
                                              : '-' + value);
    }
    arguments +=
        fmt::format(", {}, {}", glsl_scope(access.scope), glsl_semantics(access.semantics));
    if (is(Operator::compare_exchange)) arguments += ", " + glsl_semantics(access.on_failure);
    return fmt::format("{}{}({})", in_image ? "imageAtomic" : "atomic",
                       atomic_operator(access).glsl, arguments);
  }

  // atomicMin and atomicMax take their sign from the memory's type, which is unsigned.
  std::string signed_atomic(const Access& access, const std::string& where) {
    const OperatorSpelling op = atomic_operator(access);
    const bool is_wide = access.scope == Scope::device;
    const std::string name =
        fmt::format("atomicSigned{}{}", op.glsl, is_wide ? "AtDeviceScope" : "");
    extensions_.insert("GL_EXT_spirv_intrinsics");
    declare(
        fmt::format("spirv_instruction(capabilities = [{}], id = {})\n"
                    "uint {}(spirv_by_reference uint word, int scope, int semantics, uint value);",
                    static_cast<int>(is_wide ? spv::CapabilityVulkanMemoryModelDeviceScope
                                             : spv::CapabilityVulkanMemoryModel),
                    static_cast<int>(op.spirv), name));
    return fmt::format("{}({}, {}, {} | {}, {})", name, where, glsl_scope(access.scope),
                       glsl_classes(access.semantics.classes), glsl_order(access.semantics),
                       text(access.value));
  }

  void print(const Barrier& barrier) override {
    const std::string memory =
        fmt::format("{}, {}", glsl_scope(barrier.scope), glsl_semantics(barrier.semantics));
    line(barrier.is_control
             ? fmt::format("controlBarrier({}, {});", glsl_scope(barrier.execution_scope), memory)
             : fmt::format("memoryBarrier({});", memory));
  }

  void print(Demote /*demote*/) override {
    extensions_.insert("GL_EXT_demote_to_helper_invocation");
    line("demote;");
  }

  std::set<std::string_view> extensions_{"GL_KHR_memory_scope_semantics"};
  std::vector<std::string> declarations_;
  int values_ = 0;
  std::string last_read_;
};

}  // namespace

Result<std::string> print_glsl(const Shader& shader) {
  const char* missing = nullptr;
  if (shader.memory_model == MemoryModel::opencl) missing = "an OpenCL kernel has no GLSL form";
  for_each_statement(shader.main, [&](const Statement& statement) {
    const auto* access = std::get_if<Access>(&statement);
    if (missing || !access || !atomic_operator(*access).is_signed) return;
    if (access->type == ValueType::u64) {
      missing = "GLSL has no signed minimum or maximum on a uint64_t";
    } else if (shader.views[index(access->place.view)].space == Space::image) {
      missing = "GLSL has no signed minimum or maximum on an r32ui image";
    } else if (shader.glsl450) {
      missing = "GLSL has no signed minimum or maximum on a uint";
    }
  });
  if (missing) return unsupported(Finding::Stage::emit, missing);
  return GlslPrinter(shader).source();
}

}  // namespace litmus::generators::ast
