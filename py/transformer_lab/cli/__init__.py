"""The `transformer-lab` command. Results go to standard output; progress and errors go to standard error."""

import os
import sys
from contextlib import suppress


def main() -> None:
    # Our matrices are too small to share out: threads gain little, and on a busy machine they wait for one another.
    # BLAS reads this once, when NumPy is first imported.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from .app import run

    status = run(sys.argv[1:])
    with suppress(OSError):  # `run` has reported a failed write; Python would try it again, and complain again
        if sys.stdout:
            sys.stdout.close()
    sys.exit(status)
