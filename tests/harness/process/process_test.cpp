#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include "harness/process/worker.h"
#include "harness/transform/through.h"
#include "tests/harness/process/tools.h"

namespace litmus::process {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

auto FailsSaying(const auto&... parts) {
  return ThrowsMessage<std::runtime_error>(AllOf(HasSubstr(""), HasSubstr(parts)...));
}

enum class Act : std::uint8_t { identify, echo, chatter, crash, hang, fail };

Message act(Message& request) {
  switch (request.take<Act>()) {
    case Act::identify: break;
    case Act::echo: return Message::of(request.take<std::vector<std::string>>());
    case Act::chatter: std::puts(std::string(300'000, 'x').c_str()); break;
    case Act::crash:
      std::fputs("last words\n", stderr);
      std::raise(SIGKILL);
      break;
    case Act::hang:
      std::ofstream(request.take<std::string>()) << "hanging";
      std::this_thread::sleep_for(1h);
      break;
    case Act::fail: throw std::runtime_error("device lost");
  }
  return Message::of(getpid());
}

const Role actor_role{"actor", [](std::span<const std::string>) -> Handler { return act; }};

bool eventually(const std::function<bool()>& holds) {
  for (int i = 0; i < 2000 && !holds(); ++i) std::this_thread::sleep_for(5ms);
  return holds();
}

// An orphan stays a zombie in a container whose first process reaps nothing.
bool has_ended(pid_t id) {
  std::string status;
  std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
  return status.empty() || status.find(") Z") != std::string::npos;
}

// Runs `work` in a copy of this process, and kills that once the file `ready` holds something.
void kill_during(const std::function<void()>& work, const std::filesystem::path& ready) {
  const pid_t copy = fork();
  if (copy == 0) {
    work();
    _exit(0);
  }
  EXPECT_TRUE(eventually([&] { return exists(ready) && file_size(ready) != 0; }));
  kill(copy, SIGKILL);
  waitpid(copy, nullptr, 0);
}

class Workers : public ::testing::Test {
 protected:
  pid_t ask(Act what) { return pool.ask(Message::of(what), 30s).take<pid_t>(); }

  WorkerPool pool{actor_role, {}, {}};
  testing::ScratchFolder folder;
};

// A pipe is this large where a page has 16 KiB, as on Asahi Linux.
TEST(Child, GivesAllTheOutputThatALargePipeHolds) {
  Child child({{"/bin/sleep", "60"}, {}});
  const std::string its_output = "/proc/" + std::to_string(child.id()) + "/fd/1";
  const Descriptor pipe(open(its_output.c_str(), O_WRONLY | O_NONBLOCK));
  ASSERT_GT(fcntl(pipe.number(), F_SETPIPE_SZ, 256 << 10), 0);
  const std::string text(200'000, 'x');
  ASSERT_EQ(write(pipe.number(), text.data(), text.size()), std::ssize(text));
  EXPECT_EQ(child.take_output().size(), text.size());
}

TEST(Message, RefusesToReadPastItsEnd) {
  Message cut(Message::of(std::string("a long string")).bytes().substr(0, 10));
  EXPECT_THROW(cut.take<std::string>(), std::runtime_error);
}

TEST_F(Workers, CarryMessagesLargerThanTheChannelHolds) {
  const std::vector<std::string> sent{"", std::string(3'000'000, 'a'), "b"};
  EXPECT_TRUE(pool.ask(Message::of(Act::echo, sent), 30s).take<std::vector<std::string>>() == sent);
}

TEST_F(Workers, OutliveTheThreadThatStartedThem) {
  const pid_t first = std::async(std::launch::async, [&] { return ask(Act::identify); }).get();
  EXPECT_NE(first, getpid());
  EXPECT_EQ(ask(Act::identify), first);
}

TEST_F(Workers, ChatterIsKeptApartFromTheReply) {
  std::string output;
  EXPECT_EQ(pool.ask(Message::of(Act::chatter), 30s, &output).take<pid_t>(), ask(Act::identify));
  EXPECT_EQ(output.size(), 300'001);
}

TEST_F(Workers, ACrashCostsOneRequestAndQuotesOnlyItsOwnOutput) {
  const pid_t first = ask(Act::chatter);
  EXPECT_THAT([&] { ask(Act::crash); },
              ThrowsMessage<std::runtime_error>(
                  AllOf(HasSubstr("signal 9"), HasSubstr("last words"), Not(HasSubstr("xxx")))));
  EXPECT_NE(ask(Act::identify), first);
}

TEST_F(Workers, OneKilledWhileIdleCostsOneRequest) {
  kill(ask(Act::identify), SIGKILL);
  EXPECT_THAT([&] { ask(Act::identify); }, FailsSaying("signal 9"));
  EXPECT_NO_THROW(ask(Act::identify));
}

TEST_F(Workers, OneThatHangsIsKilled) {
  const pid_t first = ask(Act::identify);
  const Message hang = Message::of(Act::hang, (folder.path() / "ready").string());
  EXPECT_THAT([&] { pool.ask(hang, 50ms); }, FailsSaying("no answer in 0.05 s"));
  EXPECT_TRUE(has_ended(first));
  EXPECT_NE(ask(Act::identify), first);
}

TEST_F(Workers, ServeManyRequestsButSurviveNoException) {
  const pid_t first = ask(Act::identify);
  EXPECT_EQ(ask(Act::identify), first);
  EXPECT_THAT([&] { ask(Act::fail); }, FailsSaying("device lost"));
  EXPECT_NE(ask(Act::identify), first);
}

TEST_F(Workers, DieWithTheirParentEvenWhenStuck) {
  kill_during(
      [&] {
        folder.write("id", std::to_string(ask(Act::identify)));
        pool.ask(Message::of(Act::hang, (folder.path() / "ready").string()), 1h);
      },
      folder.path() / "ready");
  const pid_t worker = std::stoi(testing::read_file(folder.path() / "id"));
  EXPECT_TRUE(eventually([&] { return has_ended(worker); }));
}

// Temporary files go to a folder whose name would do harm if a shell read it as code.
class ThroughTool : public ::testing::Test {
 protected:
  ThroughTool() { create_directory(temporary); }

  std::vector<std::uint32_t> through(const std::string& command) const {
    return Through(command)(module);
  }

  std::string disassembled(const std::string& script) const {
    const std::string path = testing::source_root() / "tests/harness" / script;
    const std::string text = folder.path() / "text";
    through("'" + path + "' {in} {out} && spirv-dis {out} -o '" + text + "'");
    return testing::read_file(text);
  }

  testing::ScratchFolder folder;
  std::vector<std::uint32_t> module = testing::glslc("comp", R"(
    layout(binding = 0) buffer M { uint x; };
    void main() {
      atomicStore(x, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
      barrier();
      memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
      atomicAdd(x, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    })");
  std::filesystem::path temporary = folder.path() / "a b'\"$(false);*";
  testing::ScopedVariable tmpdir{"TMPDIR", temporary};
};

TEST_F(ThroughTool, PathsAreDataHoweverThePlaceholdersAreQuoted) {
  EXPECT_EQ(through("cp {in} {out}"), module);
  EXPECT_EQ(through("cp '{in}' \"{out}\""), module);
  EXPECT_EQ(through(": \\' \"'\"; cat <{in} >{out}.part && mv {out}.part {out}"), module);
  EXPECT_TRUE(is_empty(temporary));
}

TEST_F(ThroughTool, NeedsBothPlaceholders) {
  EXPECT_THROW(Through("spirv-opt {in}"), std::invalid_argument);
}

TEST_F(ThroughTool, FailuresQuoteTheTool) {
  EXPECT_THAT([&] { through("cp {in} {out}; echo so$((1+1)) >&2; exit 3"); },
              FailsSaying("status 3", "so2"));
  EXPECT_THAT([&] { through("kill -s KILL $$ {in} {out}"); }, FailsSaying("signal 9"));
  EXPECT_THAT([&] { through("true {in} {out}"); }, FailsSaying("'true {in} {out}' wrote nothing"));
  EXPECT_THAT([&] { through("spirv-dis {in} -o {out}"); }, FailsSaying("not binary SPIR-V"));
  EXPECT_THAT([&] { through("head -c 64 {in} >{out}"); }, FailsSaying("invalid SPIR-V"));
  EXPECT_TRUE(is_empty(temporary));
}

TEST_F(ThroughTool, AnEarlierOutputIsNeverTakenAgain) {
  const std::string once = "mkdir '" + (folder.path() / "ran").string() + "'";
  Through tool("if " + once + "; then cp {in} {out}; fi");
  EXPECT_EQ(tool(module), module);
  EXPECT_THAT([&] { tool(module); }, FailsSaying("wrote nothing"));
}

TEST_F(ThroughTool, AHangIsCutOff) {
  EXPECT_THAT([&] { Through("yes {in} {out}", 50ms)(module); }, FailsSaying("did not end"));
  EXPECT_TRUE(is_empty(temporary));
}

TEST_F(ThroughTool, NothingIsLeftWhenTheRunIsKilled) {
  const auto id = folder.path() / "id";
  kill_during([&] { through(": {in} {out}; sleep 600 & echo $! >'" + id.string() + "'; wait"); },
              id);
  const pid_t sleeper = std::stoi(testing::read_file(id));
  EXPECT_TRUE(eventually([&] { return has_ended(sleeper) && is_empty(temporary); }));
}

TEST_F(ThroughTool, TheBrokenToolsBreakWhatTheySay) {
  EXPECT_THAT(disassembled("delete-control-barriers.sh"),
              AllOf(Not(HasSubstr("OpControlBarrier")), HasSubstr("OpMemoryBarrier")));
  EXPECT_THAT(disassembled("relax-everything.sh"),
              AllOf(Not(HasSubstr("Barrier")), ::testing::ContainsRegex("Store.* %uint_0 %uint_1"),
                    ::testing::ContainsRegex("IAdd.* %uint_0 %uint_1")));
}

}  // namespace
}  // namespace litmus::process

int main(int argc, char** argv) {
  litmus::process::serve_if_worker(argc, argv, {litmus::process::actor_role});
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
