"""Cropping, drawing on and encoding pictures. No browser, no MCP."""

from annotate_mcp.imaging.comparing import difference, side_by_side
from annotate_mcp.imaging.drawing import Canvas
from annotate_mcp.imaging.encoding import Encoded, encode_png, encode_within
from annotate_mcp.imaging.loading import load
from annotate_mcp.imaging.picture import Picture, fitted

__all__ = [
    "Canvas",
    "Encoded",
    "Picture",
    "difference",
    "encode_png",
    "encode_within",
    "fitted",
    "load",
    "side_by_side",
]
