// All that one run of `litmus calibrate` found, as a log and as the report to send back.
#pragma once

#include "harness/calibrate/compare.h"
#include "harness/calibrate/mesa_faults.h"

namespace litmus::calibrate {

// From the worst to the best.
enum class Standing : std::uint8_t {
  refuted,
  not_run,   // one of its probes did not run, or not to its end
  unshaken,  // no probe broke it, but no twin showed that the GPU reorders so at all
  held,      // no probe broke it, while a twin showed the weak outcome
};

struct Calibration {
  std::string version;  // of litmus
  std::string device;   // as --device named it
  bool is_simulated = false;
  asahi::uapi::Params gpu;
  std::string kernel_release;
  std::string kernel_driver;
  Effort effort;
  std::size_t left_out = 0;  // probes, by --filter
  std::vector<Comparison> comparisons;
  MesaTrials mesa;
  double seconds = 0;

  Standing standing_of(Rule rule) const;
  bool is_refuted() const;
  bool is_whole() const;  // every probe that was chosen ran to its end
};

std::string describe(const Comparison& comparison, std::size_t name_width);  // one line
std::string describe(const FaultTrial& trial);                               // one line
std::string summary(const Calibration& calibration);
std::string to_json(const Calibration& calibration);

}  // namespace litmus::calibrate
