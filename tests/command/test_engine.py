"""The CPU engine's flags, its budget, Ctrl-C and printf."""

import signal
import subprocess

from harness import COMMAND, CommandTest

ORDER = """#version 450
#extension GL_KHR_shader_subgroup_basic : enable
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) buffer Next { uint next; };
layout(binding = 1) buffer Turns { uint turns[]; };
void main() { turns[gl_LocalInvocationIndex] = atomicAdd(next, 1); }"""

ENDLESS = """RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] void main() {
  printf("started with %u\\n", data[0]);
  while (data[0] != 0) data[0] |= 1;
}"""


class Engine(CommandTest):
    def turns(self, flags):
        line = f"run {self.write('order.comp', ORDER)} --groups 1 next=0 turns=zeros:16"
        return [int(turn) for turn in self.printed(f"{line} --print turns --device cpu:4 {flags}")]

    def test_layouts_and_schedules(self):
        self.assertEqual(self.turns("--host-threads 1"), list(range(16)))
        self.assertEqual(self.turns("--layout patches")[:8], [0, 1, 4, 5, 2, 3, 6, 7])
        self.assertEqual(self.turns("--schedule reverse")[::4], [12, 8, 4, 0])
        hostile = "--layout shuffled --schedule hostile --seed"
        self.assertEqual(self.turns(f"{hostile} 1"), self.turns(f"{hostile} 1"))
        self.assertNotEqual(self.turns(f"{hostile} 1"), self.turns(f"{hostile} 2"))

    def test_bad_flags_are_named(self):
        run = f"run {self.write('order.comp', ORDER)} --groups 1 next=0 turns=zeros:16 --device"
        self.refused(f"{run} cpu --layout tiles", "--layout", "patches", "`tiles`")
        self.refused(f"{run} cpu --schedule random", "--schedule", "hostile")
        self.refused(f"{run} cpu --seed x", "--seed", "whole number")
        self.refused(f"{run} cpu --max-steps 0", "0 steps")
        self.refused(f"{run} cpu --host-threads 99999", "1024")
        self.refused(f"{run} vulkan --schedule hostile", "--device cpu")

    def endless(self):
        self.write("kept.txt", "kept")
        kernel = self.write("endless.slang", ENDLESS)
        return f"run {kernel} --groups 1 data=3 --save data=kept.txt --device cpu --max-steps"

    def test_an_endless_kernel_is_status_3_with_its_line(self):
        result = self.call(f"{self.endless()} 100000", status=3)
        self.assertEqual(result.stdout, "started with 3\n")
        self.assertIn("endless.slang:4", result.stderr)
        self.assertEqual(self.read("kept.txt"), b"kept")

    def test_ctrl_c_ends_a_run_and_leaves_no_files(self):
        with subprocess.Popen(
            [COMMAND, *self.endless().split(), str(2**63)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            self.addCleanup(process.kill)
            self.assertEqual(process.stdout.readline(), b"started with 3\n")
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(timeout=60), -signal.SIGINT)
        self.assertEqual(
            {path.name for path in self.folder.iterdir()}, {"endless.slang", "kept.txt"}
        )
        self.assertEqual(self.read("kept.txt"), b"kept")
