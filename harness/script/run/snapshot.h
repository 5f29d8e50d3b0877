// A script's buffers between two runs.
#pragma once

#include "generators/shader/dispatch.h"
#include "harness/script/lower/lower_script.h"
#include "litmus/operational/explore.h"

namespace litmus::script {

// By BufferId. A device address is held as the model's, and is listed among the pointers.
struct Snapshot {
  struct Held {
    std::vector<std::uint8_t> bytes;
    std::vector<generators::Pointer> pointers;
  };

  // Zeros past the end.
  std::uint64_t read(BufferId buffer, operational::Contents::Extent extent) const;

  std::vector<Held> buffers;
};

// As the script begins. None of its buffers may grow.
Snapshot snapshot_of(const Script& script);

// The script with each growing buffer as long as the blocks that are bound to it.
Script with_room_for_blocks(Script script);

// Likewise, and as long as the model found it to be, so that a target reads the same lengths.
Script with_fixed_sizes(Script script, const Lowered& lowered,
                        const operational::Outcomes& outcomes);

}  // namespace litmus::script
