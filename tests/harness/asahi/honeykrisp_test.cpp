// What we submit against what Honeykrisp submits for the same launch. Both go through ioctl() to
// Mesa's shim, and the tap reads both. The suite is `smoke`, or `gate` with LITMUS_TEST_SUITE=gate.
#include <fmt/core.h>

#include "generators/shader/emit.h"
#include "generators/suite/suite.h"
#include "harness/asahi/job.h"
#include "harness/asahi/program.h"
#include "harness/compile/mesa/capture.h"
#include "harness/compile/mesa/launch_memory.h"
#include "harness/compile/mesa/locate.h"
#include "harness/compile/mesa/submitted_launch.h"
#include "litmus/variables.h"
#include "tests/harness/asahi/fields.h"
#include "tests/harness/compile/mesa/mesa_test.h"

namespace litmus::asahi {
namespace {

using generators::Dispatch;
using generators::MemoryId;
using process::Message;
using testing::glslc;
using Lines = std::vector<std::string>;

constexpr std::chrono::seconds limit{60};

struct Chip {
  std::uint32_t generation = 13;
  std::uint32_t clusters = 1;
};

// The shim has no fences to ask.
class WithoutFences final : public Kernel {
 public:
  int ioctl(unsigned long request, void* argument) override {
    return node_->ioctl(request, argument);
  }
  void* map(std::uint64_t offset, std::size_t size) override { return node_->map(offset, size); }
  void unmap(void* mapping, std::size_t size) override { node_->unmap(mapping, size); }
  int fence_error(std::uint32_t /*sync*/) override { return 0; }

 private:
  std::unique_ptr<Kernel> node_ = open_render_node();
};

// In a worker, over the shim.
class Bench {
 public:
  Bench(const std::string& driver, Chip chip) : chip_(chip), device_(driver) {}

  // False if the driver would not or need not run it.
  bool submit_theirs(const Dispatch& dispatch) {
    if (vulkan::missing_support(device_.info(), dispatch)) return false;
    vulkan::Pipeline pipeline(device_, dispatch, vulkan::Copies::none);
    std::erase_if(heard_, [](const auto& field) { return field.first.starts_with("command"); });
    pipeline.run(limit);
    const std::vector<mesa::ComputeCommand> commands = tap_.take_commands().compute;
    if (commands.empty()) return false;
    std::vector<std::uint64_t> addresses;
    addresses.reserve(dispatch.memories.size());
    for (std::uint32_t i = 0; i < dispatch.memories.size(); ++i) {
      addresses.push_back(pipeline.address(MemoryId{i}));
    }
    launches.push_back(mesa::with_memory(mesa::read_launches(tap_, commands.at(0)).at(0), tap_,
                                         dispatch, addresses));
    if (chip_.generation == 13) theirs_.push_back(fields_of(commands.at(0)));
    return true;
  }

  // Once they are done, since our addresses take the place of theirs in the tap.
  std::vector<Lines> submit_ours() {
    heard_.clear();
    const Gpu gpu(std::make_unique<WithoutFences>());
    std::vector<Lines> differences;
    for (harness::Executable& code : launches) {
      Fields& theirs = theirs_.at(differences.size());
      std::erase_if(heard_, [](const auto& field) { return field.first.starts_with("command"); });
      // Whichever chip the code was compiled for must make no difference.
      const uapi::Params other_chip{.clusters = 3 - chip_.clusters};
      const std::size_t size = code.launch.main.size();
      (code.launch.main = loadable(code.launch.main, other_chip)).resize(size);
      Job job(gpu, code.launch);
      job.run(limit);
      Fields ours = fields_of(tap_.take_commands().compute.at(0));
      compare_descriptors(code, theirs, ours);
      differences.push_back(differences_of(theirs, ours));
    }
    return differences;
  }

  std::vector<harness::Executable> launches;

 private:
  void hear(unsigned long request, void* argument) {
    if (_IOC_NR(request) == uapi::GetParams::code.number) {
      uapi::Params& params = *static_cast<uapi::GetParams*>(argument)->params;
      params.generation = chip_.generation;
      params.clusters = chip_.clusters;
    }
    add_request(heard_, request, argument);
  }

  Fields fields_of(const mesa::ComputeCommand& command) {
    Fields fields = heard_;
    add_stream(fields, tap_, command.stream, command.code_base);
    return fields;
  }

  // Those that the bundled compiler's code is given, against the pair in Honeykrisp's set.
  static void compare_descriptors(const harness::Executable& code, Fields& theirs, Fields& ours) {
    const auto place = std::ranges::find_if(code.places, [](auto& each) { return !!each.image; });
    if (place == code.places.end()) return;
    for (const agx::Region& table : code.launch.memory) {
      agx::Descriptor texture;
      for (std::size_t at = 0; at + 2 * texture.size() <= table.bytes.size(); at += 8) {
        std::copy_n(&table.bytes[at], texture.size(), texture.begin());
        if (agx::read_texture_descriptor(texture) != place->image) continue;
        add_descriptors(theirs, texture.data(), &table.bytes[at + texture.size()]);
        return add_descriptors(ours, texture_descriptor(*place->image).data(),
                               pbe_descriptor(*place->image).data());
      }
    }
  }

  // The first line is the names of the fields that agree.
  static Lines differences_of(const Fields& theirs, const Fields& ours) {
    Lines lines(1);
    for (const auto& [name, value] : ours) {
      if (!theirs.contains(name)) lines.push_back(name + " is only ours");
    }
    for (const auto& [name, value] : theirs) {
      if (!ours.contains(name)) {
        lines.push_back(name + " is only theirs");
      } else if (ours.at(name) != value) {
        lines.push_back(fmt::format("{} is {:#x}, and theirs {:#x}", name, ours.at(name), value));
      } else if (name.find("code at") == std::string::npos) {
        lines.front() += name + '\n';
      }
    }
    return lines;
  }

  Chip chip_;
  Fields heard_;
  std::vector<Fields> theirs_;
  mesa::KernelTap tap_{std::bind_front(&Bench::hear, this)};
  vulkan::Device device_;
};

// A request is a chip and dispatches. For a G13 the answer is the differences of each launch, and
// for any other chip the launches. The worker is good for one request.
const process::Role bench_role{
    "bench", [](std::span<const std::string> arguments) -> process::Handler {
      return [driver = arguments.front()](Message& request) {
        const auto chip = request.take<Chip>();
        Bench bench(driver, chip);
        for (const Dispatch& each : request.take<std::vector<Dispatch>>())
          bench.submit_theirs(each);
        return chip.generation == 13 ? Message::of(bench.submit_ours())
                                     : Message::of(bench.launches);
      };
    }};

class Honeykrisp : public mesa::WithMesa {
 protected:
  static Message ask(Chip chip, const std::vector<Dispatch>& dispatches) {
    Message reply;
    mesa::first_to_load(mesa::installations(""), [&](const mesa::Installation& each) {
      reply = process::WorkerPool(bench_role, {each.driver}, each.runtime)
                  .ask(Message::of(chip, dispatches), limit);
    });
    return reply;
  }

  // Returns the names of the fields that were compared, for each launch.
  static Lines expect_same_words(Chip chip, const std::vector<Dispatch>& dispatches) {
    Lines compared;
    for (const Lines& lines : ask(chip, dispatches).take<std::vector<Lines>>()) {
      EXPECT_THAT(Lines(lines.begin() + 1, lines.end()), ::testing::IsEmpty())
          << "in launch " << compared.size();
      compared.push_back(lines.front());
    }
    return compared;
  }
};

Dispatch with_every_kind_of_memory() {
  return {
      .spirv = glslc("comp", R"(
        layout(local_size_x = 8, local_size_y = 3, local_size_z = 2) in;
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1, r32ui) uniform uimage2D image;
        shared uint words[300];
        void main() {
          words[gl_LocalInvocationIndex] = atomicAdd(a[gl_LocalInvocationID.x], 0x12345u);
          barrier();
          imageStore(image, ivec2(gl_GlobalInvocationID), imageLoad(image, ivec2(words[a[0]], 1)));
        })"),
      .workgroups = {5, 4, 3},
      .workgroup_size = {8, 3, 2},
      .memories = {{std::vector<std::uint32_t>(8)}, {std::vector<std::uint32_t>(700), {100, 7}}},
      .bindings = {{MemoryId{0}}, {MemoryId{1}, 1}}};
}

// Its preamble fills uniforms of both banks, and its constants come after those.
Dispatch with_many_uniforms() {
  std::string sum = "0u";
  for (int i = 0; i < 150; ++i) sum = fmt::format("({} * id ^ b[{}])", sum, i);
  return {.spirv = glslc("comp", R"(
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer A { uint a[]; };
        layout(binding = 1) readonly restrict buffer B { uint b[]; };
        void main() { uint id = gl_LocalInvocationIndex; a[id] = 0x7654321u + id * )" +
                                     sum + "; }"),
          .workgroup_size = 32,
          .memories = {{std::vector<std::uint32_t>(32)}, {std::vector<std::uint32_t>(150)}},
          .bindings = {{MemoryId{0}}, {MemoryId{1}, 1}}};
}

TEST_F(Honeykrisp, WritesTheWordsThatWeWrite) {
  using ::testing::AllOf, ::testing::ElementsAre, ::testing::HasSubstr;
  for (const Chip chip : {Chip{.clusters = 1}, Chip{.clusters = 2}}) {
    EXPECT_THAT(
        expect_same_words(chip, {with_every_kind_of_memory(), with_many_uniforms()}),
        ElementsAre(AllOf(HasSubstr("sampler: wrapping"), HasSubstr("texture: swizzle"),
                          HasSubstr("command: stream's length"), HasSubstr("queue: code base")),
                    ::testing::ContainsRegex("uniform [34][0-9][0-9]")));
  }
}

TEST_F(Honeykrisp, ReservesAsManyTextureStatesAsWeDo) {
  Dispatch dispatch;
  std::string declarations, body;
  for (std::uint32_t i = 0; i < 3; ++i) {
    declarations += fmt::format("layout(binding = {0}, r32ui) uniform uimage2D i{0};", i);
    body += fmt::format("imageStore(i{0}, ivec2(0), imageLoad(i{0}, ivec2(1)));", i);
    dispatch.memories.push_back({{1, 2, 3, 4}, {2, 2}});
    dispatch.bindings.push_back({MemoryId{i}, i});
  }
  dispatch.spirv = glslc("comp", declarations + "void main() {" + body + "}");
  EXPECT_EQ(expect_same_words({}, {dispatch}).size(), 1);
}

TEST_F(Honeykrisp, WritesTheWordsThatWeWriteForASuite) {
  const char* chosen = std::getenv("LITMUS_TEST_SUITE");
  const bool gate = chosen != nullptr && std::string_view(chosen) == "gate";
  std::vector<Dispatch> dispatches;
  std::size_t launches = 0;
  const auto compare = [&] {
    launches += expect_same_words({}, std::exchange(dispatches, {})).size();
  };
  generators::for_each_name(
      gate ? generators::Suite::gate : generators::Suite::smoke, [&](std::string_view name) {
        const litmus::Test test = generators::generate(name).value().test;
        if (test.stage != ShaderStage::compute || test.memory_model != MemoryModel::vulkan) return;
        const litmus::Test runnable = generators::make_runnable(test).value().test;
        dispatches.push_back(generators::emit_dispatch(runnable, observed_variables(test),
                                                       generators::role_orders(runnable).front(),
                                                       generators::Route::spirv)
                                 .value());
        if (dispatches.size() == 500) compare();
      });
  compare();
  EXPECT_GT(launches, 100);
  std::printf("%zu launches compared\n", launches);
}

TEST_F(Honeykrisp, OnEachM2SubmitsALaunchThatWeCanRead) {
  for (const Chip chip : {Chip{14, 1}, Chip{14, 2}}) {
    const agx::Launch launch = ask(chip, {with_every_kind_of_memory()})
                                   .take<std::vector<harness::Executable>>()
                                   .at(0)
                                   .launch;
    EXPECT_THAT(launch.threadgroups, ::testing::ElementsAre(5, 4, 3));
    EXPECT_THAT(launch.threadgroup_size, ::testing::ElementsAre(8, 3, 2));
  }
}

}  // namespace
}  // namespace litmus::asahi

int main(int argc, char** argv) {
  litmus::process::serve_if_worker(argc, argv,
                                   {litmus::asahi::bench_role, litmus::mesa::capture_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
