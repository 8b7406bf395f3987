// Storage images.
#version 450
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0, rgba8) uniform readonly image2D picture;
layout(binding = 1, r32ui) uniform uimage3D counts;
layout(binding = 2) uniform writeonly image2D result;

void main() {
  const ivec3 at = ivec3(gl_GlobalInvocationID);
  imageStore(result, imageSize(picture) - at.xy, imageLoad(picture, at.xy));
  imageAtomicMax(counts, at, 1);
}
