// Each family of wave operations, and match on several types.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_NV_shader_subgroup_partitioned : require
layout(local_size_x = 6, local_size_y = 3) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
  uint x = gl_SubgroupInvocationID + gl_SubgroupID * gl_NumSubgroups;
  uvec4 peers = subgroupPartitionNV(x > 2) & subgroupPartitionNV(vec2(x)) & gl_SubgroupLtMask;
  if (subgroupAny(x > 1) && !subgroupElect()) x = subgroupExclusiveAdd(x);
  x += subgroupShuffle(x, 3) + subgroupClusteredMax(x, 4) + subgroupQuadSwapDiagonal(x);
  subgroupBarrier();
  data[subgroupBallotBitCount(subgroupBallot(x > 7))] = subgroupPartitionedAddNV(x, peers);
}
