// Sizes that come from specialization constants; shared memory and a barrier.
#version 450
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int count = 3;
layout(constant_id = 2) const bool doubled = true;
layout(constant_id = 3) const float scale = 0.5;
const uint length = uint(doubled ? count * 2 : -count % 5) + (gl_WorkGroupSize.x >> 1);
shared float tile[length][2];
layout(binding = 0) buffer Data { float head[count]; } data;

void main() {
  tile[gl_LocalInvocationIndex % length][gl_WorkGroupID.x & 1] = scale;
  barrier();
  data.head[gl_GlobalInvocationID.x] = tile[gl_NumWorkGroups.y][1];
}
