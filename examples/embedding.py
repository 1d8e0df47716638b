"""An embedding lookup with vf.gather: out[feature, token] = table[ids[token], feature].

The table stays in UB, and one gather fetches a feature of 64 tokens. With rows of 32 floats all its lanes fall on one
bank; `padding` lengthens the rows to spread them.
"""

import numpy as np

from hwmodel import pl, vf

LANES = 64


@pl.vector_function
def look_up(table, pitch, ids, result, features, tokens):
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_FP32)
    for token in pl.range(0, tokens, LANES):
        rows = vf.load_align(ids, token)
        starts = vf.muls(rows, pl.astype(pitch, pl.DT_UINT32), every)
        for feature in pl.range(features):
            places = vf.adds(starts, feature, every)
            values = vf.gather(table, places, every)
            vf.store_align(result + (feature * tokens + token), values, every)


def build(vocabulary, features, tile, buffers, padding):
    @pl.jit
    def embedding(
        weights: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
        ids: pl.Tensor[[1, pl.DYNAMIC], pl.DT_UINT32],
        out: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], pl.DT_FP32],
    ):
        with pl.section_vector():
            table_type = pl.TileType(
                shape=[vocabulary, features + padding], dtype=pl.DT_FP32, valid_shape=[vocabulary, features]
            )
            ids_type = pl.TileType(shape=[1, tile], dtype=pl.DT_UINT32)
            result_type = pl.TileType(shape=[features, tile], dtype=pl.DT_FP32)
            ids_address = vocabulary * (features + padding) * 4
            results_address = ids_address + buffers * tile * 4
            table = pl.make_tile_group(type=table_type, addrs=0, mutex_ids=[0]).current()
            id_tiles = pl.make_tile_group(type=ids_type, addrs=ids_address, mutex_ids=list(range(8, 8 + buffers)))
            results = pl.make_tile_group(
                type=result_type, addrs=results_address, mutex_ids=list(range(16, 16 + buffers))
            )

            pl.load(table, weights, [0, 0])
            for start in pl.range(pl.get_block_idx() * tile, ids.shape[1], pl.get_block_num() * tile):
                id_tile, result = id_tiles.next(), results.next()
                pl.load(id_tile, ids, [0, start])
                look_up(table, features + padding, id_tile, result, features, tile)
                pl.store(out, result, [0, start])

    return embedding


def run(tokens=32768, vocabulary=256, features=32, tile=128, buffers=2, padding=8, cores=64):
    assert tokens % tile == 0 and tile % LANES == 0, "a tile must divide the tokens and hold whole registers"
    rng = np.random.default_rng(0)
    weights = rng.standard_normal((vocabulary, features), np.float32)
    ids = rng.integers(0, vocabulary, (1, tokens), np.uint32)
    out = np.zeros((features, tokens), np.float32)
    launch = build(vocabulary, features, tile, buffers, padding)[None, cores](weights, ids, out)
    np.testing.assert_array_equal(out, weights[ids[0]].T)
    return launch


if __name__ == "__main__":
    run()
    print("The lookup matches NumPy.")
