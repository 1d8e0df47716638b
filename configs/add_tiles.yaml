# Which tile suits the Ascend C add, and what does a second buffer gain? The largest does not fit UB twice.
#
#   hwmodel sweep configs/add_tiles.yaml
program: ../examples/add.asc
grid:
  TILE: [1024, 4096, 16384]
  BUFFERS: [1, 2]
