// What kernels get from `import metal;`: the names of Metal's compute kernels, with Metal's
// meanings, on every device. Exported as MSL, each is Metal's own.
module metal;

__exported import wavegrid;

__include "metal/attributes.slang";
__include "metal/barriers.slang";
__include "metal/simd.slang";
__include "metal/votes.slang";
