"""`wavegrid compile --target cuda`: what it writes works as its first comment says."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import CommandTest

LANGUAGE = Path(__file__).resolve().parent.parent / "cuda/emulator/language.h"

KERNEL = """
struct Point { float3 at; uint key; float weight; }
StructuredBuffer<Point> points;
RWStructuredBuffer<float> sums;
uniform float factor;
groupshared uint first;
[numthreads(48, 1, 1)] void main(uint i : SV_DispatchThreadID, uint t : SV_GroupIndex) {
  if (t == 0) first = i;
  GroupMemoryBarrierWithGroupSync();
  let p = points[i];
  sums[i] = p.at.z * factor + p.weight + 1000 * countbits(WaveMatch(p.key).x) + first;
}
"""

# 59 threads make waves of 32, 16 and 11 lanes.
CALLER = """
#include <stdio.h>
struct Point { float at[3]; unsigned key; float weight, padding[3]; };
int main() {
  Point points[60] = {};
  float sums[60] = {};
  for (unsigned i = 0; i < 60; ++i) points[i] = {{0, 0, float(i)}, i % 2, 0.5f};
  main_kernel_uniforms_type uniforms = {};
  uniforms.factor_ = 2;
  uint3 threads = {59, 1, 1};
#ifdef __CUDACC__
  void* input;
  float* output;
  if (cudaMalloc(&input, sizeof points) || cudaMalloc(&output, sizeof sums)) return 77;
  cudaMemcpy(input, points, sizeof points, cudaMemcpyHostToDevice);
  cudaMemset(output, 0, sizeof sums);
  main_kernel<<<2, dim3(48, 1, 1)>>>(input, output, uniforms, threads);
  if (cudaMemcpy(sums, output, sizeof sums, cudaMemcpyDeviceToHost)) return 1;
#else
  void *input = points, *output = sums, *parameters[] = {&input, &output, &uniforms, &threads};
  if (!emulator::launch(main_kernel, {2, 1, 1}, {48, 1, 1}, parameters)) return 1;
#endif
  for (float sum : sums) printf("%g\\n", sum);
}
"""


def peers(i):
    return 16 if i < 32 else 8 if i < 48 else 6 - i % 2


EXPECTED = [2 * i + 0.5 + 1000 * peers(i) + i // 48 * 48 for i in range(59)] + [0]


class Export(CommandTest):
    def exported(self, kernel, flags=""):
        self.write("kernel.slang", kernel)
        self.call(f"compile kernel.slang --target cuda -o kernel.cu {flags}")
        return self.read("kernel.cu").decode()

    def build(self, *compiler):
        self.write("program.cu", self.exported(KERNEL, "--exact-threads") + CALLER)
        built = subprocess.run(
            [*compiler, "program.cu", "-o", "program"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual((built.returncode, built.stderr), (0, ""))
        return subprocess.run(self.folder / "program", capture_output=True, text=True, check=False)

    def test_it_runs_in_the_emulator(self):
        compiler = os.environ.get("WAVEGRID_TEST_CXX", "c++")
        ran = self.build(compiler, "-w", "-std=c++17", "-include", LANGUAGE, "-x", "c++")
        self.assertEqual([float(line) for line in ran.stdout.split()], EXPECTED)

    @unittest.skipUnless(shutil.which("nvcc"), "it needs nvcc")
    def test_nvcc_builds_it_and_a_gpu_runs_it(self):
        ran = self.build("nvcc", "-std=c++17")
        if ran.returncode == 77:
            self.skipTest("nvcc built it, and running it needs a GPU")
        self.assertEqual([float(line) for line in ran.stdout.split()], EXPECTED)

    def test_it_says_how_to_launch_it(self):
        code = self.exported(KERNEL)
        self.assertNotIn("#include", code)
        self.assertIn("__launch_bounds__(48) main_kernel(", code)
        comment = code[: code.index("#if")]
        self.assertIn("main_kernel<<<groups, dim3(48, 1, 1)>>>", comment)
        self.assertEqual(re.findall(r"(\d)\. `(\w+)`", comment), [("0", "points"), ("1", "sums")])
        self.assertIn("32 bytes an element", comment)
        self.assertIn("at byte 16: float32 `weight`", comment)

    def test_the_promise_is_in_it(self):
        kernel = "extern static const uint size;\n[numthreads(size, 1, 1)] void main() {}"
        self.assertIn("__launch_bounds__(96)", self.exported(kernel, "--group-size 96"))
        code = self.exported(kernel, "--max-group-threads 128")
        self.assertIn("__launch_bounds__(128)", code)
        self.assertIn("dim3(128, 1, 1)", code)
        line = "compile kernel.slang --target cuda -o other.cu "
        self.refused(line + "--group-size 256 --max-group-threads 128", "256 threads", "most 128")
        self.refused(line + "--max-group-threads 2048", "2048", "1024")
        self.refused(line + "--width 64", "64", "32")
        self.assertFalse((self.folder / "other.cu").exists())

    def test_what_cuda_does_not_take_is_refused_by_name(self):
        self.write("a.comp", "#version 450\nlayout(local_size_x = 1) in; void main() {}")
        self.refused("compile a.comp --target cuda -o a.cu", "GLSL")
        self.call("compile a.comp --target spirv -o a.spv")
        self.refused("compile a.spv --target cuda -o a.cu", "SPIR-V")
        self.write(
            "a.slang",
            "RWTexture2D<float> picture;\n"
            "[numthreads(1, 1, 1)] void main() { picture[uint2(0)] = 1; }",
        )
        self.refused("compile a.slang --target cuda -o a.cu", "no images", "`picture`")
        self.assertFalse((self.folder / "a.cu").exists())

    def test_names_and_formats_stay_text(self):
        code = self.exported(
            "RWStructuredBuffer<uint> threadIdx, index, index_;\n"
            "[numthreads(1, 1, 1)] void main() {\n"
            "  threadIdx[0] = index[0] + index_[0];\n"
            '  printf("\\"); trap(); // %u%%\\\\", index[0]);\n'
            "}"
        )
        self.assertEqual(len(set(re.findall(r"unsigned int\* (\w+_)[,)]", code))), 3)
        self.assertIn(r'printf("\042); trap(); // %llu%%\134\n", ', code)


if __name__ == "__main__":
    unittest.main()
