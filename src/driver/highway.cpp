// The few functions that the engine needs of Highway's shared library. The driver has its own,
// since a process loads one libhwy.so.1, and the program may need another version of it.
#include <cstdio>
#include <cstdlib>

#include <hwy/targets.h>

namespace hwy {

// A debug build asserts through it.
void Abort(const char* file, int line, const char* format, ...) {
  static_cast<void>(std::fprintf(stderr, "wavegrid: %s:%d: %s\n", file, line, format));
  std::abort();
}

ChosenTarget& GetChosenTarget() {
  static ChosenTarget chosen;
  return chosen;
}

int64_t SupportedTargets() {
  int64_t targets = HWY_STATIC_TARGET;
#if HWY_ARCH_X86
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2");
  const bool has_avx512 = __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (has_avx2) targets |= HWY_AVX2;
  if (has_avx2 && has_avx512) targets |= HWY_AVX3;
#endif
  return targets;
}

}  // namespace hwy
