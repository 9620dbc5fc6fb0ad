"""Write a GIF of `ln.explore()` to the named file: first the passes grow, then the step size."""

import sys
import textwrap
from io import BytesIO

import numpy as np
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

import logit_nb as ln

FONT = ImageFont.truetype(findfont("DejaVu Sans"), 14)
HEADER = 84
lab = ln.explore()


def frame(alpha, n_iter):
    "The lab's picture at these values, under its two sliders and its caption."
    with lab.together():
        lab.alpha.value, lab.n_iter.value = alpha, n_iter
    if lab.error:
        raise lab.error
    picture = Image.open(BytesIO(lab.image.value))
    page = Image.new("RGB", (picture.width, HEADER + picture.height), "white")
    page.paste(picture, (0, HEADER))
    pen = ImageDraw.Draw(page)
    for left, slider, place in [(110, lab.alpha, np.log10(alpha)), (520, lab.n_iter, n_iter)]:
        x = np.interp(place, [slider.min, slider.max], [left, left + 220])
        pen.text((left - 14, 20), slider.description, "black", FONT, "rm")
        pen.line([left, 20, left + 220, 20], "lightgrey", 4)
        pen.ellipse([x - 8, 12, x + 8, 28], "white", "black", 2)
        pen.text((left + 234, 20), f"{slider.value:g}", "black", FONT, "lm")
    pen.text((12, 42), textwrap.fill(lab.caption.partition("\n")[0], 105), "black", FONT)
    return page


frames = [frame(0.001, n) for n in (1, 3, 10, 30, 60, 120, 250, 500, 1000, 1500, 2000)]
frames += [frame(alpha, 2000) for alpha in (0.0015, 0.002, 0.003, 0.005, 0.01, 0.02, 0.05)]
# With one palette for all, a frame stores only the pixels that changed.
palette = Image.fromarray(np.vstack(frames)).quantize(64, Image.Quantize.FASTOCTREE)
first, *rest = (page.quantize(palette=palette, dither=Image.Dither.NONE) for page in frames)
pauses = [350] * 10 + [1200] + [700] * 6 + [2000]
first.save(sys.argv[1], save_all=True, append_images=rest, duration=pauses, loop=0)
