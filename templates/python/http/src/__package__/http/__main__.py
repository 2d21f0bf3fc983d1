import gc
import signal
import sys

from ..settings import settings
from .config import ConfigError, read_config
from .listen import Listener


def main() -> None:
    try:
        listener = Listener(read_config(dict(settings)))
    except ConfigError as error:
        sys.exit(str(error))
    # After a clean stop uvicorn raises the signal again, which would make it look like a failure.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, listener.handle_exit)
    # By default the collector looks over the running calls and the SDK's many types so often that
    # it takes a tenth of the time.
    gc.freeze()
    gc.set_threshold(20_000)
    listener.run()


if __name__ == "__main__":
    main()
