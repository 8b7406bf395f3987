// Loops, switches, early returns and calls, with integer and float arithmetic.
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { int data[]; };
int calls = 0;

int step_of(inout int x, int y) {
  ++calls;
  switch (x & 3) {
    case 0: return x / y;
    case 1: x <<= y;
    case 2: break;
    default: x = bitfieldExtract(x, y, 3);
  }
  return int(pow(float(x), 1.5) + clamp(float(y), 0.0, 2.0));
}

void main() {
  int x = int(gl_GlobalInvocationID.x);
  for (int i = 0; i < 4; ++i) {
    if (x > 5 && step_of(x, i) == 2) continue;
    if (data[i] < 0) return;
    do { x -= 3; } while (x > 0);
  }
  data[gl_LocalInvocationID.x] = x + calls;
}
