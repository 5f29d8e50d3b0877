#include "harness/amber/write_script.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/amber/needs.h"
#include "harness/amber/own_shaders.h"
#include "harness/amber/spelling.h"
#include "harness/vulkan/draws.h"
#include "harness/vulkan/module.h"
#include "litmus/shader_stage.h"
#include "results/text.h"

namespace litmus::amber {
namespace {

using generators::Binding;
using generators::Dispatch;

const char* descriptor_type(const Store& store, Binding::Kind kind) {
  constexpr std::array names{"storage", "uniform", "storage_texel_buffer", "uniform_texel_buffer"};
  return store.memory.is_image() ? "storage_image" : names.at(index(kind));
}

std::string describe_table(const OutcomeCheck& check) {
  constexpr std::size_t most_shown = 32;
  std::string text = "The outcomes that the memory model allows:\n";
  for (const State& state :
       std::span(check.allowed).first(std::min(check.allowed.size(), most_shown)))
    text += "  " + results::describe_state(check.names, state) + '\n';
  if (check.allowed.size() <= most_shown) return text;
  return text + fmt::format("  and {} more\n", check.allowed.size() - most_shown);
}

// Declarations come first, and the commands last, where they can be read together.
class ScriptWriter {
 public:
  void add(const Experiment& experiment) {
    stores_ = experiment.stores;
    names_.clear();
    for (const Store& store : stores_) {
      const char* keyword = store.memory.is_image() ? "IMAGE" : "BUFFER";
      names_.push_back(
          store.memory.words.empty() ? "" : declare(keyword, store.name, spell_contents(store)));
    }
    progress_.clear();

    const char* indent = experiment.repeats > 1 ? "  " : "";
    if (experiment.repeats > 1) commands_ += fmt::format("\nREPEAT {}", experiment.repeats);
    commands_ += '\n';
    if (std::ranges::any_of(stores_, &Store::is_reset)) {
      commands_ +=
          indent + run_own("reset", reset_shader(stores_), "Gives memory its first contents.");
    }
    for (const Step& step : experiment.steps) add_step(step, indent);
    if (experiment.repeats > 1) commands_ += "END\n";
    if (std::ranges::none_of(experiment.steps, [](auto& step) { return !!step.check; })) return;
    const std::optional<OutcomeCheck>& check = experiment.steps.front().check;
    const bool is_stressed = check && check->gave_up;
    may_give_up_ |= is_stressed;
    commands_ +=
        fmt::format("EXPECT {} IDX {} GT 0  # or else {}, and nothing is known\n", progress_,
                    progress::finished,
                    is_stressed ? "no instance ran with all its threads" : "`check` did not run");
  }

  std::string finish() && {
    if (columns_ == 0) return declarations_ + commands_;
    if (may_give_up_) {
      commands_ += fmt::format(
          "EXPECT tally IDX {} GT 0  # or else every instance was discarded, and nothing is "
          "known\n",
          tally::judged);
    }
    return fmt::format(
        "\n{}BUFFER tally DATA_TYPE uint32 SIZE {} FILL 0\n{}{}",
        comment("The count of forbidden outcomes, the count of instances judged, and the first\n"
                "forbidden outcome. Amber's options `-B check:0:0 -b tally.txt` save it."),
        tally::words_before_outcome + columns_, declarations_, commands_);
  }

 private:
  // Returns the name that it got.
  std::string declare(std::string_view keyword, const std::string& name, std::string_view rest,
                      std::string_view remark = "") {
    const unsigned use = ++uses_[fmt::format("{} {}", keyword.substr(0, keyword.find(' ')), name)];
    std::string own = use == 1 ? name : fmt::format("{}_{}", name, use);
    const bool is_block = rest.find('\n') != std::string_view::npos;
    declarations_ += fmt::format("{}{}{} {}{}{}\n", is_block ? "\n" : "", comment(remark), keyword,
                                 own, rest.starts_with('\n') ? "" : " ", rest);
    return own;
  }

  // What never changes is declared once, however many experiments use it.
  std::string share(std::string_view keyword, const std::string& name, const std::string& rest,
                    std::string_view remark = "") {
    std::string& known = shared_[fmt::format("{} {}", keyword, rest)];
    if (known.empty()) known = declare(keyword, name, rest, remark);
    return known;
  }

  std::string buffer_for(const OwnShader::Bound& bound) {
    switch (bound.kind) {
      case OwnShader::Bound::Kind::tally: return "tally";
      case OwnShader::Bound::Kind::store: return names_[index(bound.memory)];
      case OwnShader::Bound::Kind::table:
        return share("BUFFER", bound.name, spell_words(bound.words));
      case OwnShader::Bound::Kind::progress: break;
    }
    if (progress_.empty()) {
      progress_ = declare("BUFFER", "progress", spell_words(std::vector(progress::words, 0U)));
    }
    return progress_;
  }

  std::string run_own(const std::string& name, const OwnShader& shader, std::string_view remark) {
    std::string body = fmt::format("\n  ATTACH {}\n",
                                   share("SHADER compute", name, spell_glsl(shader.glsl), remark));
    for (std::size_t number = 0; const OwnShader::Bound& bound : shader.bindings) {
      const bool is_store = bound.kind == OwnShader::Bound::Kind::store;
      body += fmt::format("  BIND BUFFER {} AS {} DESCRIPTOR_SET 0 BINDING {}\n", buffer_for(bound),
                          is_store ? descriptor_type(stores_[index(bound.memory)], {}) : "storage",
                          number++);
    }
    return fmt::format("RUN {} {} 1 1\n", share("PIPELINE compute", name, body + "END"),
                       shader.workgroups);
  }

  // The elements of one array of descriptors, or a lone descriptor.
  std::string bind(std::vector<Binding> elements) const {
    std::ranges::sort(elements, {}, &Binding::element);
    std::string buffers;
    std::string offsets;
    std::string ranges;
    bool is_whole = true;
    for (const Binding& each : elements) {
      const std::size_t bytes = 4 * stores_[index(each.memory)].memory.words.size();
      is_whole &= each.offset == 0 && (each.range == 0 || each.range == bytes);
      buffers += ' ' + names_[index(each.memory)];
      offsets += fmt::format(" {}", each.offset);
      ranges += each.range == 0 ? " -1" : fmt::format(" {}", each.range);
    }
    const Binding& first = elements.front();
    const Store& store = stores_[index(first.memory)];
    is_whole |= store.memory.is_image() || first.kind > Binding::Kind::uniform;
    return fmt::format(
        "  BIND {}{} AS {} DESCRIPTOR_SET {} BINDING {}{}\n",
        elements.size() > 1 ? "BUFFER_ARRAY" : "BUFFER", buffers,
        descriptor_type(store, first.kind), first.set, first.number,
        is_whole ? "" : fmt::format(" DESCRIPTOR_OFFSET{} DESCRIPTOR_RANGE{}", offsets, ranges));
  }

  std::string bind_all(const Dispatch& dispatch) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Binding>> descriptors;
    for (const Binding& each : dispatch.bindings)
      descriptors[{each.set, each.number}].push_back(each);
    std::string text;
    for (const auto& [where, elements] : descriptors) text += bind(elements);
    if (dispatch.push_constants.words.empty()) return text;
    return text + fmt::format("  BIND BUFFER {} AS push_constant\n",
                              share("BUFFER", "push", spell_words(dispatch.push_constants.words)));
  }

  // Amber cannot discard before it rasterises, so a vertex test gets a fragment shader that does
  // nothing, and corners that it does not read. The default frame must have one size in every
  // pipeline, compute ones too, so a draw has its own.
  std::string set_up_draw(const Dispatch& dispatch) {
    const bool has_quads = properties_of(dispatch.stage).has_quads;
    const VkExtent2D frame = vulkan::frame_of(dispatch).extent;
    std::string corners = fmt::format("SIZE {} FILL 0", dispatch.workgroups.x);
    if (has_quads) {
      corners = "DATA";
      for (std::size_t i = 0; const vulkan::Point corner : vulkan::clip_space_corners(dispatch))
        corners += fmt::format("{} {:#} {:#}", i++ % 3 == 0 ? "\n " : "", corner.x, corner.y);
      corners += "\nEND";
    }
    return fmt::format(
        "  ATTACH {}\n  VERTEX_DATA {} LOCATION 0\n  FRAMEBUFFER_SIZE {} {}\n"
        "  VIEWPORT 0.0 0.0 SIZE {}.0 {:#}\n  BIND BUFFER {} AS color LOCATION 0\n",
        has_quads ? share("SHADER vertex", "pass_on", "PASSTHROUGH")
                  : share("SHADER fragment", "nothing", spell_glsl("void main() {}\n")),
        share("BUFFER", "corners", "DATA_TYPE R32G32_SFLOAT " + corners), frame.width, frame.height,
        frame.width, vulkan::viewport_height, declare("BUFFER", "frame", "FORMAT B8G8R8A8_UNORM"));
  }

  std::string run_subject(const Step& step) {
    constexpr std::array keywords{"SHADER compute", "SHADER fragment", "SHADER vertex"};
    const Dispatch& dispatch = step.dispatch;
    const std::string shader = share(keywords.at(index(dispatch.stage)), "test",
                                     spell_module(dispatch.spirv), step.remark);
    const std::string entry = dispatch.entry_point.empty()
                                  ? vulkan::read_head(dispatch.spirv).entry_point
                                  : dispatch.entry_point;
    if (results::shell_word(entry) != entry || entry.find(',') != std::string::npos)
      throw Inexpressible("the name of its entry point is not one word");
    std::string body =
        fmt::format("\n  ATTACH {}{}\n", shader, entry == "main" ? "" : " ENTRY_POINT " + entry);
    if (const std::uint32_t size = dispatch.subgroup_size) {
      body += fmt::format("  SUBGROUP {}\n    REQUIRED_SIZE {}\n{}  END\n", shader, size,
                          dispatch.workgroup_size.x % size == 0 ? "    FULLY_POPULATED on\n" : "");
    }
    body += bind_all(dispatch);
    if (dispatch.stage == ShaderStage::compute) {
      const auto [x, y, z] = dispatch.workgroups;
      return fmt::format("RUN {} {} {} {}\n", share("PIPELINE compute", "test", body + "END"), x, y,
                         z);
    }
    body += set_up_draw(dispatch);
    return fmt::format("RUN {} DRAW_ARRAY AS TRIANGLE_LIST\n",
                       share("PIPELINE graphics", "test", body + "END"));
  }

  void add_step(const Step& step, std::string_view indent) {
    commands_ += fmt::format("{}{}", indent, run_subject(step));
    for (const auto& [memory, offset, comparison, bytes] : step.expectations) {
      commands_ += fmt::format("{}EXPECT {} IDX {} {} {}\n", indent, names_[index(memory)], offset,
                               comparison, spell_values(stores_[index(memory)], bytes));
    }
    if (!step.check) return;
    columns_ = std::max(columns_, step.check->columns.size());
    commands_ += fmt::format(
        "{0}{1}{0}EXPECT tally IDX {2} EQ 0  # or else that many instances had a forbidden "
        "outcome\n",
        indent, run_own("check", check_shader(stores_, *step.check), describe_table(*step.check)),
        tally::forbidden);
  }

  std::string declarations_;
  std::string commands_;
  std::map<std::string, unsigned> uses_;
  std::map<std::string, std::string> shared_;
  std::size_t columns_ = 0;
  bool may_give_up_ = false;

  // Of the experiment that is being added.
  std::span<const Store> stores_;
  std::vector<std::string> names_;
  std::string progress_;
};

}  // namespace

Written write_script(std::span<const Experiment> experiments, std::string_view file,
                     std::string_view about) {
  Needs needs;
  for (const Experiment& experiment : experiments) needs.add(experiment);
  ScriptWriter writer;
  for (const Experiment& experiment : experiments) writer.add(experiment);

  // Without -d, Amber does not start where the validation layers are not installed.
  std::string command = fmt::format("amber -d -v 1.{}", needs.vulkan_minor);
  const std::string opening = fmt::format(
      "Run it with https://github.com/google/amber, which exits 0 for a pass:\n\n    {} {}\n\n{}",
      command, results::shell_word(file), about);
  const std::string text = fmt::format("#!amber\n{}\n{}", comment(opening), needs.text());
  return {text + std::move(writer).finish(), std::move(command)};
}

}  // namespace litmus::amber
