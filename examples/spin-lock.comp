#version 450
// Each workgroup adds to a counter under a lock. `litmus check` says: pass.
// With -DSHARING= the counter is no longer coherent, and it races.
#ifndef SHARING
#define SHARING coherent
#endif
layout(local_size_x = 1) in;
layout(binding = 0) buffer Lock { uint lock; };
layout(binding = 1) SHARING buffer Counter { uint counter; };

void main() {
  while (atomicCompSwap(lock, 0, 1) != 0) {}
  memoryBarrierBuffer();
  counter += 1;
  memoryBarrierBuffer();
  atomicExchange(lock, 0);
}
