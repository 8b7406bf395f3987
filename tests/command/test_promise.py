import json

from harness import CommandTest

KERNEL = """
extern static const uint group_x;
RWStructuredBuffer<uint> ids;
[numthreads(group_x, 1, 1)] void main(uint i : SV_DispatchThreadID) { ids[i] = i; }
"""


class Promise(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("ids.slang", KERNEL)

    def info(self, flags):
        return json.loads(self.call(f"info ids.slang --json {flags}").stdout)

    def test_info_shows_it(self):
        self.assertEqual(self.info("--group-size 64")["max_group_threads"], 64)
        bounded = self.info("--max-group-threads 48")
        self.assertEqual((bounded["group_size"], bounded["max_group_threads"]), ([32, 1, 1], 48))
        self.assertIn(
            "at most 48 threads", self.call("info ids.slang --max-group-threads 48").stdout
        )

    def test_info_shows_only_what_the_driver_tells(self):
        info = self.info("--device cpu")
        for key in ("registers", "spilled_bytes", "driver_shared_bytes"):
            self.assertIsNone(info[key])
        self.assertNotIn("registers", self.call("info ids.slang --device cpu").stdout)

    def test_a_run_must_keep_it(self):
        line = "run ids.slang --threads 3 ids=zeros:3 --print ids --max-group-threads"
        self.assertEqual(self.printed(f"{line} 2"), ["0", "1", "2"])
        self.refused(f"{line} 32 --group-size 64", "64 threads", "at most 32")
        for bad in ("0", "many", "4294967296"):
            self.refused(f"{line} {bad}", "--max-group-threads")
