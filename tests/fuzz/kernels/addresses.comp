// Buffer addresses that point at their own type; narrow and wide numbers in the scalar layout.
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 2) in;
layout(constant_id = 7) const int64_t offset = -1;
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Node { Node next; f16vec3 half3; int8_t bytes[]; };
layout(binding = 1, scalar) buffer Data { Node root; double wide; u16vec3 narrow[]; };

void main() {
  Node node = Node(uint64_t(root.next) + offset);
  node.bytes[gl_GlobalInvocationID.x] = int8_t(narrow[1].z);
  wide = double(node.half3.y);
}
