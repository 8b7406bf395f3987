"""The GIL and signals, during a launch that never ends."""

import signal
import subprocess
import sys
import textwrap

import pytest

ENDLESS = """RWStructuredBuffer<uint> y;
[numthreads(32, 1, 1)]
void main(uint i : SV_DispatchThreadID, uniform uint never) {
  uint x = i;
  for (uint64_t n = 1; n != never; n++) x = x * 3 + 1;
  y[i] = x;
}"""

PRELUDE = """
import signal, threading, time, numpy as np, wavegrid as wg
signal.signal(signal.SIGINT, signal.default_int_handler)
device = wg.device("cpu", max_steps=2**62)
kernel = wg.load("endless.slang", device=device)
def launch(never=0):
    kernel(wg.Groups(4), y=np.zeros(128, "u4"), never=never)
launch(2)
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "endless.slang").write_text(ENDLESS)
    children = []

    def start(script):
        command = [sys.executable, "-u", "-c", PRELUDE + textwrap.dedent(script)]
        children.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
        return children[-1]

    yield start
    for child in children:
        child.kill()
        child.communicate()


@pytest.mark.parametrize(
    "call",
    [
        "launch()",
        "wg.check(launch, max_steps=2**62)",
        "wg.profile(launch, max_steps=2**62)",
        "wg.tune(launch)",
    ],
)
def test_ctrl_c_stops_a_run_while_another_thread_works(start, call):
    child = start(f"""
        def speak():
            time.sleep(1)
            print("another thread runs")
        threading.Thread(target=speak).start()
        try:
            {call}
        except KeyboardInterrupt:
            launch(2)
            print("stopped, and the device works")
    """)
    assert child.stdout.readline() == "another thread runs\n"
    child.send_signal(signal.SIGINT)
    assert child.communicate(timeout=60)[0] == "stopped, and the device works\n"
    assert child.returncode == 0


def test_arrays_may_be_freed_during_a_run(start):
    child = start("""
        spare = [wg.zeros(4, device=device) for _ in range(2)]
        def handle(*_):
            spare.pop()
            wg.zeros(4, device=device)
        signal.signal(signal.SIGALRM, handle)
        signal.alarm(2)
        threading.Timer(0.5, spare.pop).start()
        try:
            launch()
        except RuntimeError as error:
            print(error, len(spare))
    """)
    said = child.communicate(timeout=60)[0]
    assert said == "a signal handler cannot use wavegrid while a kernel runs 0\n"
