"""The process that does one job for `apart.in_child`, and exits."""

import pickle
import sys
import traceback

from app.base.errors import KithError


def main() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        answer = pickle.load(sys.stdin.buffer)()
    except KithError as error:
        answer = error
    except Exception as error:
        # The error's own words may quote an address or an entry.
        sys.exit(f"{''.join(traceback.format_tb(error.__traceback__))}{type(error).__name__}")
    pickle.dump(answer, answers)


if __name__ == "__main__":
    main()
