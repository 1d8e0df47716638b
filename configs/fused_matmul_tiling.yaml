# Which tiling suits the fused Ascend C matmul, and what does a second buffer gain? The widest does not fit twice.
#
#   hwmodel sweep configs/fused_matmul_tiling.yaml
program: ../examples/fused_matmul.asc
grid:
  TILE_M: [64, 128]
  TILE_N: [128, 256]
  BUFFERS: [1, 2]
