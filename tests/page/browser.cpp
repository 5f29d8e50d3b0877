#include "tests/page/browser.h"

#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "results/json.h"

namespace litmus::testing {
namespace {

using nlohmann::json;
using results::json_string;

process::Clock::time_point patience() { return process::Clock::now() + std::chrono::minutes(2); }

// It reads commands from descriptor 3 and answers on 4. Its sandbox refuses to run as root.
process::Command chromium_in(const std::string& profile) {
  return {{"/bin/sh", "-c",
           fmt::format("TMPDIR=$0 exec chromium --headless --disable-gpu --no-first-run "
                       "--disable-background-networking --disable-component-update --disable-sync "
                       "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=\"$0\" {} "
                       "--remote-debugging-pipe about:blank 4>&3",
                       geteuid() == 0 ? "--no-sandbox" : ""),
           profile},
          process::current_environment()};
}

}  // namespace

Browser::Browser() : chromium_(chromium_in(profile_.path())) {
  const json tab = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}})
                 .at("sessionId");
  call("Page.enable", json::object());
  call("Page.addScriptToEvaluateOnNewDocument",
       {{"source", read_file(source_root() / "tests/page/probes.js")}});
  call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
  set_width(1280);
}

json Browser::receive() {
  std::string message;
  for (char c = 0; chromium_.receive(&c, 1, patience()) == process::Child::Transfer::done;) {
    if (c == '\0') return json::parse(message);
    message += c;
  }
  throw std::runtime_error(process::quoting("chromium does not answer", chromium_.take_output()));
}

json Browser::call(const std::string& method, const json& parameters) {
  json request{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string text = request.dump();
  chromium_.send(text.c_str(), text.size() + 1, patience());
  json reply;
  do reply = receive();
  while (reply.value("id", 0) != calls_);
  if (!reply.contains("result")) throw std::runtime_error(method + ": " + reply.dump());
  return reply["result"];
}

json Browser::evaluate(const std::string& script) {
  const json reply = call("Runtime.evaluate", {{"expression", script},
                                               {"awaitPromise", true},
                                               {"returnByValue", true},
                                               {"userGesture", true}});
  if (reply.contains("exceptionDetails")) throw std::runtime_error(script + ": " + reply.dump());
  return reply.at("result").value("value", json());
}

// By way of a blank page, since a change of fragment alone would not load it afresh.
void Browser::open(const std::string& address) {
  call("Page.navigate", {{"url", "about:blank"}});
  call("Page.navigate", {{"url", "file://" + address}});
  settle();
}

std::vector<std::string> Browser::texts(const std::string& selector) {
  return evaluate(
      fmt::format("visible({}).map((node) => node.textContent)", json_string(selector)));
}

std::string Browser::text(const std::string& selector) {
  return fmt::to_string(fmt::join(texts(selector), "\n"));
}

void Browser::click(const std::string& selector) {
  evaluate(fmt::format("visible({})[0].click()", json_string(selector)));
  settle();
}

void Browser::choose(const std::string& selector, const std::string& value) {
  evaluate(fmt::format("choose({}, {})", json_string(selector), json_string(value)));
  settle();
}

void Browser::press(const std::string& key) {
  const std::map<std::string, int> codes{{"Tab", 9}, {"Enter", 13}, {"Escape", 27}};
  json event{{"type", "keyDown"}, {"key", key}};
  if (codes.contains(key)) event["windowsVirtualKeyCode"] = codes.at(key);
  if (key == "Enter" || !codes.contains(key)) event["text"] = key == "Enter" ? "\r" : key;
  call("Input.dispatchKeyEvent", event);
  event["type"] = "keyUp";
  call("Input.dispatchKeyEvent", event);
  settle();
}

void Browser::type(const std::string& text) {
  for (const char c : text) press(std::string(1, c));
}

void Browser::go(int steps) {
  evaluate(fmt::format("go({})", steps));
  settle();
}

void Browser::set_width(int pixels) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", pixels}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

void Browser::set_scheme(const std::string& scheme) {
  const json feature{{"name", "prefers-color-scheme"}, {"value", scheme}};
  call("Emulation.setEmulatedMedia", {{"features", json::array({feature})}});
}

}  // namespace litmus::testing
