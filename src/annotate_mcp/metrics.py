"""Counts, times and logs tool calls. What a call was given, or answered, is never kept."""

import json
import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

logger = logging.getLogger(__name__)


@dataclass
class Call:
    failed: bool = False


@dataclass
class _Tally:
    calls: int = 0
    failures: int = 0
    total_ms: float = 0
    longest_ms: float = 0


class Metrics:
    def __init__(self) -> None:
        self._tallies = defaultdict[str, _Tally](_Tally)

    @contextmanager
    def timing(self, tool: str) -> Iterator[Call]:
        """A call that its client gives up on has not failed."""
        call, started = Call(), time.perf_counter()
        try:
            yield call
        except Exception:
            call.failed = True
            raise
        finally:
            milliseconds = (time.perf_counter() - started) * 1000
            tally = self._tallies[tool]
            tally.calls += 1
            tally.failures += call.failed
            tally.total_ms += milliseconds
            tally.longest_ms = max(tally.longest_ms, milliseconds)
            fields = {"tool": tool, "failed": call.failed, "ms": round(milliseconds, 1)}
            logger.info("call", extra={"fields": fields})

    def by_tool(self) -> dict[str, dict[str, float]]:
        return {
            tool: {
                "calls": tally.calls,
                "failures": tally.failures,
                "mean_ms": round(tally.total_ms / tally.calls, 1),
                "longest_ms": round(tally.longest_ms, 1),
            }
            for tool, tally in sorted(self._tallies.items())
        }


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": when, "level": record.levelname.lower(), "message": super().format(record)}
        return json.dumps(line | getattr(record, "fields", {}))


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler])
    logger.setLevel(logging.INFO)
