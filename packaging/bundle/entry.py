"""Where the bundle starts."""

import os
import sys

from ui.launch import main

# The loader has read this already. The user's scripts and the system's programs must not get the bundle's libraries.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if usual := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = usual
# So each of Kith's own children sets itself up afresh, and may outlive its parent.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

sys.exit(main())
