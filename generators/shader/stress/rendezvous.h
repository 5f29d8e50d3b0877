#pragma once

#include "generators/shader/lowering/dispatch_builder.h"

namespace litmus::generators {

struct Rendezvous {
  std::uint32_t workgroups = 1;
  std::uint32_t patience = 0;  // polls of one workgroup
  ast::Expression spins;       // a condition: the running workgroup has a spin as written
  ast::Place gave_up;
};

// Runs `test` in all of the workgroups if they are all running, and otherwise in none. Those that
// spin start first. Sets `gave_up` if it did not run, or if the driver cut a loop short.
ast::Block once_all_are_running(const Rendezvous& rendezvous, ast::Block test,
                                DispatchBuilder& builder);

}  // namespace litmus::generators
