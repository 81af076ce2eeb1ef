"""`mindnet watch`: each difference between two states of a vault as an event, on stdout and over MQTT."""

from mindnet.watch.broker_address import read_broker
from mindnet.watch.watcher import Output, WatchOptions, watch

__all__ = ["Output", "WatchOptions", "read_broker", "watch"]
