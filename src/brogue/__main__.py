"""`python -m brogue`."""

import sys

from brogue.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
