"""The kernels that the test program runs, each as the body of `main` after a common start."""

START = """#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_shader_subgroup_basic : require
layout(constant_id = 0) const uint STEP = 1;
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer Source { uint src[]; };
layout(binding = 1) buffer Target { uint dst[]; };
layout(binding = 2) buffer Either { uint items[]; } both[2];
layout(binding = 3, r32ui) uniform uimage2D picture;
layout(binding = 4) uniform usampler2D sampled;
layout(set = 1, binding = 5) buffer Unbound { uint unbound[]; };
layout(binding = 6) uniform Settings { uvec4 rows[2]; uint last; } settings;
layout(buffer_reference, buffer_reference_align = 4) coherent buffer Words { uint at[]; };
layout(push_constant) uniform Addresses { Words first; Words second; };
shared uint tile[64];
shared uint huge[STEP];
void main() {
  uint t = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x;
"""

BODIES = {
    "clean": "dst[i] = 2 * src[i];",
    "race": "tile[t] = src[i];\ndst[i] = tile[t ^ 1];",
    "allowed": "tile[t] = src[i];\ndst[i] = tile[t ^ 1];  // wavegrid: allow(race)",
    # Both have room for two waves, and so are wrong below 32 lanes.
    "narrow": "if (subgroupElect()) dst[126 + gl_SubgroupID] = 1;",
    "stepped": "if (t % STEP == 0) dst[126 + t / STEP] = 1;",
    "past": "dst[i + 1] = 1;",
    "past_read": "dst[i] = src[i + 1];",
    "last_setting": "dst[i] = settings.last;",
    "both_rows": "dst[i] = settings.rows[i % 2].x;",
    "first_row": "dst[i] = src[1] == 1 ? settings.rows[0].y : 2 * settings.last;",
    "past_shared": "tile[t + 1] = 1;\nbarrier();\ndst[i] = tile[1];",
    "past_address": "second.at[i + 1] = 1;",
    "past_array": "both[src[gl_WorkGroupID.x] * 2].items[i + 100] = 1;",
    "past_image": "imageStore(picture, ivec2(i % 8, i / 8 + 1), uvec4(1));",
    "past_image_read": "dst[i] = imageLoad(picture, ivec2(i % 8, i / 8 + 1)).r;",
    "past_image_atomic": "imageAtomicAdd(picture, ivec2(i % 8, i / 8 + 1), 1);",
    # The index that it reports shows the level, the swizzle, the border and the addressing.
    "sampled": """uvec4 inside = textureLod(sampled, vec2(1.1, 0), 1);
if (i == 0) dst[100 * inside.g + textureLod(sampled, vec2(0, 2), 0).r] = 1;""",
    "past_level": "dst[i] = texelFetch(sampled, ivec2(4, 0), 1).r;",
    "no_level": "dst[i] = texelFetch(sampled, ivec2(0), 2).r;",
    "across_levels": """if (i == 0) imageStore(picture, ivec2(3, 2), uvec4(1));
if (i == 64) dst[0] = texelFetch(sampled, ivec2(3, 2), 1).r;""",
    "unbound": "unbound[i] = 1;",
    "swap": "dst[i] = src[i ^ 1];",
    "swap_address": "second.at[i] = first.at[i ^ 1];",
    # It hides its cause: on what it leaves in memory, it is clean.
    "covers_tracks": "if (i == 0) {\ndst[src[100] * 2] = 1;\nsrc[100] = 0;\n}",
    # Where the buffers are aliases, the release by descriptor meets the acquire by address.
    "signal": """if (i == 0) {
  dst[64] = 5;
  memoryBarrierBuffer();
  atomicExchange(src[1], 77);
}
if (i == 64 && atomicOr(second.at[1], 0) == 77) {
  memoryBarrierBuffer();
  dst[65] = dst[64];
}""",
    "wait": """uint g = gl_WorkGroupID.x;
if (t == 0) {
  while (g != 0 && atomicOr(src[g - 1], 0) != 1000) {}
  atomicExchange(src[g], 1000);
}""",
    "stuck": "for (uint k = src[1]; k != 0; k |= 1) dst[i] = k;",
    "slow": "for (uint k = 0; k < 20000; ++k) dst[i] += k;",
    "huge": "huge[t] = 1;\nbarrier();\ndst[i] = huge[t];",
}
