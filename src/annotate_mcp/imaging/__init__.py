"""Annotate, redact, compare and preview pictures, video and audio. No browser, no MCP.

Each name is loaded at its first use, so that a server can publish the models without loading Pillow.
"""

from annotate_mcp.errors import AnnotateError
from annotate_mcp.geometry import Box, Point
lazy from annotate_mcp.imaging.annotating import annotate
lazy from annotate_mcp.imaging.annotations import Annotation, Redaction
lazy from annotate_mcp.imaging.audio import AudioClip, clip_audio
lazy from annotate_mcp.imaging.colors import Color, color_from_text
lazy from annotate_mcp.imaging.comparing import Comparison, compare
lazy from annotate_mcp.imaging.coordinates import corners, denormalize, normalize
lazy from annotate_mcp.imaging.drawing import Canvas
lazy from annotate_mcp.imaging.encoding import Encoded, encode, encode_within
lazy from annotate_mcp.imaging.framing import Framing, Limits
lazy from annotate_mcp.imaging.loading import load
lazy from annotate_mcp.imaging.overlays import Grid, Keypoint, LabelledBox, Polygon, Segmentation
lazy from annotate_mcp.imaging.picture import Picture, fitted
lazy from annotate_mcp.imaging.png import encode_png
lazy from annotate_mcp.imaging.previewing import Preview, preview
lazy from annotate_mcp.imaging.sheets import contact_sheet
lazy from annotate_mcp.imaging.video import VideoPreview, preview_video

__all__ = [
    "AnnotateError",
    "Annotation",
    "AudioClip",
    "Box",
    "Canvas",
    "Color",
    "Comparison",
    "Encoded",
    "Framing",
    "Grid",
    "Keypoint",
    "LabelledBox",
    "Limits",
    "Picture",
    "Point",
    "Polygon",
    "Preview",
    "Redaction",
    "Segmentation",
    "VideoPreview",
    "annotate",
    "clip_audio",
    "color_from_text",
    "compare",
    "contact_sheet",
    "corners",
    "denormalize",
    "encode",
    "encode_png",
    "encode_within",
    "fitted",
    "load",
    "normalize",
    "preview",
    "preview_video",
]
