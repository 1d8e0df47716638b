program: ../../../examples/gelu.py:run
fixed: {n: 393216}
grid:
  tile: [256, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8192, 12288]
  buffers: [1, 2, 3, 4]
  cores: [4, 8, 12, 16, 24, 32, 48, 64]
