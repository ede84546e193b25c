"""Reads a flow, and checks all of it before any of it runs."""

import difflib
import json
from collections import Counter
from typing import Any

from pydantic import ValidationError

from annotate_mcp.browser.flows.step import Step
from annotate_mcp.browser.flows.steps import STEPS
from annotate_mcp.errors import AnnotateError, first_problem

MOST_STEPS = 200
_MOST_FALLBACKS = 5
_MOST_PROBLEMS_NAMED = 10
_EXAMPLE = '[{"action": "navigate", "url": "localhost:3000"}]'


def parse(flow: bytes) -> list[Step]:
    try:
        given = json.loads(flow, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise AnnotateError(f"The flow is not JSON: {error}. Give a list such as {_EXAMPLE}") from None
    if not isinstance(given, list) or not given:
        raise AnnotateError(f"A flow is a list of steps, such as {_EXAMPLE}")
    if len(given) > MOST_STEPS:
        raise AnnotateError(f"The flow has {len(given)} steps, and {MOST_STEPS} is the most. Split it.")
    steps: list[Step] = []
    problems: list[str] = []
    stored: set[object] = set()
    for number, fields in enumerate(given, 1):
        try:
            steps.append(_step(fields, stored))
        except AnnotateError as error:
            problems.append(f"Step {number}: {error}")
    if problems:
        more = len(problems[_MOST_PROBLEMS_NAMED:])
        last = f"{f'{more} more are wrong. ' if more else ''}No step was run."
        raise AnnotateError("\n".join([*problems[:_MOST_PROBLEMS_NAMED], last]))
    return steps


def _step(fields: Any, stored: set[object], depth: int = 0) -> Step:
    """Adds to `stored` the name that it stores under, even if it is wrong in another way."""
    if not isinstance(fields, dict) or not isinstance(action := fields.get("action"), str):
        raise AnnotateError('it must be an object with an "action".')
    known = set(stored)
    stored.add(str(fields.get("store_as")))
    if action not in STEPS:
        nearest = difflib.get_close_matches(action, STEPS, 1, 0.7)
        advice = f"Did you mean {nearest[0]}?" if nearest else f"There are: {', '.join(STEPS)}."
        raise AnnotateError(f"there is no action {action[:60]!r}. {advice}")
    if (fallback := fields.get("fallback_action")) is not None:
        if depth == _MOST_FALLBACKS:
            raise AnnotateError(f"fallbacks go {_MOST_FALLBACKS} deep at most.")
        try:
            fields = fields | {"fallback_action": _step(fallback, stored, depth + 1)}
        except AnnotateError as error:
            raise AnnotateError(f"in its fallback_action, {error}") from None
    try:
        step = STEPS[action].model_validate(fields)
    except ValidationError as error:
        raise AnnotateError(f"{action}: {first_problem(error)}.") from None
    if step.if_var and not {step.if_var, step.if_var.partition(".")[0]} & known:
        raise AnnotateError(f"if_var is {step.if_var[:60]!r}, which no earlier step has as its store_as.")
    return step


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"an object has {key[:60]!r} twice")
    return dict(pairs)
