"""Starts the `wavegrid` command. It lies outside the package so as not to wait for NumPy."""

import os
import signal
import sys


def main() -> None:
    """Replaces this process with the command."""
    command = os.path.join(os.path.dirname(__file__), "wavegrid", "_native", "bin", "wavegrid")
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(command, [command, *sys.argv[1:]])
    except OSError as error:
        print(f"error: cannot start {command}: {error.strerror}", file=sys.stderr)
        sys.exit(3)
