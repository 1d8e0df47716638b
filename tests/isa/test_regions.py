"""A region's quick strided view, its byte spans and its slow path all agree with the layout, element by element."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hwmodel.base.dtypes import UINT16
from hwmodel.base.layout import Format, index_of, matrix_layout
from hwmodel.isa.memory import Buffer, Region, Space
from hwmodel.isa.patterns import pattern

WINDOWS = st.tuples(st.integers(0, 20), st.integers(0, 20))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(Format), WINDOWS, WINDOWS, st.integers(100, 2400))
def test_a_window_touches_exactly_the_layouts_elements(format, origin, shape, elements):
    layout = matrix_layout(format, 40, 40, 16)
    places = [[index_of((origin[0] + r, origin[1] + c), layout) for c in range(shape[1])] for r in range(shape[0])]
    places = np.array(places, int).reshape(shape)
    memory, inside = np.arange(elements, dtype=np.uint16), places < elements
    region = Region(Buffer(Space.GM, memory.view(np.uint8), "x"), 0, UINT16, pattern(layout, origin, shape, 16))

    np.testing.assert_array_equal(region.read(), np.where(inside, places, 0xFFFF))
    spanned = [byte for start, stop in region.spans for byte in range(start, stop)]
    assert spanned == sorted([*(2 * places.ravel()), *(2 * places.ravel() + 1)])

    expected = memory.copy()
    expected[places[inside]] += 5000
    region.write((places + 5000).astype(np.uint16))
    np.testing.assert_array_equal(memory, expected)


FRACTALS = st.tuples(*[st.sampled_from([16, 32])] * 2)
PLACES = st.tuples(st.sampled_from(Format), st.tuples(*[st.sampled_from([0, 0, 16, 3])] * 2))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(PLACES, PLACES, FRACTALS)
def test_a_copy_moves_each_element_between_its_places_in_the_two_layouts(target, source, shape):
    regions, places = [], []
    for format, (top, left) in (target, source):
        layout, memory = matrix_layout(format, 48, 48, 16), np.arange(48 * 48, dtype=np.uint16) + 5000 * len(places)
        regions.append(
            Region(Buffer(Space.L1, memory.view(np.uint8), ""), 0, UINT16, pattern(layout, (top, left), shape, 16))
        )
        places.append([index_of((top + row, left + col), layout) for row, col in np.ndindex(shape)])
    expected = np.arange(48 * 48)
    expected[places[0]] = np.add(places[1], 5000)
    regions[0].copy_from(regions[1])
    np.testing.assert_array_equal(regions[0].buffer.data.view(np.uint16), expected)
