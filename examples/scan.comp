#version 450
// A prefix sum in each workgroup, with one barrier where it needs two. `litmus check` says: racy.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { uint values[]; };
shared uint sums[64];

void main() {
  uint i = gl_LocalInvocationIndex;
  sums[i] = values[gl_GlobalInvocationID.x];
  for (uint step = 1; step < 64; step *= 2) {
    barrier();
    uint left = i >= step ? sums[i - step] : 0;

    sums[i] += left;
  }
  values[gl_GlobalInvocationID.x] = sums[i];
}
