// An image discards the channels that its format lacks, so only red must be set.
// check: --groups 1 picture=zeros:8x8
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, r32f) writeonly uniform image2D picture;

void main() {
  vec4 colour;
  colour.r = float(gl_LocalInvocationIndex);
  imageStore(picture, ivec2(gl_LocalInvocationID.xy), colour);
}
