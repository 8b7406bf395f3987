// One type of vector, both as an element and with a scalar packed behind it.
struct Body {
  uint3 position;
  uint mass;
}

RWStructuredBuffer<Body> bodies;
StructuredBuffer<uint3> steps;

void twice(inout uint3 value) {
  value += value;
}

[numthreads(64, 1, 1)]
void main(uint at : SV_DispatchThreadID) {
  bodies[at].position += steps[at];
  twice(bodies[at].position);
  bodies[at].position.y = bodies[at].mass;
  bodies[at].position.x += bodies[at].position.y;
  bodies[at].position[at % 3] += 1;
  Body copy = bodies[at];
  copy.mass += copy.position.z;
  bodies[at] = copy;
}
