"""ggml's Vulkan back end against its CPU back end. docs/programs.md explains each fault."""

import unittest

from harness import GRAPHS, WIDTHS, check, driver, run

# By the type of the weights.
PRODUCT_KERNELS = {
    "f32": "matmul_f32_f32",
    "f16": "matmul_f16_f32_f16acc",
    "q4_0": "matmul_q4_0_f32_f16acc_aligned",
    "q8_0": "matmul_q8_0_f32_f16acc_aligned",
    "q4_K": "matmul_q4_k_f32_f16acc_aligned",
    "q6_K": "matmul_q6_k_f32_f16acc_aligned",
}

# ggml gives a wave more rows than its medium and large tiles have, and divides by the quotient, 0.
WRONG_AT_128 = {f"product-{columns}-{type}" for columns in (45, 70) for type in PRODUCT_KERNELS}


def known_findings():
    yield "argsort_f32_7", "error", "race", WIDTHS
    yield "argsort_f32_7", "warning", "out-of-bounds", WIDTHS
    yield "argsort_large_f32_10", "error", "out-of-bounds", WIDTHS
    yield "mul_mat_vec_f32_f32_f32", "warning", "out-of-bounds", WIDTHS
    yield "mul_mat_vec_f16_f32_f32", "warning", "out-of-bounds", WIDTHS
    for kernel in PRODUCT_KERNELS.values():
        yield f"{kernel}_s", "error", "out-of-bounds", (4,)
        yield f"{kernel}_m", "error", "race", (128,)
        for tile in "ml":
            yield f"{kernel}_{tile}", "error", "out-of-bounds", (128,)
            yield f"{kernel}_{tile}", "error", "undefined-arithmetic", (128,)
        for tile in "sml" if kernel.endswith("aligned") else "":
            yield f"{kernel}_{tile}", "warning", "out-of-bounds", WIDTHS


class Graphs(unittest.TestCase):
    def test_agree_with_the_cpu_but_for_wide_products_at_128(self):
        for width in WIDTHS:
            with self.subTest(width=width):
                wrong = WRONG_AT_128 if width == 128 else set()
                output = run([GRAPHS], driver(width), statuses=[1 if wrong else 0])
                verdicts = dict(line.split()[:2] for line in output.decode().splitlines())
                self.assertEqual(len(verdicts), 44)
                self.assertEqual({name for name in verdicts if verdicts[name] != "agrees"}, wrong)

    def test_check_finds_the_known_faults_and_no_other(self):
        named = ["env", "GGML_VK_DEBUG_MARKERS=1", GRAPHS]
        self.assertEqual(check(named, status=1, fails_at=(128,)), set(known_findings()))
