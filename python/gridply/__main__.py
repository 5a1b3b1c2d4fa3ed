"""The `gridply` command."""

import signal
import sys

from ._native import run_command


def main() -> None:
    """Runs the command on this process's arguments, and exits with its status."""
    # The command handles Ctrl-C itself, and Python's handler would add a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["gridply", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
