"""The tools for video and audio."""

import base64
from typing import Annotated

from mcp.server.mcpserver.tools import Tool
from mcp.types import AudioContent, CallToolResult
from pydantic import Field, FiniteFloat

from annotate_mcp import imaging
from annotate_mcp.clients import RESULT_PICTURE_BYTES, RESULT_PICTURES
from annotate_mcp.errors import AnnotateError
from annotate_mcp.imaging.fields import plainly
from annotate_mcp.imaging.overlays import Count
from annotate_mcp.session import Session
from annotate_mcp.settings import Settings
from annotate_mcp.tools import results
from annotate_mcp.tools.pictures import Crop, OptionalGrid, framing_facts, limits_of
from annotate_mcp.tools.plain import Output, tool


def media_tools(session: Session, settings: Settings) -> list[Tool]:
    studio = session.studio

    async def video_preview(
        source: str,
        fps: FiniteFloat = 1,
        start: FiniteFloat = 0,
        end: FiniteFloat | None = None,
        max_frames: Annotated[int, Field(ge=1, le=96)] = 32,
        crop: Crop = None,
        max_width: Count | None = None,
        max_height: Count | None = None,
        grid: Annotated[OptionalGrid, plainly("object", description="As in image_preview")] = None,
    ) -> CallToolResult:
        """See a video as small frames with their times, in seconds; more than six come on contact sheets."""
        file = await studio.file(source)

        def work() -> CallToolResult:
            limits = limits_of(settings, max_width, max_height)
            made = imaging.preview_video(
                file,
                fps=fps,
                start=start,
                end=end,
                max_frames=max_frames,
                crop=crop,
                limits=limits,
                grid=grid,
            )
            pictures = made.pictures(RESULT_PICTURES)
            shown = [
                imaging.encode_within(each, RESULT_PICTURE_BYTES // len(pictures), "jpeg")
                for each in pictures
            ]
            facts = {"times": made.times, "duration": made.duration, "thinned": made.is_thinned or None}
            shrunk = shown[0].size != pictures[0].size
            facts |= framing_facts(made.framing, made.grid_step) | {
                "shown_size": shown[0].size if shrunk else None
            }
            return results.with_facts([*map(results.attachment, shown)], facts)

        return await studio.run(work)

    async def audio_clip(
        source: str,
        start: FiniteFloat = 0,
        end: FiniteFloat | None = None,
        sample_rate: int | None = None,
        output: Output = None,
        overwrite: bool = False,
    ) -> CallToolResult:
        """Cut the sound of an audio or video file from `start` to `end` seconds, as WAV. A clip over 650 KB
        needs an `output`."""
        path = session.files.to_write(output, overwrite=overwrite) if output else None
        if path and path.suffix.lower() != ".wav":
            raise AnnotateError(f"The clip is a WAV file. End {path.name} in .wav.")
        file = await studio.file(source)
        clip = await studio.run(
            lambda: imaging.clip_audio(file, start=start, end=end, sample_rate=sample_rate)
        )
        fits = len(clip.wav) <= RESULT_PICTURE_BYTES
        if path:
            await studio.save(path, clip.wav)
        elif not fits:
            raise AnnotateError(
                f"The clip is {len(clip.wav) / 1e6:.1f} MB, and an answer holds "
                f"{clip.duration * RESULT_PICTURE_BYTES / len(clip.wav):.1f} s of it. "
                "Give an output, an earlier end, or a lower sample_rate such as 16000."
            )
        sound = (
            [AudioContent(data=base64.b64encode(clip.wav).decode(), mime_type="audio/wav")] if fits else []
        )
        facts = {
            "start": clip.start,
            "end": round(clip.start + clip.duration, 3),
            "duration": round(clip.duration, 3),
            "sample_rate": clip.sample_rate,
            "channels": clip.channels,
            "source_duration": clip.source_duration,
            "output": path and str(path),
        }
        return results.with_facts(sound, facts)

    return [tool(video_preview, read_only=True), tool(audio_clip)]
