#include "harness/run/catching.h"

#include <chrono>

#include "generators/shader/emit.h"
#include "litmus/format/format.h"

namespace litmus::harness {

void catching_into(results::TestResult& result, const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  const auto end_as = [&](results::Status status, const std::exception& cause) {
    result.status = status;
    result.reason = cause.what();
  };
  try {
    work();
  } catch (const ParseError& error) {
    result.unreadable = true;
    end_as(results::Status::error, error);
  } catch (const generators::Unsupported& error) {
    end_as(results::Status::skip, error);
  } catch (const std::exception& error) {
    end_as(results::Status::error, error);
  }
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
}

results::TestResult with_loaded(
    const Case& given,
    const std::function<void(const generators::Generated&, results::TestResult&)>& work) {
  results::TestResult result{.name = given.handle, .file = given.is_file ? given.handle : ""};
  catching_into(result, [&] {
    const generators::Generated loaded = given.load();
    result.name = loaded.test.name;
    work(loaded, result);
  });
  return result;
}

}  // namespace litmus::harness
