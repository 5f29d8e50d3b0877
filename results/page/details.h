// What the page unpacks only when a test is opened: its program, outcomes and evidence.
#pragma once

#include "results/html.h"
#include "results/page/evidence_quota.h"
#include "results/page/graph_layouts.h"
#include "results/page/packing.h"

namespace litmus::results::page {

class Details {
 public:
  Details(const Heading& heading, PageTools tools)
      : environment_(heading.environment), tools_(std::move(tools)), quota_(heading.groups) {}

  void add(const TestResult& result);
  // The parts "block0", "block1"..., "pieces" and "layouts".
  std::string finish();

 private:
  void set(const char* key, Json value);
  void add_evidence(const TestResult& result);
  void end_block();

  std::vector<std::uint32_t> in_pieces(std::string_view text, std::string_view name = "");
  std::vector<std::uint32_t> in_pieces(const std::vector<std::string>& lines);
  Json outcomes_of(const TestResult& result);

  Environment environment_;
  PageTools tools_;
  EvidenceQuota quota_;
  // Programs, traces and diffs repeat each other's lines, further apart than zlib can see.
  TextTable pieces_;
  GraphLayouts layouts_;
  Json block_ = Json::object();  // an array for each key, since like compresses well beside like
  std::size_t tests_ = 0;
  std::string parts_;
};

}  // namespace litmus::results::page
