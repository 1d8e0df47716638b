# Which tiling makes a 1024 x 1024 x 1024 fp16 matmul fastest? The largest tiles overflow L0A or L0B.
#
#   hwmodel sweep configs/matmul_tiling.yaml
program: ../examples/matmul.py:run
fixed: {m: 1024, n: 1024, k: 1024}
grid:
  tile_m: [64, 128, 256]
  tile_n: [64, 128, 256]
  tile_k: [64, 128]
  buffers: [1, 2]
