"""How Kith stands, in Prometheus's format. It holds numbers and Kith's own names, and none of the user's words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from app.api.status import Status
from app.engine import Engine

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
LATEST_MESSAGES = 100


@dataclass(eq=False)
class _Taken:
    families: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families


async def exposition(engine: Engine, status: Status, requests: Mapping[tuple[str, str, int], int]) -> bytes:
    """`requests` counts those answered, by method, route and status."""
    today, spends = await engine.gateway.costs.today(), await engine.gateway.costs.listed(days=1, by="purpose")
    latest = await engine.messages.newest(limit=LATEST_MESSAGES)
    deliveries = Counter((each.channel, each.status) for message in latest for each in message.deliveries)
    timed = (each for each in latest if each.kind == "reminder" and not each.missed)
    lateness = next(((each.sent_at - each.due_at).total_seconds() for each in timed), 0)
    families: list[Metric] = [
        _gauges("info", "The running release.", ("version", "mode"), {(status.version, status.mode): 1}),
        _gauge("healthy", "0 while reminders are at risk.", status.healthy),
        _gauges("check_ok", "Each health check.", ("name",), {(c.name,): c.status == "ok" for c in status.checks}),
        _gauge("paused", "1 during a pause.", status.paused),
        _gauge("tasks_active", "The user's tasks that will fire again.", status.active_tasks),
        _gauge("tasks_overdue", "Those that wait to be done.", status.overdue),
        _gauge("approvals_waiting", "Actions that wait for the user.", len(await engine.approvals.waiting())),
        _gauge("budget_dollars", "The daily budget.", today.budget),
        _gauge("spent_today_dollars", "What models have cost today.", today.spent),
        _gauges("model_calls_today", "Calls to a model.", ("purpose",), {(s.purpose,): s.calls for s in spends}),
        _gauges("deliveries", "Those of the latest messages.", ("channel", "status"), deliveries),
        _gauge("lateness_seconds", "How late the latest reminder that was not missed came.", lateness),
        _counters("http_requests", "Requests answered, since the start.", ("method", "route", "status"), requests),
    ]
    if status.next:
        families.append(_gauge("next_fire_timestamp_seconds", "When the next task fires.", status.next.at.timestamp()))
    registry = CollectorRegistry(auto_describe=False)
    registry.register(_Taken(families))
    ProcessCollector(registry=registry)
    return generate_latest(registry)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return _gauges(name, meaning, (), {(): value})


def _gauges(name: str, meaning: str, labels: tuple[str, ...], values: Mapping[Any, float]) -> Metric:
    return _filled(GaugeMetricFamily(f"kith_{name}", meaning, labels=labels), values)


def _counters(name: str, meaning: str, labels: tuple[str, ...], values: Mapping[Any, float]) -> Metric:
    return _filled(CounterMetricFamily(f"kith_{name}", meaning, labels=labels), values)


def _filled(family: GaugeMetricFamily | CounterMetricFamily, values: Mapping[Any, float]) -> Metric:
    for labels, value in values.items():
        family.add_metric([str(each) for each in labels], value)
    return family
