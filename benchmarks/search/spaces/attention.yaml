program: ../../../examples/attention.py:run
fixed: {queries: 1536, keys: 384}
grid:
  ROWS: [32, 64, 96, 128]
  L0_BUFFERS: [1, 2]
  buffers: [1, 2, 3, 4]
  cores: [4, 6, 8, 10, 12, 14, 16, 20, 24, 32]
