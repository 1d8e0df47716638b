# What do larger tiles and more buffers gain for GELU? The largest do not fit in UB.
#
#   hwmodel sweep configs/gelu_buffers.yaml
program: ../examples/gelu.py:run
fixed: {n: 1179648, cores: 8}
grid:
  tile: [1024, 4096, 12288]
  buffers: [1, 2, 3]
strategies:
  naive: {tile: 256, buffers: 1}
  large tiles: {tile: 8192, buffers: 1}
  double buffered: {tile: 8192, buffers: 2}
