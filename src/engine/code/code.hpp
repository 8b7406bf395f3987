// A kernel in the form that runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <wavegrid/grid.hpp>

#include "engine/code/metering.hpp"
#include "engine/code/op.hpp"
#include "engine/code/probes.hpp"

namespace wavegrid::engine {

struct Frame;
struct Step;

using Register = std::uint32_t;
using Handler = void (*)(const Step&, Frame&);

/// No step's result shares a register with one of its operands.
struct Step {
  Handler run = nullptr;
  Register result = 0;
  /// `print`, and an instruction with more than four, has them all in Code::operands, from
  /// `operands[0]` on.
  std::array<Register, 4> operands{};
  std::uint32_t site = 0;
  Immediate immediate;
};

/// Gives a phi its value for the lanes that take an edge.
struct Move {
  Step merge;    ///< Leaves other lanes as they are.
  Handler copy;  ///< For the first lanes to arrive. Null where the registers may trade places.
};

struct Edge {
  std::uint32_t target = 0;
  std::vector<Move> moves = {};
};

enum class Exit : std::uint8_t {
  end,
  jump,
  branch,
  barrier,  ///< Jumps once the whole group is there.
  pause,    ///< Jumps, and is where a hostile schedule may switch waves. It follows an atomic.
};

/// Blocks are in an order where each construct is contiguous and ends before its merge block. So
/// always running the first block that has lanes waiting at it gives maximal reconvergence.
struct Block {
  std::vector<Step> steps;
  Exit exit = Exit::end;
  Register condition = 0;
  /// The first has the earlier target. Only a branch has the second.
  std::array<Edge, 2> edges;
  bool first_if_true = true;
  bool is_idle = false;  ///< From here lanes reach a barrier or the end without writing memory.
  std::uint32_t suspicion = 0;  ///< Of going back from here.
  std::uint32_t cost = 0;       ///< In steps, for 16 lanes.
  std::uint32_t site = 0;
  std::vector<std::uint32_t> lines;  ///< Of observed code: the sites that it was made from.
};

/// One descriptor or descriptor array that the kernel uses, or its push constants.
struct Slot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  bool is_push_constants = false;

  bool operator==(const Slot&) const = default;
};

/// A printf, cut at its conversions.
struct Print {
  struct Piece {
    std::string text;         ///< Comes first, as it is.
    std::string conversion;   ///< Such as "%8.3f", with no length. The last piece has none.
    std::uint32_t count = 0;  ///< Of the operands that it shows, which are wides.
  };
  std::vector<Piece> pieces;
};

/// A run of bytes in a larger block.
struct Slice {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// All of a kernel but its instructions.
struct Declarations {
  Extent group_size;
  std::uint32_t width = 0;
  std::vector<Slot> slots;
  std::vector<Slice> shared;  ///< By region.
  std::uint32_t shared_bytes = 0;
  std::vector<Slice> tables;  ///< By region.
  std::vector<std::byte> table_bytes;
  std::vector<Print> prints;
  std::vector<Site> sites{1};

  bool is_metered = false;
  Metering metering;

  bool is_observed = false;
  Probes probes;
  /// The marks that start as Cause::never_written: in shared memory, and in a thread's own.
  std::vector<Slice> unwritten_shared;
  std::vector<Slice> unwritten_private;
};

struct Code : Declarations {
  struct alignas(64) Constant {
    std::array<std::byte, 128> bytes;
  };

  std::vector<Block> blocks;
  std::vector<Register> operands;
  std::vector<Kind> registers;      ///< They are numbered from 1, and the constants follow them.
  std::vector<Constant> constants;  ///< Each is the first 16 lanes of a uniform column.
  std::uint32_t private_bytes = 0;  ///< Of one thread.
  std::uint64_t group_bytes = 0;    ///< Of registers, private and shared memory together.
  bool has_loops = false;
  bool polls = false;  ///< Its groups may wait for each other.
};

}  // namespace wavegrid::engine
