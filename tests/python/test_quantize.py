import numpy as np
import pytest

from needle.quantize import pack, unpack


def random_matrix(rows, cols):
    return np.random.default_rng(rows * cols).normal(0, 0.05, (rows, cols)).astype(np.float32)


def round_trip(weight):
    return unpack(*pack(weight), *weight.shape)


@pytest.mark.parametrize("shape", [(1, 64), (16, 128), (37, 192)])
def test_values_follow_the_definition(shape):
    weight = random_matrix(*shape)
    for group, result in zip(weight.reshape(-1, 64), round_trip(weight).reshape(-1, 64), strict=True):
        scale = np.float32(np.float16(max(group, key=abs) / -8))
        assert np.array_equal(result, np.clip(np.rint(group / scale), -8, 7) * scale)


def test_the_first_of_two_largest_values_sets_the_scale():
    weight = np.zeros((1, 64), np.float32)
    weight[0, :4] = [8, -8, 2.5, 3.5]
    assert round_trip(weight)[0, :4].tolist() == [8, -7, 2, 4]


def test_packing_an_unpacked_matrix_gives_the_same_bytes():
    weight = random_matrix(37, 192)
    weight[3] = 0
    weight[4] *= 1e-9
    for first, second in zip(pack(weight), pack(round_trip(weight)), strict=True):
        assert first.tobytes() == second.tobytes()


def test_the_layout_is_the_one_the_core_reads():
    weight = np.zeros((20, 128), np.float32)
    weight[18, 64 + 9], weight[18, 64 + 13] = -4, 1.5
    quants, scales = pack(weight)
    assert (quants.dtype, quants.shape, scales.dtype, scales.shape) == (np.uint8, (2048,), np.float16, (64,))
    block, step, row, column = 3, 1, 2, 1
    assert {i: q for i, q in enumerate(quants) if q} == {block * 512 + step * 64 + row * 4 + column: 0x38}
    assert {i: s for i, s in enumerate(scales) if s} == {block * 16 + row: 0.5}


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e6])
def test_a_weight_without_a_scale_is_refused(value):
    weight = random_matrix(2, 64)
    weight[1, 5] = value
    with pytest.raises(ValueError, match="not finite"):
        pack(weight)


def test_wrong_shapes_are_refused():
    with pytest.raises(ValueError, match="multiple of 64"):
        pack(random_matrix(2, 65))
    with pytest.raises(ValueError, match="expected a matrix"):
        pack(np.zeros(64, np.float32))
    with pytest.raises(ValueError, match="not a 17 x 64 matrix"):
        unpack(*pack(random_matrix(16, 64)), 17, 64)
