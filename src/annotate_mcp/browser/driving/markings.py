"""Annotations and redactions that a locator can place. A tool publishes these, so they load no browser."""

from typing import Self, override

from pydantic import model_validator

from annotate_mcp.imaging.annotations import Annotation, PixelBox, Redaction

MOST_MARKINGS = 100


class PageAnnotation(Annotation):
    locator: str = ""
    at_locator: str = ""
    """Where its words go, or where an arrow starts."""
    target_locator: str = ""

    @property
    @override
    def has_place(self) -> bool:
        """One without gets the screenshot's target, so this is checked once it is placed."""
        return True

    @property
    def subject(self) -> str:
        """Words with nothing to point at go beside their own element."""
        return self.locator or self.target_locator or ("" if self.target or self.to else self.at_locator)

    @property
    def is_placeless(self) -> bool:
        return not (self.subject or self.at_locator or super().has_place)


class PageRedaction(Redaction):
    locator: str = ""
    bbox: PixelBox | None = None  # type: ignore[assignment]

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if bool(self.locator.strip()) == bool(self.bbox):
            raise ValueError("a redaction needs a locator or a bbox")
        return self
