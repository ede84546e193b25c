"""Failures that a person or an agent can act on."""

from pydantic import ValidationError


class AnnotateError(Exception):
    """Its message names the cause and the next step, and is shown as it stands."""


def first_problem(error: ValidationError, within: str = "") -> str:
    """Say in a few words where some input is wrong, without repeating the input."""
    problem = error.errors()[0]
    place = ".".join(map(str, [within, *problem["loc"]] if within else problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
