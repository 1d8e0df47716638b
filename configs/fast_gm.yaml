# What if GM were twice as fast? A kernel that gains little here is not limited by GM.
#
#   hwmodel run examples/gelu.py --chip configs/fast_gm.yaml
#   hwmodel chips configs/fast_gm.yaml
format: 1
extends: ascend950pr  # a preset, or a file relative to this one

# List only what differs. A bare number is in the unit that `hwmodel chips ascend950pr` shows.
gm:
  bandwidth: 3284  # GB/s
