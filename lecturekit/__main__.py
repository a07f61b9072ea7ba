"""``python -m lecturekit`` is the ``lecturekit`` command."""

import sys

from lecturekit.classroom.cli import main

if __name__ == "__main__":
    sys.exit(main())
