"""Imports the MCP SDK ahead of a save, then runs a server's script as `python SCRIPT` would."""

import gc
import importlib
import math
import os
import pkgutil
import runpy
import signal
import subprocess
import sys
import time
from contextlib import suppress

LIBRARIES = (
    "mcp.server",
    "mcp.server.stdio",
    "mcp.server.mcpserver",
    "mcp.server.fastmcp",
    "anyio._backends._asyncio",
    "httpx2",
)
FILE_TIME_STEP = 2
"""Some file systems round a file's time down by this many seconds."""


def changed_at(path: str) -> float:
    try:
        stats = os.stat(path)
    except OSError:
        return math.inf
    return max(stats.st_mtime, stats.st_ctime)


def main() -> None:
    del sys.argv[0]
    script = sys.argv[0]
    folder = os.path.dirname(os.path.realpath(script))
    # Without PYTHONSAFEPATH, Python has put this file's folder first.
    has_own_folder = not getattr(sys.flags, "safe_path", False)
    if has_own_folder:
        del sys.path[0]

    started = time.time() - FILE_TIME_STEP
    for name in LIBRARIES:
        # If the server needs it, its own import shows the error.
        with suppress(Exception):
            importlib.import_module(name)
    files = (vars(module).get("__file__") for module in list(sys.modules.values()) if module)
    sources = [*filter(None, files), *(path for path in sys.path if path.endswith("-packages"))]
    gc.freeze()

    # One byte from the relay says that it is time. What follows is for the server.
    if not os.read(0, 1):
        return
    is_shadowed = any(
        module.name in sys.modules and module.name != "__main__"
        for module in pkgutil.iter_modules([folder])
    )
    if is_shadowed or any(changed_at(path) >= started for path in sources):
        command = [sys.executable, *sys.argv]
        server = subprocess.Popen(command, stdin=0, stdout=1, stderr=2)
        # The relay signals the whole group, and takes the end of this process for the server's.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sys.exit(server.wait())
    if has_own_folder:
        sys.path.insert(0, folder)
    importlib.invalidate_caches()
    runpy.run_path(script, run_name="__main__")


main()
