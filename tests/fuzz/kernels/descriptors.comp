// Samplers, texel buffers and arrays of descriptors.
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 2) in;
layout(binding = 0) uniform sampler2DArray layers;
layout(binding = 1) uniform texture3D volumes[2];
layout(binding = 2) uniform sampler filtering;
layout(binding = 3) uniform isamplerBuffer table;
layout(binding = 4, r32f) uniform imageBuffer sums;
layout(binding = 5) buffer Data { vec4 values[]; } data[];

void main() {
  const int i = int(gl_LocalInvocationIndex);
  vec4 value = textureGather(layers, vec3(i), 1) + vec4(texelFetch(table, i));
  value += textureLod(sampler3D(volumes[gl_WorkGroupID.x], filtering), value.xyz, 0.0);
  data[nonuniformEXT(i)].values[0] = value + imageLoad(sums, textureSize(layers, 0).z);
}
