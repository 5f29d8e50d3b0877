#version 450
// Each workgroup folds its 1,024 inputs in half ten times.
layout(local_size_x = 1024) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Totals { uint totals[]; };
shared uint partial[gl_WorkGroupSize.x];

void main() {
  uint self = gl_LocalInvocationID.x;
  partial[self] = inputs[gl_GlobalInvocationID.x] + gl_GlobalInvocationID.x;
  barrier();
  for (uint width = gl_WorkGroupSize.x >> 1; width != 0; width >>= 1) {
    if (self < width) partial[self] += partial[self + width];
    barrier();
  }
  if (self == 0) totals[gl_WorkGroupID.x] = partial[0];
}
