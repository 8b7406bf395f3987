#!/usr/bin/env python3
"""Reads Nsight Compute's counters for the kernels that `wavegrid profile` is compared on.

    python3 tools/measure_counters.py tests/profile/hardware/h100.json

It needs an NVIDIA GPU, `ncu` on the PATH and leave to read the GPU's counters.
"""

import argparse
import csv
import json
import subprocess
import sys
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[1] / "tests/profile/hardware"
TRANSPOSE = "--groups 8,8 source=random:65536 result=zeros:65536"
CASES = {
    "branches": "branches.slang --groups 256 seeds=random:65536 result=zeros:65536",
    "gather": "gather.slang --groups 256 places=random:65536 table=random:196608 "
    "result=zeros:131072",
    "transpose": f"transpose.slang -D PADDING=0 {TRANSPOSE}",
    "transpose-padded": f"transpose.slang -D PADDING=1 {TRANSPOSE}",
    "structs": "structs.slang --groups 256 bodies=random:65536 result=zeros:65536",
    "reduction": "reduction.slang --groups 256 values=random:65536 sums=zeros:256",
}
METRICS = [
    "smsp__inst_executed.sum",
    "smsp__thread_inst_executed.sum",
    "smsp__thread_inst_executed_pred_on.sum",
    *(
        f"{counter}_{direction}.sum"
        for counter in (
            "l1tex__t_requests_pipe_lsu_mem_global_op",
            "l1tex__t_sectors_pipe_lsu_mem_global_op",
            "smsp__inst_executed_op_shared",
            "l1tex__data_pipe_lsu_wavefronts_mem_shared_op",
            "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op",
        )
        for direction in ("ld", "st")
    ),
]


def output_of(*command: str) -> str:
    done = subprocess.run(command, cwd=KERNELS, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def measure(wavegrid: str, arguments: str) -> dict[str, int]:
    printed = output_of(
        *("ncu", "--clock-control", "none", "--csv", "--print-units", "base"),
        *("--kernel-name", "regex:^main_kernel", "--metrics", ",".join(METRICS)),
        *(wavegrid, "run", *arguments.split(), "--device", "cuda"),
    )
    rows = list(csv.DictReader(line for line in printed.splitlines() if line.startswith('"')))
    if sorted(row["Metric Name"] for row in rows) != sorted(METRICS):
        sys.exit(f"ncu did not give each metric once for {arguments}:\n{printed}")
    return {row["Metric Name"]: round(float(row["Metric Value"].replace(",", ""))) for row in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", type=Path, help="the JSON file to write")
    parser.add_argument("--wavegrid", type=Path, default=Path("build/bin/wavegrid"))
    options = parser.parse_args()
    wavegrid = str(options.wavegrid.resolve())
    gpus = output_of("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader")
    gpu, driver = gpus.splitlines()[0].split(", ")
    measured = {
        "version": 1,
        "gpu": gpu,
        "driver": driver,
        "ncu": output_of("ncu", "--version").splitlines()[-1],
        "cases": {
            name: {"arguments": arguments, "counters": measure(wavegrid, arguments)}
            for name, arguments in CASES.items()
        },
    }
    options.output.write_text(json.dumps(measured, indent=2) + "\n")


if __name__ == "__main__":
    main()
