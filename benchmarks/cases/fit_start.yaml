# Where the fit of the presets starts: each figure worked out by hand from the cases named.
format: 1
extends: ascend950pr
start: {code_fetch: 130}    # softmax2048_*
gm:
  bandwidth: 1640           # copy_ub_64x1024
  latency: 145              # add_1core
  row_overhead: 14          # copy_ub_64x64
  row_interval: 5.4         # copy_l1_64x64
  clash_interval: 40        # copy_l1_same_order
  write_cost: 1.27          # horner12_double_*
l2: {contention: 0.9}       # copy_ub_4pass_quarters, add_64core_bypass*
paths: {gm_to_ub: {issue: 39}}  # copy_ub_1x64
