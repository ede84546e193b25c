"""Pictures, videos and sounds made for the occasion."""

import av
import numpy as np
from PIL import Image


def photograph(size, seed=1):
    """Detail at every scale and a sensor's grain, which is what makes a photograph slow and large."""
    dice = np.random.default_rng(seed)
    image = Image.fromarray(dice.integers(0, 256, (4, 6, 3), np.uint8))
    for share, strength in ((1 / 64, 22), (1 / 16, 14), (1 / 4, 8), (1, 4)):
        image = image.resize([max(6, round(side * share)) for side in size], Image.Resampling.BICUBIC)
        grain = dice.integers(-strength, strength + 1, (image.height, image.width, 1), np.int16)
        image = Image.fromarray((np.asarray(image) + grain).clip(0, 255).astype(np.uint8))
    return image


def write_video(path, frames, rate=10, codec="libx264", stamps=None, prepare=None, options=None, **opening):
    """`stamps` are in units of 1/`rate`."""
    with av.open(path, "w", **opening) as container:
        stream = container.add_stream(codec, rate, options=options)
        for index, image in enumerate(frames):
            if index == 0:
                stream.cctx.width, stream.cctx.height = image.size
                stream.cctx.pix_fmt = "yuv420p"
                if prepare:
                    prepare(stream)
            frame = av.VideoFrame.from_image(image)
            frame.pts = stamps[index] if stamps else index
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_sound(path, samples, rate, codec):
    """`samples` are 16-bit, with a column for each channel."""
    layout = ["mono", "stereo"][samples.shape[1] - 1]
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", layout)
        frame.rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode()])
    return path
