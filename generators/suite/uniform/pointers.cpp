// The exchange with a neighbour, written as SPIR-V for what GLSL cannot say. GLSL passes a function
// a copy of shared memory, and here it gets a pointer. glslang also puts loads and stores of local
// variables between a barrier and the accesses round it, and here nothing stands there.
#include <fmt/format.h>

#include "generators/suite/uniform/axes.h"
#include "generators/suite/uniform/families.h"
#include "generators/suite/uniform/launch.h"

namespace litmus::generators::suite {
namespace {

constexpr std::uint32_t exchange_rounds = 2;

bool passes_elements(const Choice& choice) {
  return is_one_of(choice.parameter, Parameter::element, Parameter::element_round);
}

// One workgroup stores its inputs, loads its neighbours', and does the same with what it loaded.
class ExchangeModule {
 public:
  explicit ExchangeModule(const Choice& choice)
      : choice_(choice),
        is_vulkan_(choice.dialect == Dialect::vulkan),
        is_image_(choice.payload == MemoryKind::image),
        is_buffer_(choice.payload == MemoryKind::buffer),
        by_element_(passes_elements(choice)) {}

  std::string text() {
    const std::string functions = entry_point() + helpers();
    return heading() + decorations_ + declarations() + functions;
  }

 private:
  // A word of `cells`: its index, and outside an image its pointer, or in one its coordinates.
  struct Place {
    std::string memory;
    std::string index;
    std::string word;
  };

  std::string heading() {
    const bool passes_buffer = is_buffer_ && choice_.parameter != Parameter::none;
    const bool is_member = choice_.qualifier == Qualifier::member;
    if (is_member) decorations_ += "OpMemberDecorate %Cells 0 Coherent\n";
    if (!is_member && choice_.qualifier != Qualifier::parameter) make_coherent("%cells");
    if (is_buffer_ || is_image_)
      decorations_ += "OpDecorate %cells DescriptorSet 0\nOpDecorate %cells Binding 2\n";
    if (is_buffer_) decorations_ += "OpDecorate %Cells Block\nOpMemberDecorate %Cells 0 Offset 0\n";
    const auto [x, y, z] = size_of(choice_);
    return fmt::format(R"(OpCapability Shader
{}{}OpMemoryModel Logical {}
OpEntryPoint GLCompute %main "main" %index %inputs %results %cells
OpExecutionMode %main LocalSize {} {} {}
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %words ArrayStride 4
OpDecorate %Words Block
OpMemberDecorate %Words 0 Offset 0
OpDecorate %inputs DescriptorSet 0
OpDecorate %inputs Binding 0
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 1
)",
                       is_vulkan_ ? "OpCapability VulkanMemoryModel\n" : "",
                       passes_buffer ? "OpCapability VariablePointersStorageBuffer\n"
                       : by_element_ ? "OpCapability VariablePointers\n"
                                     : "",
                       is_vulkan_ ? "Vulkan" : "GLSL450", x, y, z);
  }

  void make_coherent(std::string_view id) {
    if (!is_vulkan_ && (is_buffer_ || is_image_))
      decorations_ += fmt::format("OpDecorate {} Coherent\n", id);
  }

  std::string declarations() const {
    constexpr unsigned acquire_release = 0x8;
    constexpr unsigned available_and_visible = 0x6000;
    const unsigned semantics =
        acquire_release |
        (is_buffer_  ? 0x40
         : is_image_ ? 0x800
                     : 0x100) |
        (choice_.qualifier == Qualifier::non_private ? available_and_visible : 0);
    const std::string_view storage = is_buffer_  ? "StorageBuffer"
                                     : is_image_ ? "UniformConstant"
                                                 : "Workgroup";
    const bool is_zeroed = choice_.initialiser == Initialiser::zero;
    return fmt::format(R"(%void = OpTypeVoid
%uint = OpTypeInt 32 0
%uvec2 = OpTypeVector %uint 2
%uvec4 = OpTypeVector %uint 4
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%size = OpConstant %uint {0}
%semantics = OpConstant %uint {1}
%words = OpTypeRuntimeArray %uint
%Words = OpTypeStruct %words
%Cells = {2}
%to_index = OpTypePointer Input %uint
%to_Words = OpTypePointer StorageBuffer %Words
%to_word = OpTypePointer StorageBuffer %uint
%to_Cells = OpTypePointer {3} %Cells
{4}%index = OpVariable %to_index Input
%inputs = OpVariable %to_Words StorageBuffer
%results = OpVariable %to_Words StorageBuffer
{5}%cells = OpVariable %to_Cells {3}{6}
%Main = OpTypeFunction %void
{7})",
                       invocations(choice_), semantics,
                       is_buffer_  ? "OpTypeStruct %words"
                       : is_image_ ? "OpTypeImage %uint 2D 0 0 0 2 R32ui"
                                   : "OpTypeArray %uint %size",
                       storage,
                       is_buffer_ || is_image_ ? "" : "%to_cell = OpTypePointer Workgroup %uint\n",
                       is_zeroed ? "%zeros = OpConstantNull %Cells\n" : "",
                       is_zeroed ? " %zeros" : "", function_types_);
  }

  std::string define(std::string_view operation) {
    const std::string id = fmt::format("%v{}", ++values_);
    code_ += fmt::format("{} = {}\n", id, operation);
    return id;
  }

  std::string_view word_type() const { return is_buffer_ ? "%to_word" : "%to_cell"; }

  Place place_of(const std::string& memory, const std::string& index) {
    return {memory, index,
            define(is_image_ ? fmt::format("OpCompositeConstruct %uvec2 {} %zero", index)
                             : fmt::format("OpAccessChain {} {}{} {}", word_type(), memory,
                                           is_buffer_ ? " %zero" : "", index))};
  }

  // Scope 2 is the workgroup.
  std::string operands(std::string_view effect) const {
    if (!is_vulkan_) return "";
    const std::string_view noun = is_image_ ? "Texel" : "Pointer";
    if (choice_.qualifier == Qualifier::non_private) return fmt::format(" NonPrivate{}", noun);
    return fmt::format(" Make{0}{1}|NonPrivate{0} %two", noun, effect);
  }

  // The image of a place is loaded once in each function. A value is a whole texel there.
  std::string_view value_type() const { return is_image_ ? "%uvec4" : "%uint"; }
  std::string opened(const std::string& memory) {
    return is_image_ ? define("OpLoad %Cells " + memory) : memory;
  }

  void store(const Place& to, const std::string& value) {
    code_ += fmt::format("{} {} {}{}\n", is_image_ ? "OpImageWrite " + to.memory : "OpStore",
                         to.word, value, operands("Available"));
  }

  std::string load(const Place& from) {
    return define(fmt::format("{} {}{}",
                              is_image_ ? "OpImageRead %uvec4 " + from.memory : "OpLoad %uint",
                              from.word, operands("Visible")));
  }

  void barrier() { code_ += "OpControlBarrier %two %two %semantics\n"; }

  std::string arguments(const Place& place) const {
    return by_element_ ? place.word : "%cells " + place.index;
  }

  std::string round(const Place& own, const Place& next, const std::string& value,
                    Parameter parameter) {
    if (is_one_of(parameter, Parameter::array_round, Parameter::element_round)) {
      return define(fmt::format("OpFunctionCall {} %round {} {} {}", value_type(), arguments(own),
                                by_element_ ? next.word : next.index, value));
    }
    const bool calls = parameter != Parameter::none;
    if (calls) define(fmt::format("OpFunctionCall %void %put {} {}", arguments(own), value));
    if (!calls) store(own, value);
    barrier();
    const std::string loaded =
        calls ? define(fmt::format("OpFunctionCall {} %get {}", value_type(), arguments(next)))
              : load(next);
    barrier();
    return loaded;
  }

  std::string entry_point() {
    code_ = "%main = OpFunction %void None %Main\n%begin = OpLabel\n";
    const std::string i = define("OpLoad %uint %index");
    const std::string after = define(fmt::format("OpIAdd %uint {} %one", i));
    const std::string j = define(fmt::format("OpUMod %uint {} %size", after));
    const std::string at = define(fmt::format("OpIAdd %uint {} %two", i));
    const std::string result = define("OpAccessChain %to_word %results %zero " + i);
    const std::string memory = opened("%cells");
    const Place own = place_of(memory, i);
    const Place next = place_of(memory, j);
    std::string value =
        define("OpLoad %uint " + define("OpAccessChain %to_word %inputs %zero " + at));
    if (choice_.initialiser == Initialiser::zero) {
      const std::string initial = load(next);
      barrier();
      value = define(fmt::format("OpIAdd %uint {} {}", value, initial));
    }
    if (is_image_)
      value = define(fmt::format("OpCompositeConstruct %uvec4 {0} {0} {0} {0}", value));
    for (std::uint32_t each = 0; each < exchange_rounds; ++each)
      value = round(own, next, value, choice_.parameter);
    if (is_image_) value = define(fmt::format("OpCompositeExtract %uint {} 0", value));
    return code_ + fmt::format("OpStore {} {}\nOpReturn\nOpFunctionEnd\n", result, value);
  }

  // Begins a function that takes `count` places, and then a value if it stores.
  std::vector<Place> begin_function(std::string_view name, std::string_view result, unsigned count,
                                    bool stores) {
    // An inlined call has no parameter left to carry Coherent.
    code_ += fmt::format("%{0} = OpFunction {1} {2} %{0}_type\n", name, result,
                         choice_.qualifier == Qualifier::parameter ? "DontInline" : "None");
    std::string types;
    const auto parameter = [&](std::string_view type) {
      types += fmt::format(" {}", type);
      const std::string id = define(fmt::format("OpFunctionParameter {}", type));
      if (type.starts_with("%to_")) make_coherent(id);
      return id;
    };
    const std::string pointer = by_element_ ? "" : parameter("%to_Cells");
    std::vector<Place> places(count);
    for (Place& place : places) place.word = parameter(by_element_ ? word_type() : "%uint");
    if (stores) stored_ = parameter(value_type());
    function_types_ += fmt::format("%{}_type = OpTypeFunction {}{}\n", name, result, types);
    define("OpLabel");
    if (by_element_) return places;
    const std::string memory = opened(pointer);
    for (Place& place : places) place = place_of(memory, place.word);
    return places;
  }

  std::string helpers() {
    code_.clear();
    std::string returned;
    if (is_one_of(choice_.parameter, Parameter::array, Parameter::element)) {
      const Place own = begin_function("put", "%void", 1, true).front();
      store(own, stored_);
      code_ += "OpReturn\nOpFunctionEnd\n";
      returned = load(begin_function("get", value_type(), 1, false).front());
    } else if (choice_.parameter != Parameter::none) {
      const std::vector<Place> places = begin_function("round", value_type(), 2, true);
      returned = round(places[0], places[1], stored_, Parameter::none);
    }
    return returned.empty() ? "" : code_ + "OpReturnValue " + returned + "\nOpFunctionEnd\n";
  }

  const Choice& choice_;
  bool is_vulkan_;
  bool is_image_;
  bool is_buffer_;
  bool by_element_;
  unsigned values_ = 0;
  std::string code_;
  std::string decorations_;
  std::string function_types_;
  std::string stored_;  // the current function's parameter
};

GeneratedShader write_pointers(const Choice& choice) {
  const std::uint32_t size = invocations(choice);
  Launch launch{.areas = {{"cells", choice.payload, size}}, .inputs = input_numbers(size)};
  for (std::uint32_t i = 0; i < size; ++i)
    launch.expected.push_back(launch.inputs[(i + exchange_rounds) % size]);
  Choice by_barrier = choice;
  by_barrier.sync = Sync::barrier;
  return with_launch(by_barrier, Language::assembly, ExchangeModule(choice).text(), launch);
}

bool parameter_fits(const Choice& choice) {
  if (choice.parameter == Parameter::none) return choice.qualifier != Qualifier::parameter;
  return choice.payload != MemoryKind::image || !passes_elements(choice);
}

}  // namespace

Family pointer_family() {
  using enum Parameter;
  return {
      .name = "pointer",
      .axes = {shape_axis({"uniform_rotate"}), size_axis("4 32 33 64 65 128 256 8x8 4x4x4"),
               any_dialect(), any_bound_payload(),
               fitting_qualifiers({Qualifier::coherent, Qualifier::member, Qualifier::parameter,
                                   Qualifier::non_private}),
               parameter_axis({none, array, array_round, element, element_round}, parameter_fits),
               any_initialiser()},
      .write = write_pointers,
      .gate_share = [](const Choice& choice) { return 6.0 / invocations(choice); },
      .smoke = R"(
            * .size_64
            * .size_64 .model_glsl450 .payload_workgroup .param_*
            * .size_64 .model_vulkan .payload_workgroup .param_array|array_round
            * .size_64 .model_glsl450 .payload_buffer .param_array|element_round
            * .size_64 .model_glsl450 .payload_image .param_array
            * .size_64 .model_glsl450 .payload_buffer|image .declared_parameter .param_array
            * .size_64 .model_glsl450 .payload_buffer .declared_parameter .param_element_round
            * .size_33 .model_glsl450 .payload_buffer .declared_member
            * .size_33 .model_vulkan .payload_workgroup .init_zero
          )"};
}

}  // namespace litmus::generators::suite
