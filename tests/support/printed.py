"""What a PDF reader finds on a figure's page."""

import math
from itertools import combinations

import pypdfium2


def page_size(path):
    return pypdfium2.PdfDocument(path)[0].get_size()


def faults(path):
    """Where letters are printed over others, off the page, or smaller than six points."""
    page = pypdfium2.PdfDocument(path)[0]
    # Each letter is an object of its own, in the order of writing.
    letters = list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT]))
    boxes, turns = [e.get_bounds() for e in letters], [e.get_matrix() for e in letters]
    assert letters
    (width, height), found = page.get_size(), []
    for letter, (left, bottom, right, top), turn in zip(letters, boxes, turns, strict=True):
        if min(left, bottom, width - right, height - top) < 0:
            found.append(("off the page", left, bottom))
        if letter.get_font_size() * math.hypot(turn.a, turn.b) < 5.95:
            found.append(("too small", left, bottom))
    for (j, one), (k, other) in combinations(enumerate(boxes), 2):
        shared = min(min(one[s + 2], other[s + 2]) - max(one[s], other[s]) for s in (0, 1))
        # The boxes of neighbours meet where they are kerned, and more in a slanted label.
        if shared > (0.3 if k - j > 2 else math.inf if turns[j].a * turns[j].b else 1.5):
            found.append(("overprinted", *one[:2]))
    return found
