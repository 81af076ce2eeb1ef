"""`mindnet watch`: reports what each change of a vault breaks or mends, on stdout and over MQTT."""

from mindnet.watch.broker_settings import read_broker
from mindnet.watch.watcher import WatchOptions, watch

__all__ = ["WatchOptions", "read_broker", "watch"]
