"""What came of a flow, to read or as data."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from annotate_mcp.browser.driving.readings import Reading
from annotate_mcp.browser.driving.screenshots import Screenshot
from annotate_mcp.browser.flows.step import Outcome
from annotate_mcp.review.markdown import clipped
from annotate_mcp.review.wording import count_of


@dataclass(frozen=True)
class StepReport:
    action: str
    status: Literal["ok", "skipped", "failed"]
    outcome: Outcome
    """Or why there is none."""
    attempts: int = 1
    fell_back: tuple[str, str] | None = None
    """To which action, and why."""
    picture: Path | None = None

    @property
    def value(self) -> Any:
        """What the step read; or, for one that reads nothing, whether it succeeded."""
        return self.outcome.value if isinstance(self.outcome, Reading) else self.status == "ok"

    @property
    def message(self) -> str:
        match self.outcome:
            case Reading(title=said) | Screenshot(caption=said) | str(said):
                pass
        if self.fell_back:
            action, why = self.fell_back
            said = f"{why.splitlines()[0].removesuffix(' Nearest:')} Fell back to {action}: {said}"
        return f"{said} · {self.picture}" if self.picture else said

    def text(self, number: int) -> str:
        attempts = f" after {self.attempts} attempts" if self.attempts > 1 else ""
        read = self.outcome.lines if isinstance(self.outcome, Reading) else []
        head = f"{number}. {self.action} {self.status}{attempts}: {self.message}"
        return "\n   ".join([*head.split("\n"), *read])


@dataclass(frozen=True)
class Report:
    steps: list[StepReport]
    planned: int
    variables: dict[str, Any]

    @property
    def failed_step(self) -> int | None:
        return len(self.steps) if self.steps[-1].status == "failed" else None

    @property
    def pictures(self) -> list[Path]:
        return [step.picture for step in self.steps if step.picture]

    def text(self, most_bytes: float = math.inf) -> str:
        """Where it must be shorter, the longest steps give way, and never the one that failed."""
        texts = [
            step.text(number).encode(errors="replace").decode() for number, step in enumerate(self.steps, 1)
        ]
        failure = [texts.pop()] if self.failed_step else []
        sizes = [len(text.encode()) for text in texts]
        room = most_bytes - sum(len(text.encode()) + 1 for text in failure) - 5 * len(texts) - 300
        share = max(sizes, default=0)
        while share and sum(min(size, share) for size in sizes) > room:
            share = share * 9 // 10
        cut = ["Steps that end in … are cut short. page_inspect reads a page whole."] * any(
            size > share for size in sizes
        )
        return "\n".join([self._verdict(), *(clipped(text, share) for text in texts), *failure, *cut])

    def as_data(self) -> dict[str, object]:
        steps = [
            {
                "action": step.action,
                "status": step.status,
                "attempts": step.attempts,
                "message": step.message,
                "value": step.value,
                "picture": step.picture and str(step.picture),
            }
            for step in self.steps
        ]
        return {
            "ok": not self.failed_step,
            "failed_step": self.failed_step,
            "steps": steps,
            "variables": self.variables,
        }

    def _verdict(self) -> str:
        if self.failed_step:
            return f"The flow failed at step {self.failed_step} of {self.planned}."
        skipped = sum(step.status == "skipped" for step in self.steps)
        return (
            f"The flow passed: {count_of(self.planned, 'step')}{f', {skipped} skipped' if skipped else ''}."
        )
