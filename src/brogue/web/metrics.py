"""What Prometheus reads. Labels never hold a caller's number or words."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from brogue.store.logged_call import LoggedCall

REPLY_BUCKETS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0)  # seconds


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"brogue_{name}", meaning, labels, registry=registry)

        self._calls = counter("calls", "Finished calls", "transport", "outcome")
        self._routed = counter("routed_calls", "Calls sent to each route", "route", "asked")
        self.webhooks = counter("webhook_attempts", "Attempts to deliver a notice", "result")
        self.requests = counter("http_requests", "HTTP requests", "endpoint", "status")
        self._replies = Histogram(
            "brogue_reply_seconds",
            "From the end of a caller's speech to the first audio of the reply",
            buckets=REPLY_BUCKETS,
            registry=registry,
        )

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"brogue_{name}", meaning, registry=self.registry).set_function(read)

    def count_call(self, call: LoggedCall) -> None:
        self._calls.labels(call.transport, call.outcome).inc()
        if call.route:
            self._routed.labels(call.route, str(call.asked).lower()).inc()
        for turn in call.turns:
            if turn.reply_ms is not None:
                self._replies.observe(turn.reply_ms / 1000)
