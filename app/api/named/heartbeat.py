"""The heartbeat and its signals."""

CALLS = {
    "heartbeat.run": "heartbeat.run",
    "heartbeat.log": "heartbeat.explaining.log",
    "heartbeat.watching": "heartbeat.watches.all",
    "heartbeat.watch": "heartbeat.watches.add",
    "heartbeat.unwatch": "heartbeat.watches.remove",
    "heartbeat.less": "heartbeat.quieting.less_like",
    "heartbeat.quieted": "heartbeat.quieting.all",
    "heartbeat.unquiet": "heartbeat.quieting.undo",
    "why": "heartbeat.explaining.why",
    "work.show": "heartbeat.signals.work",
    "work.set": "heartbeat.signals.set_work",
    "work.clear": "heartbeat.signals.clear_work",
    "rate": "heartbeat.signals.rate",
}
