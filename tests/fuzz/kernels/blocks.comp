// Nested structs, matrices, aliases, and each kind of block.
#version 450
layout(local_size_x = 4) in;
struct Inner { vec3 v; int list[2]; };
struct Outer { Inner inner[2]; mat2x3 m; };
layout(binding = 0) buffer Items { uint count; Outer items[]; };
layout(binding = 0) readonly buffer Words { uvec4 words[]; };
layout(set = 1, binding = 3, row_major) uniform Frame { mat3 turn; Outer first; } frame;
layout(push_constant) uniform Push { uint index; Inner inner; } push;

void main() {
  Outer item = frame.first;
  item.inner[push.index].v = frame.turn * push.inner.v + vec3(words[1].xyz);
  items[atomicAdd(count, items.length())] = item;
}
