program: ../../../examples/matmul.py:run
fixed: {m: 768, n: 768, k: 768}
grid:
  tile_m: [48, 64, 96, 128, 192, 256]
  tile_n: [48, 64, 96, 128, 192, 256]
  tile_k: [32, 48, 64, 96, 128, 192]
  buffers: [1, 2, 3]
