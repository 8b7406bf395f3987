"""The model against Nsight Compute's counters, which tools/measure_counters.py read on an H100."""

import json
import shutil
from pathlib import Path

from harness import CommandTest

HARDWARE = Path(__file__).resolve().parent / "hardware"


def loads_and_stores(counters, name):
    return counters[f"{name}_op_ld.sum"] + counters[f"{name}_op_st.sum"]


class Hardware(CommandTest):
    def test_the_model_agrees(self):
        shutil.copytree(HARDWARE, self.folder, dirs_exist_ok=True)
        for name, case in json.loads(self.read("h100.json"))["cases"].items():
            model = json.loads(self.call(f"profile {case['arguments']} --json").stdout)["totals"]
            gpu = case["counters"]
            sectors = loads_and_stores(gpu, "l1tex__t_sectors_pipe_lsu_mem_global")
            requests = loads_and_stores(gpu, "l1tex__t_requests_pipe_lsu_mem_global")
            lanes = gpu["smsp__thread_inst_executed.sum"] / gpu["smsp__inst_executed.sum"]
            measured = {
                "active_lanes": lanes / 32,
                "sectors_per_request": sectors / requests,
                "bank_passes": loads_and_stores(gpu, "l1tex__data_pipe_lsu_wavefronts_mem_shared"),
                "bank_conflicts": loads_and_stores(
                    gpu, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared"
                ),
            }
            for counter, value in measured.items():
                # docs/profile.md says why this one is further off.
                bound = 0.25 if (name, counter) == ("branches", "active_lanes") else 0.1
                with self.subTest(kernel=name, counter=counter):
                    self.assertAlmostEqual(model[counter], value, delta=bound * value)
