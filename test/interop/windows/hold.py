"""hold.py FILE SECONDS COMMAND...: runs a command while a file is open, as in a virus scanner.

The seconds count from the moment that a new file appears beside it, ready to take its place.
"""

import os
import subprocess
import sys
import time

file, seconds, *command = sys.argv[1:]
folder, name = os.path.split(os.path.abspath(file))
earlier = set(os.listdir(folder))


def is_staged() -> bool:
    return any(name in new and "lock" not in new for new in set(os.listdir(folder)) - earlier)


with open(file, "rb"):
    child = subprocess.Popen(command, stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr)
    while child.poll() is None and not is_staged():
        time.sleep(0.02)
    deadline = time.monotonic() + float(seconds)
    while child.poll() is None and time.monotonic() < deadline:
        time.sleep(0.02)
sys.exit(child.wait())
