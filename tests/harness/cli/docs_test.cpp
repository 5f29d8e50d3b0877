// The manual stays true: its commands print what it shows, and its links lead somewhere.
#include <re2/re2.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <span>
#include <sstream>

#include "tests/harness/cli/shell.h"

namespace litmus::testing {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

Lines lines_in(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// In what a page shows, the line "..." stands for any number of lines.
bool abridges(std::span<const std::string> shown, std::span<const std::string> printed) {
  if (shown.empty()) return printed.empty();
  if (shown[0] == "...") {
    return abridges(shown.subspan(1), printed) ||
           (!printed.empty() && abridges(shown, printed.subspan(1)));
  }
  return !printed.empty() && shown[0] == printed[0] &&
         abridges(shown.subspan(1), printed.subspan(1));
}

TEST(Abridgement, LeavesOutOnlyWhatItMarks) {
  const Lines printed{"a", "b", "c", "b"};
  EXPECT_TRUE(abridges(printed, printed));
  EXPECT_TRUE(abridges(Lines{"...", "b"}, printed));
  EXPECT_TRUE(abridges(Lines{"a", "...", "b", "c", "..."}, printed));
  EXPECT_FALSE(abridges(Lines{"a", "b"}, printed));
  EXPECT_FALSE(abridges(Lines{"b", "..."}, printed));
  EXPECT_FALSE(abridges(Lines{"...", "c", "...", "a", "..."}, printed));
}

class Transcript : public Shell, public ::testing::WithParamInterface<std::string> {
 protected:
  // The page, with the real output in place of any that differs from it. In a `console` block,
  // each line that begins with "$ " is a command.
  std::string replayed(const Lines& page) {
    std::string result;
    bool is_console = false;
    for (auto at = page.begin(); at != page.end();) {
      const std::string& line = *at++;
      result += line + '\n';
      if (line.starts_with("```")) is_console = line == "```console";
      if (!is_console || !line.starts_with("$ ")) continue;
      const auto end = std::find_if(at, page.end(), [](const std::string& each) {
        return each.starts_with("$ ") || each == "```";
      });
      const Lines shown(std::exchange(at, end), end);
      Lines printed = lines_in(output_of(line.substr(2)));
      while (!printed.empty() && printed.back().empty()) printed.pop_back();
      for (const std::string& each : abridges(shown, printed) ? shown : printed) {
        result += each + '\n';
      }
    }
    return result;
  }

  int commands = 0;

 private:
  // Each command has a shell of its own, in which $? is the status of the one before.
  std::string output_of(const std::string& command) {
    const Finished finished = sh("exec 2>&1; (exit " + std::to_string(status_) + "); " + command);
    status_ = finished.status;
    ++commands;
    return finished.out;
  }

  int status_ = 0;
};

TEST_P(Transcript, IsWhatTheCommandsPrint) {
  expect(0, R"(cp -r "$SOURCE/examples" .)");
  const fs::path path = source_root() / GetParam();
  const std::string page = read_file(path);
  const std::string current = replayed(lines_in(page));
  EXPECT_GT(commands, 0);
  if (std::getenv("LITMUS_UPDATE_DOCS") != nullptr) {
    std::ofstream(path) << current;
  } else {
    EXPECT_EQ(page, current) << "run this test with LITMUS_UPDATE_DOCS=1 to rewrite the output";
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, Transcript,
                         ::testing::Values("README.md", "docs/tutorial.md",
                                           "docs/checking-shaders.md", "docs/cycles.md",
                                           "docs/model.md", "docs/opencl-c.md", "docs/running.md",
                                           "docs/shaders.md"));

Lines captures(std::string_view text, const RE2& pattern) {
  Lines found;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string each; RE2::FindAndConsume(&rest, pattern, &each);) found.push_back(each);
  return found;
}

std::string prose_of(const fs::path& page) {
  std::string text = read_file(page);
  RE2::GlobalReplace(&text, "(?s)```.*?```", "");
  return text;
}

// As GitHub and GitLab make them from the headings.
std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  for (std::string heading : captures(prose_of(page), "(?m)^#+ (.*)$")) {
    RE2::GlobalReplace(&heading, R"(\]\(.*?\)|[^\w -])", "");
    for (char& each : heading) each = each == ' ' ? '-' : static_cast<char>(std::tolower(each));
    anchors.insert(heading);
  }
  return anchors;
}

std::vector<fs::path> pages_below(const fs::path& folder) {
  std::vector<fs::path> pages;
  for (const fs::path& each : fs::recursive_directory_iterator(folder)) {
    if (each.extension() == ".md") pages.push_back(each);
  }
  return pages;
}

using Docs = Shell;

TEST_F(Docs, AreInstalledWithAllThatTheyLinkToAndRun) {
  const ScratchFolder prefix;
  expect(0, R"(cmake --install "$BUILD" --prefix )" + prefix.path().string());
  const fs::path root = prefix.path() / "share/doc/litmus";
  const RE2 link(R"(\]\(([^):]+)\))");
  const RE2 file(R"([ `']((?:docs|examples)/[\w./-]*\w|tests/harness/[\w-]+\.sh))");
  for (const fs::path& page : pages_below(root)) {
    for (const std::string& each : captures(prose_of(page), link)) {
      const std::size_t hash = each.find('#');
      const fs::path target = hash == 0 ? page : page.parent_path() / each.substr(0, hash);
      if (!fs::exists(target)) {
        ADD_FAILURE() << page.filename() << " links to the missing file " << each;
      } else if (hash != std::string::npos && !anchors_of(target).contains(each.substr(hash + 1))) {
        ADD_FAILURE() << page.filename() << " links to the missing heading " << each;
      }
    }
    for (const std::string& each : captures(read_file(page), file)) {
      EXPECT_TRUE(fs::exists(root / each)) << page.filename() << " names " << each;
    }
  }
  expect(1, "cd " + root.string() +
                " && litmus run examples/message-passing.litmus"
                " --through 'tests/harness/relax-everything.sh {in} {out}'");
}

TEST_F(Docs, AreAllInTheReadme) {
  const std::string readme = read_file(source_root() / "README.md");
  const std::string table = readme.substr(readme.find("\n## Manual\n"));
  for (const fs::path& page : pages_below(source_root() / "docs")) {
    const std::string link = "(" + fs::relative(page, source_root()).string() + ")";
    EXPECT_TRUE(table.find(link) != std::string::npos) << "the README's table lacks " << link;
  }
}

}  // namespace
}  // namespace litmus::testing
