// The lines between `impl main {` and its `}`, as blocks that jump and branch.
#pragma once

#include "harness/nir/text/cursor.h"

namespace litmus::nir {

class BodyReader {
 public:
  explicit BodyReader(Function& function) : function_(function) {}

  // False when the line has ended the function.
  bool read(Cursor& cursor);

 private:
  // One way out of a block.
  struct Edge {
    std::size_t block = 0;
    std::size_t target = 0;
  };
  using Edges = std::vector<Edge>;

  struct Construct {
    enum class Part : std::uint8_t { then, otherwise, body, continuing };

    Part part = Part::then;
    Edges leaving;  // for what follows it: the other arm of an `if`, or a loop's breaks
    Edges continues;
    std::size_t header = 0;
  };

  // A block's number as the text gave it, which is looked up when all have been seen.
  struct Goto {
    Edge edge;
    std::uint32_t label = 0;
    std::string_view line;
  };

  void begin_block(Cursor& cursor);
  void add_instruction(Cursor& cursor);
  void begin_if(Cursor& cursor);
  void begin(Cursor& cursor, Construct construct);
  void end_part(Cursor& cursor);
  bool read_jump(Cursor& cursor);
  void read_goto(Cursor& cursor);
  Block& open_block(const Cursor& cursor);
  Source condition(Cursor& cursor);
  void count(ValueId id);
  void link(Edges& edges, std::size_t block);
  BlockId labelled(std::uint32_t label, std::string_view line) const;
  void finish(const Cursor& cursor);

  Function& function_;
  std::vector<Construct> constructs_;
  Edges falling_;            // into the next block of the text
  bool is_open_ = false;     // the last block may take more instructions
  bool has_jumped_ = false;  // and if not, it is because it has ended with a jump
  std::vector<std::pair<std::uint32_t, BlockId>> labels_;  // in rising order
  std::vector<Goto> gotos_;
};

}  // namespace litmus::nir
