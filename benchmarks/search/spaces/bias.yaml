program: bias.py:run
fixed: {rows: 384, columns: 1536}
grid:
  tile_rows: [2, 4, 8, 16, 32]
  tile_columns: [96, 192, 384, 768, 1536]
  buffers: [1, 2, 4]
  cores: [8, 12, 16, 24, 32, 64]
