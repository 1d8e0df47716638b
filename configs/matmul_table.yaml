# A tiling table for three shapes of a matmul, from at most 24 points each.
#
#   hwmodel sweep configs/matmul_table.yaml
program: ../examples/matmul.py:run
cases:
  decode: {m: 64, n: 2048, k: 512}
  square: {m: 384, n: 384, k: 384}
  shallow: {m: 1024, n: 1024, k: 128}
grid:
  tile_m: [32, 64, 96, 128, 192, 256]
  tile_n: [64, 96, 128, 192, 256]
  tile_k: [32, 64, 128, 256]
  buffers: [1, 2, 3]
constraints:
  - m % tile_m == 0 and n % tile_n == 0 and k % tile_k == 0
  - buffers * tile_k * max(tile_m, tile_n) * 2 <= chip.buffers.l0a.size
search: {budget: 24}
