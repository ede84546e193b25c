"""What the tools that return a picture share."""

from collections.abc import Mapping
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import BeforeValidator, Field
lazy from PIL import Image

from annotate_mcp.imaging.overlays import Edges, Grid
from annotate_mcp.settings import Settings
from annotate_mcp.studio import Destination, Studio
from annotate_mcp.tools import results
lazy from annotate_mcp.imaging import Framing, Limits


def _grid(given: Any) -> Any:
    if isinstance(given, bool):
        return {} if given else None
    return {"columns": given, "rows": given} if isinstance(given, int) else given


ListOrOne = BeforeValidator(lambda given: [given] if isinstance(given, dict) else given)
Crop = Annotated[Edges | None, Field(description="[x_min, y_min, x_max, y_max]")]
OptionalGrid = Annotated[Grid | None, BeforeValidator(_grid)]


async def picture_result(
    studio: Studio, image: Image.Image, destination: Destination, facts: Mapping[str, object]
) -> CallToolResult:
    """The picture, and a line of JSON that says how the answer's copy differs from it, if it does."""
    shown = await studio.deliver(image, destination)
    about = {
        "size": image.size,
        "shown_size": shown.size if shown.size != image.size else None,
        "output": destination.path and str(destination.path),
    }
    return results.with_facts([results.attachment(shown)], {**facts, **about})


def limits_of(
    settings: Settings,
    width: int | None,
    height: int | None,
    pixels: int | None = None,
    *,
    upscale: bool = False,
) -> Limits:
    """The usual width and height hold only if no limit is given."""
    usual = Limits() if width or height or pixels else Limits(settings.max_width, settings.max_height)
    return Limits(
        width or usual.width, height or usual.height, min(pixels or usual.pixels, usual.pixels), upscale
    )


def framing_facts(framing: Framing, grid_step: tuple[float, float] | None) -> dict[str, object]:
    return {
        "original_size": framing.original_size,
        "size": framing.size,
        "scale": round(framing.scale, 6),
        "crop": [round(edge, 6) for edge in framing.crop],
        "grid_step": grid_step and [round(step, 6) for step in grid_step],
    }
