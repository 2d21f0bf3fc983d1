import os
import signal
import sys

from ..log import configure_logging
from ..settings import settings
from .config import ConfigError, read_config
from .listen import Listener


def main() -> None:
    configure_logging()
    try:
        listener = Listener(read_config(dict(settings)))
    except ConfigError as error:
        sys.exit(str(error))
    # After a clean stop uvicorn raises the signal again, which would make it look like a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, listener.handle_exit)
    listener.run()
    # The shutdown work is done, and Python would wait for a `def` tool that is still blocked.
    if listener.has_cancelled_calls:
        sys.stdout.flush()
        os._exit(0)


if __name__ == "__main__":
    main()
