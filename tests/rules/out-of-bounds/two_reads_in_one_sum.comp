// Both reads miss in the last thread. Their sum blames one, but the other is used as well.
// check: --groups 1 left=iota:64 right=iota:64 dst=zeros:64
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Left { uint left[]; };
layout(binding = 1) readonly buffer Right { uint right[]; };
layout(binding = 2) writeonly buffer Dst { uint dst[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint a = left[i + 1];  // warning: out-of-bounds "with that of another such read"
  uint b = right[i + 1];  // error: out-of-bounds "right"
  dst[i] = a + b;
}
