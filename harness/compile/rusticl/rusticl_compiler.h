// Mesa's OpenCL, Rusticl on the Asahi Gallium driver, as a compiler of kernels. It runs over the
// same shim as Honeykrisp, and what it submits is taken in the same way.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "harness/compile/compiler.h"
#include "harness/opencl/device_info.h"
#include "harness/process/worker.h"
#include "harness/target_info.h"

namespace litmus::rusticl {

enum class Request : std::uint8_t;

class RusticlCompiler final : public harness::Compiler {
 public:
  // `honeykrisp` is what mesa::MesaCompiler found in `folder`. Nothing starts before the first
  // kernel, so a Mesa without Rusticl only has its kernels skipped.
  RusticlCompiler(std::string folder, harness::TargetInfo honeykrisp);

  Result<harness::Compiled> compile(const generators::Dispatch& dispatch,
                                    harness::Stages stages) override;

 private:
  // Reading libclc is most of what a worker costs, so only a kernel that may call it pays for it.
  class Workers {
   public:
    Workers(const std::string& library, const process::Runtime& runtime);
    std::vector<opencl::DeviceInfo> devices();
    process::Message ask(Request request, const generators::Dispatch& dispatch);

   private:
    process::WorkerPool without_libclc_;
    process::WorkerPool with_libclc_;
  };

  struct Loaded {
    opencl::DeviceInfo device;
    std::unique_ptr<Workers> compilers;
    std::unique_ptr<Workers> printers;  // Mesa reads its debug variables once
  };

  Result<Loaded> load() const;
  harness::NirText stages_of(generators::Dispatch dispatch);

  std::string folder_;
  harness::TargetInfo honeykrisp_;
  std::once_flag loading_;
  Result<Loaded> loaded_;
};

extern const process::Role capture_role;

}  // namespace litmus::rusticl
