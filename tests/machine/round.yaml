# Round figures, so that the tests' cycle counts can be worked out by hand whatever the presets say.
extends: ascend950pr
clock: 1000
launch_overhead: 1000
launch_per_core: 0
start: {dispatch: 0, block: 0, code_fetch: 0, translation: 0}
scalar: {issue: 4, sync_issue: 1, loop_pass: 0, access: 10, miss: 0}
pipes: {queue_depth: 32, sync_latency: 10, cross_core_latency: 100}
gm: {bandwidth: 1024, latency: 0, row_overhead: 0, row_interval: 0, clash_interval: 0, write_cost: 1, write_buffer: 0}
l2: {size: 128MiB, sector: 128, bandwidth: 4096, contention: 0, favour: 0, write_cost: 1}
l1: {nd_to_nz_rate: 64, bank: 256KiB, conflict: 2}
paths:
  gm_to_ub: {rate: 128, latency: 500, issue: 40}
  gm_to_l1: {rate: 128, latency: 500, issue: 40}
  ub_to_gm: {rate: 128, latency: 100, issue: 40}
  l0c_to_gm: {rate: 128, latency: 100, issue: 40}
  l1_to_bias_table: {rate: 32, latency: 20, issue: 1}
cube: {latency: 100}
