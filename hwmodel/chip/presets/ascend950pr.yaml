# Ascend 950PR with 32 cube and 64 vector cores (part 950PR_9589). Every other chip starts from these figures.
#
# Documents, in mirror-cann/asc-devkit at 82b89a15f, under docs/zh:
#   architecture   guide/编程指南/高级编程/硬件实现/架构规格/NPU架构版本3510.md
#   cube rates     api/附录/Cube指令理论性能汇总.md
#   API pages      api/SIMD-API/基础API, by the name of the function
#   SIMT           api/SIMT-API/SIMD与SIMT混合编程简介
# and in hicann/pypto at 883e7df:
#   *.ini          framework/src/platform/parser/simulation_platform/platform_config
# Measurements, in the README files under examples/01_simd_cpp_api of the same asc-devkit:
#   copy_*         05_best_practices/04_memory_access/data_copy
#   div_int64_*    03_basic_api/02_reg_vector_compute/trait
#   matmul8192     05_best_practices/01_matrix_compute/matmul_basic_api_high_performance
#   matmul_lib_*   05_best_practices/01_matrix_compute/matmul_high_performance
# benchmarks/cases/silicon.yaml locates the others.
format: 1
extends: _vector-3510

clock: {value: 1650, unit: MHz, basis: "documented: pypto 950PR_958x.ini"}
ai_cores: {value: 32, unit: cores, basis: "documented: pypto 950PR_958x.ini"}
launch_overhead:
  value: 1386
  unit: cycles
  basis: "fitted: task duration less core time, 0.84 us in the median of 36 published multi-core runs"
launch_per_core: {value: 0, unit: cycles, basis: "fitted: empty_*, which show no such cost"}

start:
  dispatch: {value: 23, unit: cycles, basis: "fitted: empty_1024"}
  block: {value: 442, unit: cycles, basis: "fitted: the scalar time of div_int64_single_reg"}
  code_fetch: {value: 130, unit: cycles, basis: &fit "fitted: the silicon cases of docs/validation/accuracy.md"}
  translation: {value: 57, unit: cycles, basis: "fitted: the MTE2 times of softmax2048_*"}

buffers:
  unit: B
  basis: "documented: asc-devkit, architecture 3510"
  ub: {size: 256KiB, alignment: 32, reserved: 8KiB}
  l1: {size: 512KiB, alignment: 32, reserved: 0}
  l0a: {size: 64KiB, alignment: 512, reserved: 0}
  l0b: {size: 64KiB, alignment: 512, reserved: 0}
  l0c: {size: 256KiB, alignment: 64, reserved: 0}
  bias_table: {size: 4KiB, alignment: 64, reserved: 0}
  l0a_mx: {size: 4KiB, alignment: 32, reserved: 0}
  l0b_mx: {size: 4KiB, alignment: 32, reserved: 0}
  fixpipe: {size: 4KiB, alignment: 64, reserved: 0}
  ssbuf: {size: 3KiB, alignment: 32, reserved: 0}

scalar:
  unit: cycles
  basis: assumed
  issue: 4
  sync_issue: 1
  loop_pass: 2
  access: {value: 5, basis: "fitted: add_scalar_1core"}
  cache_line: {value: 64, unit: B, basis: "documented: asc-devkit, DataCacheCleanAndInvalid"}
  cache: {value: 32KiB, unit: B, basis: "documented: asc-devkit, architecture 3510"}
  miss: {value: 277, basis: "assumed: start.block is one miss on the arguments, and includes gm.latency"}
  uncached_access: {value: 277, basis: "assumed: as a miss"}

pipes:
  queue_depth: {value: 32, unit: instructions, basis: "assumed: as on architecture 2201"}
  sync_latency: {value: 10, unit: cycles, basis: assumed}
  cross_core_latency: {value: 100, unit: cycles, basis: assumed}
  ub_copy_rate: {value: 256, unit: B/cycle, basis: "assumed: a register a cycle"}
  ub_copy_setup: {value: 27, unit: cycles, basis: "assumed: as the latency of l1_to_l0a"}

sync:
  flag_ids: {value: 8, unit: ids, basis: "documented: asc-devkit, SetFlag"}
  reserved_flag_ids: {value: 2, unit: ids, basis: "documented: asc-devkit, SetFlag, which advises ids 0 to 5"}
  mutex_ids: {value: 32, unit: ids, basis: "documented: pypto, mutex_lock"}
  cross_core_ids: {value: 16, unit: ids, basis: &cross_core "documented: asc-devkit, CrossCoreSetFlag"}
  counter_limit: {value: 15, unit: sets, basis: *cross_core}
  barrier_ids:  # the cross-core ids that a barrier of all cores takes
    unit: as an id
    basis: "documented: asc-devkit, SyncAll in impl/basic_api/dav_3510"
    cubes: 11
    to_cube: 12
    to_vectors: 13
    vectors: 14

simt:
  launch: {value: 297, unit: cycles, basis: "fitted: empty_* with two calls"}
  warp_access: {value: 4, unit: cycles, basis: assumed}
  cache: {value: 32KiB, unit: B, basis: "documented: asc-devkit, SIMT"}

gm:
  bandwidth: {value: 1642, unit: GB/s, basis: *fit}
  latency: {value: 173, unit: cycles, basis: *fit}
  row_overhead: {value: 11.41, unit: B, basis: *fit}
  row_interval: {value: 4.703, unit: cycles, basis: *fit}
  clash_interval: {value: 41.03, unit: cycles, basis: *fit}
  write_cost: {value: 1.226, unit: reads, basis: *fit}
  write_buffer: {value: 2MiB, unit: B, basis: "fitted: the MTE3 times of horner12_*"}
  alignment: {value: 512, unit: B, basis: "assumed: of the start of each allocation"}

l2:
  size: {value: 128MiB, unit: B, basis: "documented: pypto 950PR_958x.ini"}
  sector: {value: 128, unit: B, basis: "documented: asc-devkit, the smaller of its two L2 line sizes"}
  bandwidth: {value: 5400, unit: GB/s, basis: "fitted: copy_ub_4pass_quarters"}
  contention: {value: 0.9321, unit: cycles a cycle, basis: *fit}
  write_cost: {value: 1.35, unit: hits, basis: "fitted: the Fixpipe time of matmul_lib_two_rounds, on 32 cores at once"}
  favour: {value: 0.1, unit: of the bandwidth, basis: "fitted: horner12_single_*"}

l1:
  nd_to_nz_rate:
    value: 95
    unit: B/cycle
    basis: "fitted: halfway between copy_l1_4pass_quarters (84) and the MTE2 time of matmul8192 (106)"
  bank: {value: 256KiB, unit: B, basis: "documented: asc-devkit, L1 bank conflicts"}
  conflict: {value: 1.5, unit: reads, basis: "fitted: the MTE1 time of matmul8192"}
  transposing_rate: {value: 128, unit: B/cycle, basis: &cube_rates "documented: asc-devkit, cube rates"}
  slowest_window_rate: {value: 32, unit: B/cycle, basis: *cube_rates}
  widest_window_stride: {value: 8, unit: pixels, basis: *cube_rates}
  window_line: {value: 1, unit: cycles, basis: *cube_rates}

# A copy holds its pipe for at least max(issue, bytes / rate) cycles, and ends `latency` later.
paths:
  gm_to_ub:
    rate: {value: 128, unit: B/cycle, basis: "fitted: div_int64_single_reg"}
    latency: {value: 505, unit: cycles, basis: "fitted: div_int64_single_reg"}
    issue: {value: 39, unit: cycles, basis: *fit}
  gm_to_l1:
    rate: {value: 112, unit: B/cycle, basis: "fitted: the MTE2 time of grouped_int8_1aiv against that of matmul8192"}
    latency: {value: 560, unit: cycles, basis: &two_matmuls "fitted: matmul_lib_1core, matmul_lib_1core_base64"}
    issue: &gm_issue {value: 39, unit: cycles, basis: "assumed: as gm_to_ub"}
  ub_to_gm:
    rate: {value: 128, unit: B/cycle, basis: "fitted: div_int64_single_reg"}
    latency: {value: 124, unit: cycles, basis: "fitted: div_int64_single_reg"}
    issue: *gm_issue
  l0c_to_gm:
    rate: {value: 86, unit: B/cycle, basis: "fitted: the Fixpipe time of matmul_lib_two_rounds"}
    latency: {value: 124, unit: cycles, basis: "assumed: as ub_to_gm"}
    issue: *gm_issue
  l1_to_l0a: &l1_to_l0
    rate: {value: 256, unit: B/cycle, basis: *cube_rates}
    latency: {value: 27, unit: cycles, basis: *two_matmuls}
    issue: {value: 1, unit: cycles, basis: assumed}
  l1_to_l0b: *l1_to_l0
  l1_to_bias_table: &on_chip
    rate: {value: 32, unit: B/cycle, basis: *cube_rates}
    latency: {value: 27, unit: cycles, basis: "assumed: as l1_to_l0a"}
    issue: {value: 1, unit: cycles, basis: assumed}
  l1_to_l0a_mx: *on_chip
  l1_to_l0b_mx: *on_chip
  l1_to_fixpipe: *on_chip
  l1_to_l1:  # filling a Mat tile with a constant
    <<: *on_chip
    rate: {value: 256, unit: B/cycle, basis: "assumed: as l1_to_l0a"}
  l1_to_ub: &between_l1_and_ub
    <<: *on_chip
    rate: {value: 128, unit: B/cycle, basis: "documented: asc-devkit, architecture 3510"}
  ub_to_l1: *between_l1_and_ub
  l0c_to_ub: &from_l0c
    <<: *on_chip
    rate: {value: 128, unit: B/cycle, basis: *cube_rates}
  l0c_to_l1: *from_l0c

cube:
  macs:
    unit: MAC/cycle
    basis: *cube_rates
    f32: 256
    f16: 4096
    bf16: 4096
    s8: 8192
    f8e4m3: 8192
    f8e5m2: 8192
    hif8: 8192
    f4e2m1x2: 16384
    f4e1m2x2: 16384
  latency: {value: 100, unit: cycles, basis: *two_matmuls}
  safe_fractals: {value: 10, unit: fractals, basis: "documented: asc-devkit, Mmad"}
  unit_flag_block: {value: 512, unit: B, basis: "documented: asc-devkit, UnitFlag"}
  hf32_macs: {value: 2048, unit: MAC/cycle, basis: *cube_rates}
  drained_elements: {value: 64, unit: elements a cycle, basis: *cube_rates}
  row_skipping: {value: 4, unit: copies, basis: *cube_rates}
