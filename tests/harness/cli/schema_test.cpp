#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "tests/harness/cli/shell.h"
#include "tests/results/samples.h"

namespace litmus::testing {
namespace {

// Empty if the report conforms.
std::string schema_errors(const std::string& report) {
  using valijson::adapters::NlohmannJsonAdapter;
  const auto published =
      nlohmann::json::parse(read_file(source_root() / "docs/report.schema.json"));
  const auto document = nlohmann::json::parse(report);
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(published), schema);
  valijson::ValidationResults found;
  valijson::Validator().validate(schema, NlohmannJsonAdapter(document), &found);
  std::string errors;
  for (const auto& error : found) errors += error.description + '\n';
  return errors;
}

using Schema = Shell;

TEST_F(Schema, DescribesWhatTheCommandsWrite) {
  write("mp.litmus", message_passing());
  write("bad.litmus", "not a test");
  write("sum.comp",
        "#version 450\nlayout(binding = 0) buffer B { uint sum; };\nshared uint part;\nvoid main() "
        "{ sum = part; }\n");
  for (const std::string& command :
       {std::string("run --shard 1/9"), std::string("check . --groups 1"), "run ." + relaxed}) {
    EXPECT_EQ(schema_errors(sh("litmus " + command + " --json -").out), "") << command;
  }
}

TEST_F(Schema, DescribesARunOfADriversNir) {
  const Finished run = sh("litmus run --shard 1/40 --compiler radv --json -");
  if (run.status == 125) GTEST_SKIP() << run.err;
  EXPECT_EQ(schema_errors(run.out), "");
}

TEST_F(Schema, DescribesEveryOptionalMemberAndNoOther) {
  const auto with = [](const std::string& test) {
    return results::json_head(results::full_heading(), {}) + test + std::string(results::json_tail);
  };
  const std::string full = results::json_of(results::full_sample());
  EXPECT_EQ(schema_errors(with(full)), "");
  EXPECT_NE(schema_errors(with(R"({"unheard_of":1,)" + full.substr(1))), "");
}

}  // namespace
}  // namespace litmus::testing
