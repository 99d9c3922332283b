"""`python -m gnomon` is the command that comes with the package."""

import os
import signal
import sys
from typing import NoReturn

from ._library import COMMAND


def main() -> NoReturn:
    # Python ignores this signal, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(COMMAND, ["gnomon", *sys.argv[1:]])


if __name__ == "__main__":
    main()
