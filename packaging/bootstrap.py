"""Sets Kith up from a checkout, then runs it or its tests: python3 packaging/bootstrap.py run|test"""

# Every Python back to 2.7 must be able to parse this file, or its user gets a SyntaxError instead of the message.
import os
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.stderr.write(
        "Kith needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ".\n"
        "Install a newer one and name it in the command, for example: python3.12 packaging/bootstrap.py run\n"
    )
    sys.exit(1)

if __name__ == "__main__":
    # PYTHONSAFEPATH keeps Python from looking beside the script.
    sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))  # noqa: PTH120
    from setup_commands import main

    sys.exit(main(sys.argv[1:]))
