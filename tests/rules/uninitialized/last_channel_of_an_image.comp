// The format has two channels, and the second is never set.
// check: --groups 1 picture=zeros:8x8
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rg32f) writeonly uniform image2D picture;

void main() {
  vec4 colour;
  colour.rba = vec3(gl_LocalInvocationID);
  imageStore(picture, ivec2(gl_LocalInvocationID.xy), colour);  // error: uninitialized "colour"
}
