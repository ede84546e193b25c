"""What the descriptions of drawings have in common. A tool publishes these, so they load no Pillow."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from annotate_mcp.errors import AnnotateError, first_problem
from annotate_mcp.geometry import Value
from annotate_mcp.imaging.colors import parse_color

Format = Literal["png", "jpeg", "webp", "smart"]

NUMBER = {"type": "number"}


def _checked_color(text: str) -> str:
    try:
        parse_color(text)
    except AnnotateError as error:
        raise ValueError(str(error).rstrip(".")) from None
    return text


def plainly(kind: str, **schema: object) -> WithJsonSchema:
    """Leaves limits out of a schema: they cost a model tokens, and an error states them."""
    return WithJsonSchema({"type": kind, **schema})


CssColor = Annotated[str, AfterValidator(_checked_color)]
Words = Annotated[str, Field(max_length=1000, coerce_numbers_to_str=True), plainly("string")]


class Description(Value):
    """A misspelt field is refused, and a null one is left out."""

    model_config = ConfigDict(validate_by_name=True)

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        names = {field.alias or name: name for name, field in cls.model_fields.items()}
        cls.refuse(given)
        if unknown := [key for key in given if key not in names and key not in names.values()]:
            raise ValueError(f"there is no field {unknown[0]}; there are {', '.join(names)}")
        return {key: value for key, value in given.items() if value is not None}

    @classmethod
    def refuse(cls, given: dict[str, Any]) -> None:
        """Raise ValueError for what deserves a better answer than a list of fields."""


def checked(kind: Any, given: object, name: str) -> Any:
    """Checks what a caller of the library gave, with the errors that a tool gives."""
    try:
        return _adapter(kind).validate_python(given)
    except ValidationError as error:
        raise AnnotateError(f"{first_problem(error, within=name)}.") from error


def validated[Model: Description](
    model: type[Model], items: Iterable[object], name: str, most: int
) -> list[Model]:
    if len(given := list(items)) > most:
        raise AnnotateError(f"There are more than {most:,} {name}. Draw them in several calls.")
    return [checked(model, item, f"{name}.{index}") for index, item in enumerate(given)]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
