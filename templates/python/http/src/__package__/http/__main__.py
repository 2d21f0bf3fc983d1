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


if __name__ == "__main__":
    main()
