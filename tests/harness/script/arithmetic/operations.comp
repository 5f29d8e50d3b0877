#version 450
// Most of GLSL's operations, on inputs for which Vulkan bounds every result.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Floats { vec4 floats[64][20]; };
layout(binding = 1) buffer Words { uvec4 words[64][14]; };

uint state;
uint word() {
  state = state * 1664525u + 1013904223u;
  return state ^ state >> 15;
}
float fraction() { return uintBitsToFloat(0x3e000000u + word() % 0x1600000u); }  // 0.125 to 0.875
vec4 fractions() { return vec4(fraction(), fraction(), fraction(), fraction()); }

void main() {
  uint id = gl_GlobalInvocationID.x;
  state = id * 0x9e3779b9u;
  float a = fraction(), b = -fraction(), c = 9.0 * fraction(), whole;
  vec4 p = fractions(), q = fractions() - 0.5;
  mat4 m = mat4(p, q, p.wzyx, q.yxwz) + mat4(4.0);
  int exponent;
  floats[id] = vec4[](
      vec4(a + b, a * b - c, a / b, mod(c, a)),
      vec4(floor(c), ceil(b), round(c), fract(b)),
      vec4(trunc(-c), roundEven(c), abs(b), sign(b)),
      vec4(min(a, c), clamp(c, b, a), mix(a, b, c), smoothstep(b, c, a)),
      vec4(fma(a, b, c), step(a, c), modf(c, whole), whole),
      vec4(frexp(c, exponent), exponent, ldexp(a, int(id) - 32), word()),
      vec4(sqrt(c), inversesqrt(c), pow(c, b), radians(c)),
      vec4(exp(c), exp2(b), log(a), log2(c)),
      vec4(sin(b), cos(a), tan(b), degrees(a)),
      vec4(asin(b), acos(b), atan(c), atan(a, b)),
      vec4(sinh(b), cosh(c), tanh(b), asinh(b)),
      vec4(acosh(1.0 + c), atanh(b), length(p), distance(p, q)),
      vec4(cross(p.xyz, q.xyz), dot(p, q)),
      reflect(q, normalize(p)) + faceforward(p, q, p.yxwz),
      refract(normalize(q), normalize(p), a),
      (transpose(m) * outerProduct(p, q)) * p + q * m,
      inverse(m)[id % 4u] * determinant(mat3(m)),
      unpackSnorm4x8(word()) + unpackUnorm2x16(word()).xyxy,
      vec4(float16_t(a) * float16_t(c), float16_t(a) / float16_t(b), double(a) * b + c, sqrt(double(c))),
      vec4(subgroupAdd(b), subgroupInclusiveMul(1.0 + a), subgroupExclusiveAdd(c), subgroupMax(b)));

  uint x = word(), y = word() >> id % 24u | 1u, shift = id % 32u, high, low;
  int s = int(word()), offset = int(shift), count = int(x % (33u - shift)), upper, lower;
  umulExtended(x, y, high, low);
  imulExtended(s, int(x), upper, lower);
  uvec4 ballot = subgroupBallot(x > 0x80000000u || subgroupElect());
  words[id] = uvec4[](
      uvec4(x * y - s, x / y, x % y, s / -7),
      uvec4(x << shift, x >> shift, s >> shift, ~x & y ^ -s),
      uvec4(high, low, upper, lower),
      uvec4(uaddCarry(x, y, high), high, usubBorrow(y, x, low), low),
      uvec4(bitCount(x), bitfieldReverse(x), findLSB(x), findMSB(s)),
      uvec4(bitfieldExtract(s, offset, count), bitfieldInsert(x, y, offset, count), findMSB(y), abs(s)),
      uvec4(min(s, int(x)), max(x, y), clamp(s, -99, int(y >> 1)), sign(s)),
      uvec4(s < int(x), x >= y, a <= c, any(lessThan(q, vec4(0.0)))),
      uvec4(int8_t(x) * int8_t(y), uint16_t(x) + uint16_t(y), unpack32(int64_t(s) * x >> 5)),
      uvec4(int(-c), packUnorm4x8(p), packSnorm4x8(q), packHalf2x16(vec2(id, -1.5))),
      uvec4(subgroupAdd(x), subgroupExclusiveMin(s), subgroupInclusiveXor(x), subgroupMul(y)),
      uvec4(ballot.x, subgroupBallotExclusiveBitCount(ballot), subgroupBallotFindMSB(ballot), subgroupInverseBallot(ballot)),
      uvec4(subgroupAll(y > 999u), subgroupAny(y < 999u), subgroupAllEqual(id / 12u), subgroupBroadcastFirst(x)),
      uvec4(subgroupShuffle(x, y % 4u), subgroupShuffleXor(x, 3u), subgroupQuadBroadcast(x, 2u), subgroupQuadSwapVertical(x)));
}
