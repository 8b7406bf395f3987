// What kernels get from `import wavegrid;`, all in the namespace `wg`. Every function is right at 4
// to 128 lanes, in partial waves and under divergence.
module wavegrid;

__include "wavegrid/grid.slang";
__include "wavegrid/stride.slang";
__include "wavegrid/lane_mask.slang";
__include "wavegrid/wave.slang";
__include "wavegrid/operators.slang";
__include "wavegrid/collectives.slang";
__include "wavegrid/atomics.slang";
__include "wavegrid/team.slang";
__include "wavegrid/tiles.slang";
__include "wavegrid/regroup.slang";
