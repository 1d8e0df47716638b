import itertools

import numpy as np
import pytest
import tensor_layouts
from harness import in_section
from hypothesis import given, settings
from hypothesis import strategies as st

from hwmodel import asc
from hwmodel.base.layout import Format, index_of, leaves, matrix_layout

DOCUMENTED = [
    ((3, 4, 5), (20, 5, 1), (1, 2, 3), 33),
    (((2, 4), (3, 5)), ((3, 6), (1, 24)), (11, 12), 129),
    (((13, 0), (14, 0)), ((14, 182), (1, 154)), (20, 30), 590),
    (((13, 13), (14, 14)), ((15, 15), (16, 16)), (0, 12), 192),
    ((4, 2), (4, 1), (3, 1), 13),
    ((2, 4), (4, 1), (1, 0), 4),
    ((2, 4), (1, 2), (1, 0), 1),
    ((2, 4), (4, 1), 5, 6),
    # Element (1, 18) of a 32 x 48 fp16 matrix in NZ, ZN, ZZ, ND and DN.
    (((16, 2), (16, 3)), ((16, 256), (1, 512)), (1, 18), 530),
    (((16, 2), (16, 3)), ((1, 768), (16, 256)), (1, 18), 289),
    (((16, 2), (16, 3)), ((16, 768), (1, 256)), (1, 18), 274),
    ((32, 48), (48, 1), (1, 18), 66),
    ((32, 48), (1, 32), (1, 18), 577),
    # Scales: element (17, 3) of 32 x 4 in ZZ, and its mirror in NN.
    (((16, 2), (2, 2)), ((2, 64), (1, 32)), (17, 3), 99),
    (((2, 2), (16, 2)), ((1, 32), (2, 64)), (3, 17), 99),
]


@pytest.mark.parametrize(("shape", "stride", "coord", "index"), DOCUMENTED)
def test_documented_indices_through_both_forms(shape, stride, coord, index):
    shape, stride = asc.MakeShape(*shape), asc.MakeStride(*stride)
    coord = asc.MakeCoord(*coord) if isinstance(coord, tuple) else coord
    assert asc.Crd2Idx(coord, shape, stride) == asc.Crd2Idx(coord, asc.MakeLayout(shape, stride)) == index


@pytest.mark.parametrize(("format", "index"), [("NZ", 530), ("ZN", 289), ("ZZ", 274), ("ND", 66), ("DN", 577)])
def test_the_machines_own_formats(format, index):
    assert index_of((1, 18), matrix_layout(Format(format), 32, 48, 16)) == index


def test_layouts_work_in_a_kernel():
    seen = []
    in_section(
        "vector", lambda: seen.append(asc.Crd2Idx(asc.MakeCoord(1, 2), asc.MakeShape(3, 4), asc.MakeStride(4, 1)))
    )
    assert seen == [6]


def unzip(pairs, side):
    return tuple(unzip(each, side) for each in pairs) if isinstance(pairs, list) else pairs[side]


MODES = st.recursive(
    st.tuples(st.integers(1, 4), st.integers(0, 20)),
    lambda inner: st.lists(inner, min_size=1, max_size=3),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(MODES, min_size=1, max_size=2))
def test_indices_agree_with_tensor_layouts_and_invert_where_unique(modes):
    shape, stride = unzip(modes, 0), unzip(modes, 1)
    ours, theirs = asc.MakeLayout(shape, stride), tensor_layouts.Layout(shape, stride)
    size = len(list(itertools.product(*map(range, leaves(shape)))))
    indices = [theirs(flat) for flat in range(min(size, 200))] if size <= 200 else None
    for flat in range(0, size, 1 + size // 50):
        assert asc.Crd2Idx(flat, ours) == theirs(flat)
    for index in range(max(indices) + 2) if indices else ():
        if indices.count(index) == 1:
            assert theirs(asc.Idx2Crd(index, ours)) == index
        else:
            with pytest.raises(ValueError, match="repeats" if index in indices else "hole"):
                asc.Idx2Crd(index, ours)


def test_the_inverse_is_nested_like_the_shape():
    assert asc.Idx2Crd(530, asc.MakeLayout(((16, 2), (16, 3)), ((16, 256), (1, 512)))) == ((1, 0), (2, 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: asc.Idx2Crd(2, asc.MakeLayout((4, 2), (4, 1))), "hole"),
        (lambda: asc.Idx2Crd(15, asc.MakeLayout((13, 13), (15, 15))), "repeats"),
        (lambda: asc.Crd2Idx((1, 2), (3, 4, 5), (20, 5, 1)), "same rank"),
        (lambda: asc.Crd2Idx((1, 2), 3, 1), "nested more deeply"),
        (lambda: asc.Crd2Idx(3, (0, 2), (1, 1)), "empty mode"),
        (lambda: asc.Crd2Idx((1, 2), (3, 4)), "expected a layout"),
        (lambda: asc.MakeLayout((2, (3, 4)), (1, 2)), "nested alike"),
        (lambda: asc.MakeCoord(*range(65)), "the most is 64"),
        (lambda: asc.MakeShape(1.5), "non-negative integers"),
    ],
)
def test_what_has_no_answer_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_numpy_array_serves_as_a_tuple():
    assert asc.Crd2Idx(np.array([1, 2, 3]), np.array([3, 4, 5]), (20, 5, np.array(1))) == 33
