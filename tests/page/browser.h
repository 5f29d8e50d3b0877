// A headless Chromium, driven through its DevTools pipe. It can resolve no host.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "harness/process/child.h"
#include "tests/support/files.h"

namespace litmus::testing {

// Whatever changes the view returns once the page has drawn it.
class Browser {
 public:
  Browser();

  // `address` is an absolute path, with any fragment. The page gets the functions of probes.js.
  void open(const std::string& address);
  // The value of a script, awaited. Throws if the script does.
  nlohmann::json evaluate(const std::string& script);

  // These take CSS selectors.
  std::vector<std::string> texts(const std::string& selector);
  std::string text(const std::string& selector);  // of all that match, a line each
  void click(const std::string& selector);
  void choose(const std::string& selector, const std::string& value);

  void press(const std::string& key);  // a character, "Enter", "Tab" or "Escape"
  void type(const std::string& text);
  void go(int steps);  // through the history
  std::string fragment() { return evaluate("location.hash"); }

  void set_width(int pixels);
  void set_scheme(const std::string& scheme);  // "light" or "dark"

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters);
  nlohmann::json receive();
  void settle() { evaluate("drawn()"); }

  ScratchFolder profile_;
  process::Child chromium_;
  std::string session_;
  int calls_ = 0;
};

}  // namespace litmus::testing
