#include "results/report_files.h"

#include <algorithm>
#include <system_error>

#include "results/json.h"

namespace litmus::results {

ReportFormat json_format() { return {json_head, json_of, ",\n", json_tail}; }

std::vector<std::string> ReportPaths::given() const {
  std::vector<std::string> paths{json, junit, csv, html};
  std::erase(paths, "");
  return paths;
}

ReportFiles::ReportFiles(const ReportPaths& paths, PageTools page_tools)
    : page_tools_(std::move(page_tools)) {
  const std::vector<std::string> given = paths.given();
  const auto open = [&](const std::string& path) {
    const auto clashes = [&](const std::string& other) { return same_destination(path, other); };
    if (std::ranges::count_if(given, clashes) > 1) {
      throw BadInput("two reports cannot both be written to " + path);
    }
    try {
      return OutputFile(path);
    } catch (const std::system_error& error) {
      throw BadInput(error.what());
    }
  };
  if (!paths.json.empty()) json_ = open(paths.json);
  if (!paths.junit.empty()) junit_ = open(paths.junit);
  if (!paths.csv.empty()) csv_ = open(paths.csv);
  if (!paths.html.empty()) html_ = open(paths.html);
  for (const std::string& path : {paths.json, paths.junit, paths.html}) {
    if (!path.empty() && !spool_) spool_ = open(path);
  }
}

void ReportFiles::add(const TestResult& result) {
  summary_.add(result);
  failures_.add(result);
  if (csv_) csv_->append(csv_format_.entry(result));
  if (!spool_) return;
  spool_->append(json_of(result) + '\n');
  spooled_.push_back({static_cast<float>(result.seconds), has_group(result)});
}

const std::vector<FailureGroup>& ReportFiles::groups() {
  if (!grouping_) grouping_ = failures_.find();
  return grouping_->groups;
}

void ReportFiles::amend(const TestResult& result) {
  amended_[valid_utf8(result.handle())] = result;
  groups();
  for (FailureGroup& group : grouping_->groups) {
    if (result.blame && group.smallest == result.handle()) group.pass = result.blame->pass;
  }
}

void ReportFiles::commit(Heading heading) {
  heading.groups.assign(groups().begin(), groups().end());
  HtmlPage page(heading, page_tools_);
  std::size_t position = 0;
  auto next_group = grouping_->group_of.begin();
  const auto finish = [&](std::string_view line) {
    const bool is_first = position == 0;
    const Spooled spooled = spooled_.at(position++);
    if (json_ && !is_first) json_->append(json_format().separator);
    if (!spooled.has_group && !junit_ && !html_) return json_->append(line);
    TestResult result = parse_result(line);
    if (spooled.has_group) {
      const auto amended = amended_.find(result.handle());
      if (amended != amended_.end()) result = amended->second;
      result.group = *next_group++;
    }
    result.seconds = spooled.seconds;
    if (json_) json_->append(spooled.has_group ? json_of(result) : std::string(line));
    if (junit_ && !is_first) junit_->append(junit_format().separator);
    if (junit_) junit_->append(junit_format().entry(result));
    if (html_) page.add(result);
  };
  if (spool_) spool_->for_each_line(finish);
  spool_.reset();
  if (json_) {
    json_->append(json_tail);
    json_->commit(json_head(heading, summary_));
  }
  if (csv_) csv_->commit(csv_format_.head(heading, summary_));
  if (junit_) {
    junit_->append(junit_format().tail);
    junit_->commit(junit_format().head(heading, summary_));
  }
  if (html_) html_->commit(page.finish());
}

}  // namespace litmus::results
