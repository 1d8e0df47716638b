# Whole kernels and their published times on Ascend 950 silicon. All are the vendor's own figures, and `source` says where.
#
# measured      the published digits. Pipe times are for one core, and include stalls inside an instruction.
# reproducible  exact if the source fixes every copy, operation and flag; approximate if some must be assumed.
#               The exact cases are scored, and the others are a check that no fit sees.
# workload      what the kernel does. Addresses are bytes, one for each slot. base_mkn is one matrix instruction, as
#               [M, K, N]. A loop advances its loads and stores by 256 B unless it says otherwise, and an operation uses
#               the latest mask. silicon_workloads.py reads these fields.
# work          derived from the workload, for the roofline.
#
# The schedules:
#   back_to_back   loads follow each other with no flag, and a barrier ends the kernel
#   split_flags    a slot's input is loaded again once it has been read, and its output written once it has been stored
#   ring           a slot is loaded again only once its output has been stored
#   cube_in_order  each chunk of A and B is loaded into L1 just before its first step
#   cube_prefetch  the next chunk is requested after a tile's first step, and after each chunk's last
#   library        the vendor's Matmul library, taken to be cube_in_order

cases:
- id: copy_ub_1x64
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [158]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 884.06, aiv_mte2_time_us: 881.13}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aiv: 64}
    split: core c owns 192 consecutive rows
    tile: [1, 64]
    copy: 'one instruction per tile: 1 x 128 B, GM row pitch 24576 B, packed in UB'
    destination: always the same buffer at address 0
    order: tile rows outer, tile columns inner
    schedule: back_to_back
    l2: default
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_64x64
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [159]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 208.64, aiv_mte2_time_us: 205.99}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aiv: 64}
    split: core c owns 192 consecutive rows
    tile: [64, 64]
    copy: 'one instruction per tile: 64 x 128 B, GM row pitch 24576 B, packed in UB'
    destination: always the same buffer at address 0
    order: tile rows outer, tile columns inner
    schedule: back_to_back
    l2: default
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_64x1024
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [160]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 188.52, aiv_mte2_time_us: 185.66}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aiv: 64}
    split: core c owns 192 consecutive rows
    tile: [64, 1024]
    copy: 'one instruction per tile: 64 x 2048 B, GM row pitch 24576 B, packed in UB'
    destination: always the same buffer at address 0
    order: tile rows outer, tile columns inner
    schedule: back_to_back
    l2: default
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_unaligned
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [195]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 192.07, aiv_mte2_time_us: 189.16}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12287]
    cores: {aiv: 64}
    split: core c owns 192 consecutive rows
    tile: [64, 1024]
    copy: 'one instruction per tile: 64 x 2048 B, GM row pitch 24574 B, packed in UB'
    destination: always the same buffer at address 0
    order: tile rows outer, tile columns inner; the last tile of each tile row is one element narrower
    schedule: back_to_back
    l2: default
  work: {bytes_read: 301965312, bytes_written: 0, footprint_bytes: 301965312, aiv: 64}

- id: copy_ub_4pass
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [312]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 741.58, aiv_time_us: 740.75}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aiv: 64}
    split: core c owns 192 consecutive rows
    tile: [64, 1024]
    copy: 'one instruction per tile: 64 x 2048 B, GM row pitch 24576 B, packed in UB'
    destination: always the same buffer at address 0
    order: four passes over the core's rows; in a pass tile rows outer, tile columns inner
    schedule: back_to_back
    l2: default
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_4pass_quarters
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [313]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 354.95, aiv_time_us: 354.19}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aiv: 64}
    split: core c owns 192 consecutive rows
    tile: [64, 1024]
    copy: 'one instruction per tile: 64 x 2048 B, GM row pitch 24576 B, packed in UB'
    destination: always the same buffer at address 0
    order: four column quarters of 3072 in turn; each quarter is read four times (tile rows outer, tile columns
      inner) before the next
    schedule: back_to_back
    l2: default
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_same_order
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [368]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 342.29, aiv_mte2_time_us: 339.38}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [8192, 512]
    cores: {aiv: 64}
    split: every core reads the whole tensor
    tile: [128, 64]
    copy: 'one instruction per tile: 128 x 128 B, GM row pitch 1024 B, packed in UB'
    destination: always the same buffer at address 0
    order: 64 bands of 128 rows in the order 0..63 on every core; 8 column tiles per band
    schedule: back_to_back
    l2: disabled for the loads
  work: {bytes_read: 536870912, bytes_written: 0, footprint_bytes: 8388608, aiv: 64}

- id: copy_ub_rotated_order
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [369]
    kernel: data_copy_ub.h
  measured: {task_duration_us: 335.64, aiv_mte2_time_us: 333.08}
  reproducible: exact
  workload:
    op: loads from GM to UB only; nothing is computed or stored
    dtype: float16
    tensor: [8192, 512]
    cores: {aiv: 64}
    split: every core reads the whole tensor
    tile: [128, 64]
    copy: 'one instruction per tile: 128 x 128 B, GM row pitch 1024 B, packed in UB'
    destination: always the same buffer at address 0
    order: 64 bands of 128 rows; step s of core c reads band (s + c) mod 64; 8 column tiles per band
    schedule: back_to_back
    l2: disabled for the loads
  work: {bytes_read: 536870912, bytes_written: 0, footprint_bytes: 8388608, aiv: 64}

- id: copy_l1_64x64
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [169]
    kernel: data_copy_l1.h
  measured: {task_duration_us: 245.1, aic_mte2_time_us: 241.56}
  reproducible: exact
  workload:
    op: loads from GM to L1 only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aic: 32}
    split: core c owns 384 consecutive rows
    tile: [64, 64]
    copy: 'one instruction per tile: 64 x 128 B, GM row pitch 24576 B, converted from ND to NZ'
    destination: always the same buffer at address 0
    order: tile rows outer, tile columns inner
    schedule: back_to_back
    l2: default
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_64x256
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [170]
    kernel: data_copy_l1.h
  measured: {task_duration_us: 190.52, aic_mte2_time_us: 187.19}
  reproducible: exact
  workload:
    op: loads from GM to L1 only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aic: 32}
    split: core c owns 384 consecutive rows
    tile: [64, 256]
    copy: 'one instruction per tile: 64 x 512 B, GM row pitch 24576 B, converted from ND to NZ'
    destination: always the same buffer at address 0
    order: tile rows outer, tile columns inner
    schedule: back_to_back
    l2: default
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_4pass
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [326]
    kernel: data_copy_l1.h
  measured: {task_duration_us: 732.809, aicore_time_us: 732.11}
  reproducible: exact
  workload:
    op: loads from GM to L1 only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aic: 32}
    split: core c owns 384 consecutive rows
    tile: [64, 1024]
    copy: 'one instruction per tile: 64 x 2048 B, GM row pitch 24576 B, converted from ND to NZ'
    destination: always the same buffer at address 0
    order: four passes over the core's rows; in a pass tile rows outer, tile columns inner
    schedule: back_to_back
    l2: default
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_4pass_quarters
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [327]
    kernel: data_copy_l1.h
  measured: {task_duration_us: 390.347, aicore_time_us: 389.64}
  reproducible: exact
  workload:
    op: loads from GM to L1 only; nothing is computed or stored
    dtype: float16
    tensor: [12288, 12288]
    cores: {aic: 32}
    split: core c owns 384 consecutive rows
    tile: [64, 1024]
    copy: 'one instruction per tile: 64 x 2048 B, GM row pitch 24576 B, converted from ND to NZ'
    destination: always the same buffer at address 0
    order: four column quarters of 3072 in turn; each quarter is read four times (tile rows outer, tile columns
      inner) before the next; an all-pipe barrier follows each quarter
    schedule: back_to_back
    l2: default
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_same_order
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [378]
    kernel: data_copy_l1.h
  measured: {task_duration_us: 369.99, aic_mte2_time_us: 366.24}
  reproducible: exact
  workload:
    op: loads from GM to L1 only; nothing is computed or stored
    dtype: float16
    tensor: [8192, 512]
    cores: {aic: 32}
    split: every core reads the whole tensor
    tile: [256, 64]
    copy: 'one instruction per tile: 256 x 128 B, GM row pitch 1024 B, converted from ND to NZ'
    destination: always the same buffer at address 0
    order: 32 bands of 256 rows in the order 0..31 on every core; 8 column tiles per band
    schedule: back_to_back
    l2: disabled for the loads
  work: {bytes_read: 268435456, bytes_written: 0, footprint_bytes: 8388608, aic: 32}

- id: copy_l1_rotated_order
  family: copy
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [379]
    kernel: data_copy_l1.h
  measured: {task_duration_us: 187.35, aic_mte2_time_us: 185.03}
  reproducible: exact
  workload:
    op: loads from GM to L1 only; nothing is computed or stored
    dtype: float16
    tensor: [8192, 512]
    cores: {aic: 32}
    split: every core reads the whole tensor
    tile: [256, 64]
    copy: 'one instruction per tile: 256 x 128 B, GM row pitch 1024 B, converted from ND to NZ'
    destination: always the same buffer at address 0
    order: 32 bands of 256 rows; step s of core c reads band (s + c) mod 32; 8 column tiles per band
    schedule: back_to_back
    l2: disabled for the loads
  work: {bytes_read: 268435456, bytes_written: 0, footprint_bytes: 8388608, aic: 32}

- id: add_1core
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/00_vector_compute/add_high_performance/README_en.md
    lines: [554]
  measured: {task_duration_us: 8924.021, aiv_vec_time_us: 943.362}
  reproducible: exact
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 1}
    split: 67108864 consecutive elements per core
    tile_elements: 4096
    tiles_per_core: 16384 full
    slots: 1
    ub:
      x: [0]
      y: [43680]
      z: [87360]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: split_flags
    l2: default
    compute: one memory-API add over the tile (load, load, add, store per 128 lanes)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 1, vector_ops: 524288}

- id: add_64core_42k
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [545]
  measured: {task_duration_us: 251.684, aiv_vec_time_us: 11.121}
  reproducible: exact
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 21760
    tiles_per_core: 48 full and one of 4096 elements
    slots: 1
    ub:
      x: [0]
      y: [43680]
      z: [87360]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: ring
    l2: default
    compute: one memory-API add over the tile (load, load, add, store per 128 lanes)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}

- id: add_64core_double
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [546]
  measured: {task_duration_us: 247.665, aiv_vec_time_us: 10.976}
  reproducible: exact
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 21760
    tiles_per_core: 48 full and one of 4096 elements
    slots: 2
    ub:
      x: [0, 131040]
      y: [43680, 174720]
      z: [87360, 218400]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: ring
    l2: default
    compute: one memory-API add over the tile (load, load, add, store per 128 lanes)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}

- id: add_64core_bypass
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/00_vector_compute/add_high_performance/README_en.md
    lines: [558, 574]
  measured: {task_duration_us: 182.04, aiv_vec_time_us: 10.997}
  reproducible: exact
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 21760
    tiles_per_core: 48 full and one of 4096 elements
    slots: 2
    ub:
      x: [0, 131040]
      y: [43680, 174720]
      z: [87360, 218400]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: split_flags
    l2: disabled for the loads of x and y; default for the store
    compute: one memory-API add over the tile (load, load, add, store per 128 lanes)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}

- id: add_64core_bypass_ring
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [547]
  measured: {task_duration_us: 192.219, aiv_vec_time_us: 10.988}
  reproducible: exact
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 21760
    tiles_per_core: 48 full and one of 4096 elements
    slots: 2
    ub:
      x: [0, 131040]
      y: [43680, 174720]
      z: [87360, 218400]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: ring
    l2: disabled for the loads of x and y; default for the store
    compute: one memory-API add over the tile (load, load, add, store per 128 lanes)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}

- id: add_64core_bypass_ring_banks
  family: bank_conflict
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [548]
  measured: {task_duration_us: 191.586, aiv_vec_time_us: 10.86}
  reproducible: exact
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 21632
    tiles_per_core: 48 full and one of 10240 elements
    slots: 2
    ub:
      x: [0, 87360]
      y: [43264, 130624]
      z: [174720, 217984]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: ring
    l2: disabled for the loads of x and y; default for the store
    compute: one memory-API add over the tile (load, load, add, store per 128 lanes)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}

- id: gelu_memory_api
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_high_performance/README_en.md
    lines: [215]
  measured: {task_duration_us: 351.525, aiv_time_us: 350.64, aiv_vec_time_us: 147.895, aiv_scalar_time_us: 9.513,
    aiv_mte2_time_us: 320.283, aiv_mte3_time_us: 303.647}
  reproducible: approximate
  workload:
    op: GELU
    dtype: float32
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: core c takes 256 rows from row 256 * (c mod 32) and 4096 columns from column 4096 * (c div 32)
    tile: [2, 4096]
    tiles_per_core: 128
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
    loads: x, 2 bursts of 16384 B, GM pitch 32768 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      memory_api: ['y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x, y)', 'y = muls(y, -1.595769)',
        y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)']
      sync: vector-pipe barrier between calls; automatic fusion is off
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 8388608}

- id: gelu_vf
  family: reg_vf
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_high_performance/README_en.md
    lines: [455, 456, 457, 458, 459, 460, 461, 462]
  measured: {task_duration_us: 348.868, aiv_vec_time_us: 66.277, aiv_scalar_time_us: 3.03, aiv_mte2_time_us: 320.543,
    aiv_mte3_time_us: 314.547}
  reproducible: exact
  workload:
    op: GELU
    dtype: float32
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: core c takes 256 rows from row 256 * (c mod 32) and 4096 columns from column 4096 * (c div 32)
    tile: [2, 4096]
    tiles_per_core: 128
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
    loads: x, 2 bursts of 16384 B, GM pitch 32768 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      vf:
      - loop: 128
        body: [m = update_mask(), x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x,
            y)', 'y = muls(y, -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 8388608}

- id: gelu_vf_unroll6
  family: reg_vf
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_high_performance/README_en.md
    lines: [455, 456, 457, 458, 459, 460, 461, 462]
  measured: {task_duration_us: 344.436, aiv_vec_time_us: 63.655, aiv_scalar_time_us: 4.757, aiv_mte2_time_us: 315.468,
    aiv_mte3_time_us: 306.069}
  reproducible: exact
  workload:
    op: GELU
    dtype: float32
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: core c takes 256 rows from row 256 * (c mod 32) and 4096 columns from column 4096 * (c div 32)
    tile: [2, 4096]
    tiles_per_core: 128
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
    loads: x, 2 bursts of 16384 B, GM pitch 32768 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      vf:
      - loop: 128
        unroll: 6
        body: [m = update_mask(), x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x,
            y)', 'y = muls(y, -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 8388608}

- id: gelu_chain_half_mask
  family: reg_vf
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [134, 523]
  measured: {task_duration_us: 334.437, aiv_time_us: 333.47, aiv_vec_time_us: 244.299, aiv_scalar_time_us: 3.108,
    aiv_mte2_time_us: 275.719, aiv_mte3_time_us: 252.305}
  reproducible: exact
  workload:
    op: GELU followed by five more element-wise steps
    dtype: float32
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: core c takes 256 rows from row 256 * (c mod 32) and 4096 columns from column 4096 * (c div 32)
    tile: [2, 4096]
    tiles_per_core: 128
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
    loads: x, 2 bursts of 16384 B, GM pitch 32768 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      vf:
      - m = fixed mask of the first 32 lanes
      - loop: 256
        step_bytes: 128
        body: [x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x, y)', 'y = muls(y,
            -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'y = adds(y, 1)', 'y = mul(y, y)', 'y =
            muls(y, -0.5)', 'y = adds(y, 2)', y = exp(y), 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}

- id: gelu_chain_one_loop
  family: reg_vf
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [166, 524]
  measured: {task_duration_us: 324.862, aiv_time_us: 324.09, aiv_vec_time_us: 125.203, aiv_scalar_time_us: 3.187,
    aiv_mte2_time_us: 292.819, aiv_mte3_time_us: 280.044}
  reproducible: exact
  workload:
    op: GELU followed by five more element-wise steps
    dtype: float32
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: core c takes 256 rows from row 256 * (c mod 32) and 4096 columns from column 4096 * (c div 32)
    tile: [2, 4096]
    tiles_per_core: 128
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
    loads: x, 2 bursts of 16384 B, GM pitch 32768 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      vf:
      - loop: 128
        body: [m = update_mask(), x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x,
            y)', 'y = muls(y, -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'y = adds(y, 1)', 'y =
            mul(y, y)', 'y = muls(y, -0.5)', 'y = adds(y, 2)', y = exp(y), 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}

- id: gelu_chain_two_loops
  family: reg_vf
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [241, 525]
  measured: {task_duration_us: 324.039, aiv_time_us: 323.32, aiv_vec_time_us: 97.184, aiv_scalar_time_us: 3.21,
    aiv_mte2_time_us: 292.68, aiv_mte3_time_us: 279.178}
  reproducible: exact
  workload:
    op: GELU followed by five more element-wise steps
    dtype: float32
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: core c takes 256 rows from row 256 * (c mod 32) and 4096 columns from column 4096 * (c div 32)
    tile: [2, 4096]
    tiles_per_core: 128
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
    loads: x, 2 bursts of 16384 B, GM pitch 32768 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      vf:
      - loop: 128
        body: [m = update_mask(), x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x,
            y)', 'y = muls(y, -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
      - loop: 128
        body: [m = update_mask(), y = load(y), 'y = adds(y, 1)', 'y = mul(y, y)', 'y = muls(y, -0.5)', 'y = adds(y,
            2)', y = exp(y), 'store(y, y)']
      sync: no memory barrier between the two loops
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}

- id: gelu_chain_two_loops_unroll6
  family: reg_vf
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [302, 526]
  measured: {task_duration_us: 324.748, aiv_time_us: 323.97, aiv_vec_time_us: 94.339, aiv_scalar_time_us: 4.932,
    aiv_mte2_time_us: 288.144, aiv_mte3_time_us: 279.082}
  reproducible: exact
  workload:
    op: GELU followed by five more element-wise steps
    dtype: float32
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: core c takes 256 rows from row 256 * (c mod 32) and 4096 columns from column 4096 * (c div 32)
    tile: [2, 4096]
    tiles_per_core: 128
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
    loads: x, 2 bursts of 16384 B, GM pitch 32768 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      vf:
      - loop: 128
        unroll: 6
        body: [m = update_mask(), x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x,
            y)', 'y = muls(y, -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
      - loop: 128
        unroll: 6
        body: [m = update_mask(), y = load(y), 'y = adds(y, 1)', 'y = mul(y, y)', 'y = muls(y, -0.5)', 'y = adds(y,
            2)', y = exp(y), 'store(y, y)']
      sync: no memory barrier between the two loops
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}

- id: softmax2048_even_odd
  family: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [154]
    kernel: src/2_binary_fold.asc
  measured: {task_duration_us: 8.266, aiv_vec_time_us: 2.338, aiv_scalar_time_us: 1.275, aiv_mte2_time_us: 2.903,
    aiv_mte3_time_us: 1.134}
  reproducible: exact
  workload:
    op: softmax along rows
    dtype: float32
    tensor: [256, 2048]
    cores: {aiv: 32}
    split: 8 consecutive rows per core
    tile: [2, 2048]
    tiles_per_core: 4
    slots: 2
    ub:
      x: [0, 16384]
      y: [32768, 49152]
      r: [65536]
    loads: x, 2 adjacent bursts of 8192 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      per: row
      vf_1:
      - m0 = dup(lowest)
      - m1 = dup(lowest)
      - loop: 16
        body: [m = update_mask(), a = load(x), 'm0 = max(m0, a) merging', a = load(x), 'm1 = max(m1, a) merging']
      - m0 = max(m0, m1)
      - t = reduce_max(m0)
      - store_unaligned(r, t)
      vf_2:
      - mx = load_broadcast(r)
      - s0 = dup(0)
      - s1 = dup(0)
      - loop: 16
        body: [m = update_mask(), a = load(x), 'a = sub(a, mx)', a = exp(a), 'store(y, a)', 's0 = add(s0, a) merging',
          a = load(x), 'a = sub(a, mx)', a = exp(a), 'store(y, a)', 's1 = add(s1, a) merging']
      - s0 = add(s0, s1)
      - t = reduce_sum(s0)
      - store_unaligned(r, t)
      vf_3:
      - s = load_broadcast(r)
      - loop: 32
        body: [m = update_mask(), a = load(y), 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_two_rows
  family: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [155]
    kernel: src/3_multi_row.asc
  measured: {task_duration_us: 7.747, aiv_vec_time_us: 1.673, aiv_scalar_time_us: 1.079, aiv_mte2_time_us: 3.015,
    aiv_mte3_time_us: 1.146}
  reproducible: exact
  workload:
    op: softmax along rows
    dtype: float32
    tensor: [256, 2048]
    cores: {aiv: 32}
    split: 8 consecutive rows per core
    tile: [2, 2048]
    tiles_per_core: 4
    slots: 2
    ub:
      x: [0, 16384]
      y: [32768, 49152]
      r: [65536]
    loads: x, 2 adjacent bursts of 8192 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      per: row pair
      interleave: 'two adjacent rows: each step is issued for the first row, then for the second; one mask update
        serves both'
      vf_1:
      - mx = dup(lowest)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'mx = max(mx, a) merging']
      - t = reduce_max(mx)
      - store_unaligned(r, t)
      vf_2:
      - mx = load_broadcast(r)
      - s = dup(0)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'a = sub(a, mx)', a = exp(a), 'store(y, a)', 's = add(s, a) merging']
      - t = reduce_sum(s)
      - store_unaligned(r, t)
      vf_3:
      - s = load_broadcast(r)
      - loop: 32
        body: [m = update_mask(), a = load(y), 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_two_rows_prefetch
  family: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [156]
    kernel: src/4_pipeline.asc
  measured: {task_duration_us: 7.689, aiv_vec_time_us: 1.672, aiv_scalar_time_us: 0.988, aiv_mte2_time_us: 2.963,
    aiv_mte3_time_us: 1.163}
  reproducible: exact
  workload:
    op: softmax along rows
    dtype: float32
    tensor: [256, 2048]
    cores: {aiv: 32}
    split: 8 consecutive rows per core
    tile: [2, 2048]
    tiles_per_core: 4
    slots: 2
    ub:
      x: [0, 16384]
      y: [32768, 49152]
      r: [65536]
    loads: x, 2 adjacent bursts of 8192 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      per: row pair
      interleave: 'two adjacent rows: each step is issued for the first row, then for the second; one mask update
        serves both'
      vf_1:
      - mx = dup(lowest)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'mx = max(mx, a) merging']
      - t = reduce_max(mx)
      - store_unaligned(r, t)
      vf_2:
      - mx = load_broadcast(r)
      - s = dup(0)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'a = sub(a, mx)', a = exp(a), 'store(y, a)', 's = add(s, a) merging']
      - t = reduce_sum(s)
      - store_unaligned(r, t)
      vf_3:
      - s = load_broadcast(r)
      - loop: 32
        body: [m = update_mask(), a = load(y), 'a = div(a, s)', 'store(y, a)']
    schedule_change: the load of tile t + 1 is issued before the computation of tile t
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_big_tile
  family: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [157]
    kernel: src/5_bigtile.asc
  measured: {task_duration_us: 7.476, aiv_vec_time_us: 1.635, aiv_scalar_time_us: 1.024, aiv_mte2_time_us: 2.003,
    aiv_mte3_time_us: 0.822}
  reproducible: exact
  workload:
    op: softmax along rows
    dtype: float32
    tensor: [256, 2048]
    cores: {aiv: 32}
    split: 8 consecutive rows per core
    tile: [4, 2048]
    tiles_per_core: 2
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
      r: [131072]
    loads: x, 4 adjacent bursts of 8192 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      per: row pair
      interleave: 'two adjacent rows: each step is issued for the first row, then for the second; one mask update
        serves both'
      vf_1:
      - mx = dup(lowest)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'mx = max(mx, a) merging']
      - t = reduce_max(mx)
      - store_unaligned(r, t)
      vf_2:
      - mx = load_broadcast(r)
      - s = dup(0)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'a = sub(a, mx)', a = exp(a), 'store(y, a)', 's = add(s, a) merging']
      - t = reduce_sum(s)
      - store_unaligned(r, t)
      vf_3:
      - s = load_broadcast(r)
      - loop: 32
        body: [m = update_mask(), a = load(y), 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_one_vf_recompute
  family: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [158]
    kernel: src/6_merged_vf.asc
  measured: {task_duration_us: 7.492, aiv_vec_time_us: 1.717, aiv_scalar_time_us: 0.968, aiv_mte2_time_us: 2.045,
    aiv_mte3_time_us: 0.777}
  reproducible: exact
  workload:
    op: softmax along rows
    dtype: float32
    tensor: [256, 2048]
    cores: {aiv: 32}
    split: 8 consecutive rows per core
    tile: [4, 2048]
    tiles_per_core: 2
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
      r: [131072]
    loads: x, 4 adjacent bursts of 8192 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      per: row pair
      interleave: 'two adjacent rows: each step is issued for the first row, then for the second; one mask update
        serves both'
      vf:
      - mx = dup(lowest)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'mx = max(mx, a) merging']
      - t = reduce_max(mx)
      - mx = dup(t)
      - s = dup(0)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'a = sub(a, mx)', a = exp(a), 's = add(s, a) merging']
      - t = reduce_sum(s)
      - s = dup(t)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'a = sub(a, mx)', a = exp(a), 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_one_vf
  family: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [159]
    kernel: src/7_merged_vf_direct.asc
  measured: {task_duration_us: 7.284, aiv_vec_time_us: 1.483, aiv_scalar_time_us: 1.0, aiv_mte2_time_us: 2.041,
    aiv_mte3_time_us: 0.8}
  reproducible: exact
  workload:
    op: softmax along rows
    dtype: float32
    tensor: [256, 2048]
    cores: {aiv: 32}
    split: 8 consecutive rows per core
    tile: [4, 2048]
    tiles_per_core: 2
    slots: 2
    ub:
      x: [0, 32768]
      y: [65536, 98304]
      r: [131072]
    loads: x, 4 adjacent bursts of 8192 B
    store: y, same geometry
    schedule: split_flags
    l2: default
    compute:
      per: row pair
      interleave: 'two adjacent rows: each step is issued for the first row, then for the second; one mask update
        serves both'
      vf:
      - mx = dup(lowest)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'mx = max(mx, a) merging']
      - t = reduce_max(mx)
      - mx = dup(t)
      - s = dup(0)
      - loop: 32
        body: [m = update_mask(), a = load(x), 'a = sub(a, mx)', a = exp(a), 'store(y, a)', 's = add(s, a) merging']
      - t = reduce_sum(s)
      - s = dup(t)
      - membar(store, load)
      - loop: 32
        body: [m = update_mask(), a = load(y), 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: nd2nz_stride144
  family: bank_conflict
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/bank_conflict_nd2nz/README_en.md
    lines: [493]
  measured: {task_duration_us: 141.691, aiv_time_us: 140.89, aiv_vec_time_us: 45.25, aiv_scalar_time_us: 2.638,
    aiv_mte2_time_us: 134.915, aiv_mte3_time_us: 104.571}
  reproducible: exact
  workload:
    op: convert a matrix from ND to NZ through UB
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 8 x 8 grid; row group c div 8 takes 7 of the 57 tile rows (group 0 takes 8), column group c mod 8 takes
      8 tile columns
    tile: [144, 128]
    tail: the last tile row has 128 rows
    slots: 2
    ub:
      nd: [0, 36864]
      nz: [73728, 110592]
    loads: 144 bursts of 256 B, GM pitch 16384 B, packed in UB
    store: 8 bursts of 32 B x rows, UB pitch 4608 B, GM pitch 262144 B
    schedule: split_flags
    l2: default
    compute:
      vf:
      - loop: 144
        body: [a = load(nd + 256 * i), 'store_blocks(nz + 32 * i, a, stride 144)']
  work: {bytes_read: 134217728, bytes_written: 134217728, footprint_bytes: 268435456, aiv: 64}

- id: nd2nz_stride145
  family: bank_conflict
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/bank_conflict_nd2nz/README_en.md
    lines: [494]
  measured: {task_duration_us: 140.403, aiv_time_us: 139.68, aiv_vec_time_us: 9.14, aiv_scalar_time_us: 2.765, aiv_mte2_time_us: 135.115,
    aiv_mte3_time_us: 116.921}
  reproducible: exact
  workload:
    op: convert a matrix from ND to NZ through UB
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 8 x 8 grid; row group c div 8 takes 7 of the 57 tile rows (group 0 takes 8), column group c mod 8 takes
      8 tile columns
    tile: [144, 128]
    tail: the last tile row has 128 rows
    slots: 2
    ub:
      nd: [0, 36864]
      nz: [73984, 111360]
    loads: 144 bursts of 256 B, GM pitch 16384 B, packed in UB
    store: 8 bursts of 32 B x rows, UB pitch 4640 B, GM pitch 262144 B
    schedule: split_flags
    l2: default
    compute:
      vf:
      - loop: 144
        body: [a = load(nd + 256 * i), 'store_blocks(nz + 32 * i, a, stride 145)']
  work: {bytes_read: 134217728, bytes_written: 134217728, footprint_bytes: 268435456, aiv: 64}

- id: matmul8192
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_basic_api_high_performance/README_en.md
    lines: [356]
    kernel: mmad.asc
  measured: {task_duration_us: 2572.047, aicore_time_us: 2571.44, aic_mac_time_us: 2564.813, aic_scalar_time_us: 144.604,
    aic_mte1_time_us: 828.001, aic_mte2_time_us: 1874.267, aic_fixpipe_time_us: 221.997}
  reproducible: exact
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: core c computes the 2048 x 1024 block at (c mod 4, c div 4)
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul8192_two_rounds
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_basic_api_high_performance/README_en.md
    lines: [357]
    kernel: mmad.asc
  measured: {task_duration_us: 2574.492, aicore_time_us: 2573.39, aic_mac_time_us: 2564.147, aic_scalar_time_us: 104.845,
    aic_mte1_time_us: 819.207, aic_mte2_time_us: 1892.742, aic_fixpipe_time_us: 223.129}
  reproducible: exact
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: two rounds r = 0, 1; core c computes the 1024 x 1024 block at (c mod 4 + 4 r, c div 4)
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_1core
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [480]
  measured: {task_duration_us: 130560.475, aicore_time_us: 130559.56, aic_mac_time_us: 88685.142, aic_scalar_time_us: 36462.067,
    aic_mte1_time_us: 22489.156, aic_mte2_time_us: 106793.342, aic_fixpipe_time_us: 4200.385}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 1}
    split: whole problem
    base_mkn: [256, 64, 256]
    l1: one base block of A and one of B at a time, single-buffered
    unit_flag: true
    schedule: library
    l2: default
    build: plain library template, whose documented default turns the unit flag on
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 1, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_2x16
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [481]
  measured: {task_duration_us: 4294.619, aicore_time_us: 4293.9, aic_mac_time_us: 2788.781, aic_scalar_time_us: 1149.24,
    aic_mte1_time_us: 707.592, aic_mte2_time_us: 3540.645, aic_fixpipe_time_us: 141.876}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: 4096 x 512 per core
    base_mkn: [256, 64, 256]
    l1: one base block of A and one of B at a time, single-buffered
    unit_flag: true
    schedule: library
    l2: default
    build: plain library template, whose documented default turns the unit flag on
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_4x8
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [482]
  measured: {task_duration_us: 4332.557, aicore_time_us: 4331.82, aic_mac_time_us: 2774.213, aic_scalar_time_us: 1143.276,
    aic_mte1_time_us: 703.896, aic_mte2_time_us: 3582.246, aic_fixpipe_time_us: 144.525}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: 2048 x 1024 per core
    base_mkn: [256, 64, 256]
    l1: one base block of A and one of B at a time, single-buffered
    unit_flag: true
    schedule: library
    l2: default
    build: plain library template, whose documented default turns the unit flag on
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_l1_double
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [484]
  measured: {task_duration_us: 2591.366, aicore_time_us: 2590.51, aic_mac_time_us: 2547.046, aic_scalar_time_us: 612.956,
    aic_mte1_time_us: 834.311, aic_mte2_time_us: 1926.358, aic_fixpipe_time_us: 35.44}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: 2048 x 1024 per core
    base_mkn: [256, 64, 256]
    l1: chunks of 4 base blocks along K (256), double-buffered, for A and for B
    unit_flag: false
    schedule: library
    l2: default
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_two_rounds
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [485]
  measured: {task_duration_us: 2589.888, aicore_time_us: 2589.18, aic_mac_time_us: 2547.518, aic_scalar_time_us: 765.125,
    aic_mte1_time_us: 826.429, aic_mte2_time_us: 1879.029, aic_fixpipe_time_us: 33.261}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: two rounds r = 0, 1; core c computes the 1024 x 1024 block at (c mod 4 + 4 r, c div 4)
    base_mkn: [256, 64, 256]
    l1: chunks of 4 base blocks along K (256), double-buffered, for A and for B
    unit_flag: false
    schedule: library
    l2: default
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_static_tiling
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [486]
  measured: {task_duration_us: 2589.09, aicore_time_us: 2588.38, aic_mac_time_us: 2547.049, aic_scalar_time_us: 426.398,
    aic_mte1_time_us: 827.939, aic_mte2_time_us: 1895.165, aic_fixpipe_time_us: 33.648}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: two rounds r = 0, 1; core c computes the 1024 x 1024 block at (c mod 4 + 4 r, c div 4)
    base_mkn: [256, 64, 256]
    l1: chunks of 4 base blocks along K (256), double-buffered, for A and for B
    unit_flag: false
    schedule: library
    l2: default
    build: tiling fixed at compile time
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_unit_flag
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [487]
  measured: {task_duration_us: 2558.155, aicore_time_us: 2557.49, aic_mac_time_us: 2549.657, aic_scalar_time_us: 412.29,
    aic_mte1_time_us: 835.579, aic_mte2_time_us: 1900.322, aic_fixpipe_time_us: 213.789}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float16}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: two rounds r = 0, 1; core c computes the 1024 x 1024 block at (c mod 4 + 4 r, c div 4)
    base_mkn: [256, 64, 256]
    l1: chunks of 4 base blocks along K (256), double-buffered, for A and for B
    unit_flag: true
    schedule: library
    l2: default
    build: tiling fixed at compile time
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: mxfp4_lib_scale512
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_high_performance/README_en.md
    lines: [176]
  measured: {task_duration_us: 750.219, aicore_time_us: 749.13, aic_mac_time_us: 660.15, aic_scalar_time_us: 258.354,
    aic_mte1_time_us: 437.64, aic_mte2_time_us: 753.906, aic_fixpipe_time_us: 33.257}
  reproducible: approximate
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [8192, 8192, 8192]
    dtypes: {a: fp4_e1m2, b: fp4_e1m2, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [K,N], all ND
    cores: {aic: 32}
    split: 2048 x 1024 per core
    base_mkn: [256, 256, 256]
    l1_chunk_k: 512
    l1_scale_chunk_k: 512
    l1: data and scale chunks each double-buffered
    unit_flag: false
    schedule: library
    l2: default
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}

- id: mxfp4_lib_scale2048
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_high_performance/README_en.md
    lines: [177]
  measured: {task_duration_us: 693.283, aicore_time_us: 692.34, aic_mac_time_us: 641.444, aic_scalar_time_us: 241.563,
    aic_mte1_time_us: 428.914, aic_mte2_time_us: 612.536, aic_fixpipe_time_us: 33.965}
  reproducible: approximate
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [8192, 8192, 8192]
    dtypes: {a: fp4_e1m2, b: fp4_e1m2, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [K,N], all ND
    cores: {aic: 32}
    split: 2048 x 1024 per core
    base_mkn: [256, 256, 256]
    l1_chunk_k: 512
    l1_scale_chunk_k: 2048
    l1: data and scale chunks each double-buffered
    unit_flag: false
    schedule: library
    l2: default
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}

- id: mxfp4_8192
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_basic_api_high_performance/README_en.md
    lines: [407]
  measured: {task_duration_us: 681.056, aicore_time_us: 679.99, aic_mac_time_us: 640.16, aic_scalar_time_us: 62.824,
    aic_mte1_time_us: 312.728, aic_mte2_time_us: 588.736, aic_fixpipe_time_us: 32.422}
  reproducible: exact
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [8192, 8192, 8192]
    dtypes: {a: fp4_e1m2, b: fp4_e1m2, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [N,K], all ND
    cores: {aic: 32}
    split: core c computes the 2048 x 1024 block at (c mod 4, c div 4)
    base_mkn: [256, 256, 256]
    l1_chunk_k: 512
    l1_scale_chunk_k: 2048
    l1: A slots of 64 KiB from address 0, B slots of 64 KiB from 262144; two 16 KiB scale slots per operand
    unit_flag: false
    schedule: cube_prefetch
    l2: default
    tile_order: N outer, M inner
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    schedule_change: A and B of a chunk share one flag pair; the two scale chunks share another and are requested
      after the data; A is always loaded before B; every L0 load also brings its scales
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}

- id: mxfp4_8192_tensor_api
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_tensor_api_high_performance/README_en.md
    lines: [359]
  measured: {task_duration_us: 682.316, aicore_time_us: 681.54, aic_mac_time_us: 640.591, aic_scalar_time_us: 63.466,
    aic_mte1_time_us: 315.894, aic_mte2_time_us: 589.308, aic_fixpipe_time_us: 31.646}
  reproducible: exact
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [8192, 8192, 8192]
    dtypes: {a: fp4_e1m2, b: fp4_e1m2, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [N,K], all ND
    cores: {aic: 32}
    split: core c computes the 2048 x 1024 block at (c mod 4, c div 4)
    base_mkn: [256, 256, 256]
    l1_chunk_k: 512
    l1_scale_chunk_k: 2048
    l1: A slots of 64 KiB from address 0, B slots of 64 KiB from 262144; two 16 KiB scale slots per operand
    unit_flag: false
    schedule: cube_prefetch
    l2: default
    tile_order: N outer, M inner
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    schedule_change: A and B of a chunk share one flag pair; the two scale chunks share another and are requested
      after the data; A is always loaded before B; every L0 load also brings its scales
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}

- id: matmul_bf16_single_buffer
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/0_Introduction/matmul/README.md
    lines: [96]
    kernel: main.asc
  measured: {task_duration_us: 86.87, aic_mac_time_us: 43.804, aic_scalar_time_us: 1.85, aic_mte1_time_us: 12.997,
    aic_mte2_time_us: 51.857, aic_fixpipe_time_us: 2.97}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [1024, 2048, 4096]
    dtypes: {a: bfloat16, b: bfloat16, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [K,N], C [M,N], all ND; B is transposed on its way to L0B
    cores: {aic: 32}
    split: 256 x 256 output tiles numbered with N fastest; core c takes tiles c, c + 32, ...
    base_mkn: [256, 128, 256]
    l1_chunk_k: 512
    l1:
      a: [0]
      b: [262144]
    l0:
      a: [0]
      b: [0]
      c: [0]
    unit_flag: false
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592, macs_per_cycle: 4096}

- id: matmul_bf16_l1_banks
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/memory_optimization/l1_bank_conflict/README.md
    lines: [146]
    kernel: main.asc
  measured: {task_duration_us: 50.871, aic_mac_time_us: 40.212, aic_scalar_time_us: 2.842, aic_mte1_time_us: 11.065,
    aic_mte2_time_us: 36.999, aic_fixpipe_time_us: 2.751}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [1024, 2048, 4096]
    dtypes: {a: bfloat16, b: bfloat16, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [K,N], C [M,N], all ND; B is transposed on its way to L0B
    cores: {aic: 32}
    split: 256 x 256 output tiles numbered with N fastest; core c takes tiles c, c + 32, ...
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 262144]
      b: [131072, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    unit_flag: false
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592, macs_per_cycle: 4096}

- id: matmul_bf16_window_order
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/memory_optimization/slide_window_adaptive_template/README.md
    lines: [158]
    kernel: main.asc
  measured: {task_duration_us: 49.738, aic_mac_time_us: 40.524, aic_scalar_time_us: 2.727, aic_mte1_time_us: 12.922,
    aic_mte2_time_us: 33.809, aic_fixpipe_time_us: 1.976}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [1024, 2048, 4096]
    dtypes: {a: bfloat16, b: bfloat16, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [K,N], C [M,N], all ND; B is transposed on its way to L0B
    cores: {aic: 32}
    split: 256 x 256 output tiles numbered with M fastest (4 tile rows); core c takes tiles c, c + 32
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    unit_flag: false
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592, macs_per_cycle: 4096}

- id: mxfp4_steps_single_buffer
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [153]
  measured: {task_duration_us: 1176.66, aic_mte2_time_us: 526.0, aic_mac_time_us: 542.032}
  reproducible: approximate
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [8448, 4096, 12288]
    dtypes: {a: fp4, b: fp4, accumulate: float32, c: 16-bit}
    cores: {aic: 32}
    split: output tiles dealt out to the cores in turn
    base_mkn: [256, 256, 256]
    l1_chunk_k: 1024
    l1: single-buffered
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 1764753408, bytes_written: 207618048, footprint_bytes: 252739584, aic: 32, macs: 425201762304,
    macs_per_cycle: 16384}

- id: mxfp4_steps_double_buffer
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [154]
  measured: {task_duration_us: 605.8, aic_mte2_time_us: 577.1, aic_mac_time_us: 508.4}
  reproducible: approximate
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [8448, 4096, 12288]
    dtypes: {a: fp4, b: fp4, accumulate: float32, c: 16-bit}
    cores: {aic: 32}
    split: output tiles dealt out to the cores in turn
    base_mkn: [256, 256, 256]
    l1_chunk_k: 512
    l1: double-buffered
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 1764753408, bytes_written: 207618048, footprint_bytes: 252739584, aic: 32, macs: 425201762304,
    macs_per_cycle: 16384}

- id: mxfp4_steps_scale1024
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [394]
  measured: {task_duration_us: 39.53, aic_mte2_time_us: 34.4}
  reproducible: approximate
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [128, 8192, 4096]
    dtypes: {a: fp4, b: fp4, accumulate: float32, c: 16-bit}
    cores: {aic: 32}
    split: output tiles dealt out to the cores in turn
    base_mkn: [128, 512, 128]
    l1_chunk_k: 1024
    l1_scale_chunk_k: 1024
    l1: double-buffered
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 35651584, bytes_written: 1048576, footprint_bytes: 19431424, aic: 32, macs: 4294967296, macs_per_cycle: 16384}

- id: mxfp4_steps_scale8192
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [395]
  measured: {task_duration_us: 36.76, aic_mte2_time_us: 31.27}
  reproducible: approximate
  workload:
    op: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K
    mkn: [128, 8192, 4096]
    dtypes: {a: fp4, b: fp4, accumulate: float32, c: 16-bit}
    cores: {aic: 32}
    split: output tiles dealt out to the cores in turn
    base_mkn: [128, 512, 128]
    l1_chunk_k: 1024
    l1_scale_chunk_k: 8192
    l1: double-buffered
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 35651584, bytes_written: 1048576, footprint_bytes: 19431424, aic: 32, macs: 4294967296, macs_per_cycle: 16384}

- id: matmul8192_f32_out
  family: matmul
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/03_fusion_compute/matmul_gelu_high_performance/README_en.md
    lines: [305]
  measured: {task_duration_us: 2601.311, aicore_time_us: 2600.55, aic_mac_time_us: 2593.264, aic_scalar_time_us: 104.582,
    aic_mte1_time_us: 816.91, aic_mte2_time_us: 1875.057, aic_fixpipe_time_us: 252.163}
  reproducible: exact
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float32}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32}
    split: core c computes the 2048 x 1024 block at (c mod 4, c div 4)
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_gelu_via_gm
  family: fusion
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/03_fusion_compute/matmul_gelu_high_performance/README_en.md
    lines: [306]
  measured: {task_duration_us: 2606.91, aicore_time_us: 2605.9, aic_mac_time_us: 2597.856, aic_scalar_time_us: 105.131,
    aic_mte1_time_us: 818.781, aic_mte2_time_us: 1917.737, aic_fixpipe_time_us: 252.231, aiv_time_us: 2605.93, aiv_vec_time_us: 59.897,
    aiv_scalar_time_us: 1.783, aiv_mte2_time_us: 57.145, aiv_mte3_time_us: 50.516}
  reproducible: exact
  workload:
    op: C = GELU(A B)
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float32}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32, aiv: 64}
    split: core c computes the 2048 x 1024 block at (c mod 4, c div 4)
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
    handover: the fixpipe writes each 256 x 256 tile to GM, then raises a cross-core flag to both vector cores;
      the cube core never waits for them
    vector_side:
      tile: [128, 256]
      ub:
        x: [0]
        y: [131072]
      steps: [wait for the cross-core flag, 'load x: 128 bursts of 1024 B, GM pitch 32768 B', compute, 'store y
          over the same part of C: 128 bursts of 1024 B']
      sync: one slot; forward flags only (load to compute, compute to store), nothing guards reuse by the next tile
      compute:
        vf:
        - loop: 512
          body: [m = update_mask(), x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y =
              add(x, y)', 'y = muls(y, -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 8858370048, bytes_written: 536870912, footprint_bytes: 536870912, aic: 32, aiv: 64, macs: 549755813888,
    macs_per_cycle: 4096, vector_ops: 8388608}

- id: matmul_gelu_via_ub
  family: fusion
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/03_fusion_compute/matmul_gelu_high_performance/README_en.md
    lines: [383]
  measured: {task_duration_us: 2573.584, aicore_time_us: 2572.67, aic_mac_time_us: 2565.251, aic_scalar_time_us: 104.669,
    aic_mte1_time_us: 819.934, aic_mte2_time_us: 2096.38, aic_fixpipe_time_us: 212.403, aiv_time_us: 2572.69, aiv_vec_time_us: 60.438,
    aiv_scalar_time_us: 1.138, aiv_mte2_time_us: 0.005, aiv_mte3_time_us: 68.76}
  reproducible: exact
  workload:
    op: C = GELU(A B)
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float32}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 32, aiv: 64}
    split: core c computes the 2048 x 1024 block at (c mod 4, c div 4)
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
    handover: one fixpipe instruction writes rows 0-127 of each tile to the UB of the first vector core and rows
      128-255 to the second, then raises a cross-core flag to both vector cores; the cube core never waits for them
    vector_side:
      tile: [128, 256]
      ub:
        x: [0]
        y: [131072]
      steps: [wait for the cross-core flag, compute, 'store y over the same part of C: 128 bursts of 1024 B']
      sync: one slot; forward flags only (load to compute, compute to store), nothing guards reuse by the next tile
      compute:
        vf:
        - loop: 512
          body: [m = update_mask(), x = load(x), 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y =
              add(x, y)', 'y = muls(y, -1.595769)', y = exp(y), 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 32, aiv: 64, macs: 549755813888,
    macs_per_cycle: 4096, vector_ops: 8388608}

- id: matmul8192_28core
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/hardware_features/cv_datapath/README.md
    lines: [454, 463]
    kernel: src/0_separate.asc
  measured: {task_duration_us: 3891.2, aicore_time_us: 2595.9, aic_mac_time_us: 2542.0, aic_mte1_time_us: 818.4,
    aic_mte2_time_us: 2021.4, aic_fixpipe_time_us: 253.4, aic_mac_time_max_us: 3813}
  reproducible: exact
  workload:
    op: C = A B
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float32}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 28, aiv: 56}
    split: 64 blocks of 1024 x 1024, block b at (b mod 8, b div 8); core c takes blocks c, c + 28, c + 56
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
    schedule_change: buffer mutexes take the place of the flag pairs
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 28, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_relu_via_gm
  family: fusion
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/hardware_features/cv_datapath/README.md
    lines: [476]
    kernel: src/1_mix_scenario1.asc
  measured: {task_duration_us: 3909.7, aicore_time_us: 2610.8, aic_mac_time_us: 2542.0, aic_fixpipe_time_us: 267.3,
    aiv_time_us: 2614.0, aiv_vec_time_us: 10.7, aiv_mte2_time_us: 57.4, aiv_mte3_time_us: 50.0}
  reproducible: exact
  workload:
    op: C = relu(A B)
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float32}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 28, aiv: 56}
    split: 64 blocks of 1024 x 1024, block b at (b mod 8, b div 8); core c takes blocks c, c + 28, c + 56
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
    schedule_change: buffer mutexes take the place of the flag pairs
    handover: the fixpipe writes each 256 x 256 tile to GM, then raises a cross-core flag to both vector cores;
      the cube core never waits for them
    vector_side:
      tile: [128, 256]
      ub:
        x: [0]
        y: [131072]
      steps: [wait for the cross-core flag, 'load x: 128 bursts of 1024 B, GM pitch 32768 B', compute, 'store y
          over the same part of C: 128 bursts of 1024 B']
      sync: one mutex orders load, compute and store, also across tiles
      compute:
        memory_api: [y = relu(x)]
  work: {bytes_read: 8858370048, bytes_written: 536870912, footprint_bytes: 536870912, aic: 28, aiv: 56, macs: 549755813888,
    macs_per_cycle: 4096, vector_ops: 1048576}

- id: matmul_relu_via_ub
  family: fusion
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/hardware_features/cv_datapath/README.md
    lines: [490]
    kernel: src/2_mix_scenario2.asc
  measured: {task_duration_us: 3852.0, aicore_time_us: 2568.5, aic_mac_time_us: 2542.0, aic_fixpipe_time_us: 211.6,
    aiv_time_us: 2570.8, aiv_vec_time_us: 10.7, aiv_mte3_time_us: 80.2}
  reproducible: exact
  workload:
    op: C = relu(A B)
    mkn: [8192, 8192, 8192]
    dtypes: {a: float16, b: float16, accumulate: float32, c: float32}
    layout: A [M,K], B [N,K], C [M,N], all ND
    cores: {aic: 28, aiv: 56}
    split: 64 blocks of 1024 x 1024, block b at (b mod 8, b div 8); core c takes blocks c, c + 28, c + 56
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    tile_order: N outer, M inner
    unit_flag: true
    schedule: cube_prefetch
    l2: default
    schedule_change: buffer mutexes take the place of the flag pairs
    handover: one fixpipe instruction writes rows 0-127 of each tile to the UB of the first vector core and rows
      128-255 to the second, then raises a cross-core flag to both vector cores; the cube core never waits for them
    vector_side:
      tile: [128, 256]
      ub:
        x: [0]
        y: [131072]
      steps: [wait for the cross-core flag, compute, 'store y over the same part of C: 128 bursts of 1024 B']
      sync: one mutex orders load, compute and store, also across tiles
      compute:
        memory_api: [y = relu(x)]
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 28, aiv: 56, macs: 549755813888,
    macs_per_cycle: 4096, vector_ops: 1048576}

- id: horner12_single_20992
  family: reg_vf
  source: {repo: hicann/asc-devkit, commit: 28efee41038ead0a7d1126f0bfc83f8babb503e5, path: examples/02_simd_c_api/02_features/01_reg_vector_compute/00_add_double_buffer/README.md,
    kernel: add_double_buffer.asc}
  measured: {task_duration_us: 285.001, aiv_time_us: 283.88, aiv_vec_time_us: 121.923, aiv_scalar_time_us: 1.729,
    aiv_mte2_time_us: 141.735, aiv_mte3_time_us: 16.039}
  reproducible: exact
  workload:
    op: z = t after t = x + y and 12 rounds of t = t x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 20992
    tiles_per_core: 49 full and one of 19968 elements
    slots: 1
    ub:
      x: [0]
      y: [42304]
      z: [84608]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: ring
    l2: loads do not allocate (keep variant); stores do not allocate (clean variant)
    compute:
      vf:
      - loop: 164
        body:
        - m = update_mask()
        - a = load(x)
        - b = load(y)
        - t = add(a, b)
        - loop: 12
          body: ['u = mul(t, a)', 't = add(u, b)']
        - store(z, t)
    schedule_change: buffer mutexes take the place of the flags
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}

- id: horner12_double_20992
  family: reg_vf
  source: {repo: hicann/asc-devkit, commit: 28efee41038ead0a7d1126f0bfc83f8babb503e5, path: examples/02_simd_c_api/02_features/01_reg_vector_compute/00_add_double_buffer/README.md,
    kernel: add_double_buffer.asc}
  measured: {task_duration_us: 270.333, aiv_time_us: 269.4, aiv_vec_time_us: 120.191, aiv_scalar_time_us: 2.039,
    aiv_mte2_time_us: 262.095, aiv_mte3_time_us: 141.745}
  reproducible: exact
  workload:
    op: z = t after t = x + y and 12 rounds of t = t x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 20992
    tiles_per_core: 49 full and one of 19968 elements
    slots: 2
    ub:
      x: [0, 126912]
      y: [42304, 169216]
      z: [84608, 211520]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: split_flags
    l2: loads do not allocate (keep variant); stores do not allocate (clean variant)
    compute:
      vf:
      - loop: 164
        body:
        - m = update_mask()
        - a = load(x)
        - b = load(y)
        - t = add(a, b)
        - loop: 12
          body: ['u = mul(t, a)', 't = add(u, b)']
        - store(z, t)
    schedule_change: buffer mutexes take the place of the flags
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}

- id: horner12_single_21760
  family: reg_vf
  source: {repo: hicann/asc-devkit, commit: 07ea6f9a3903693cf17716ba31af2374783826c3, path: examples/02_simd_c_api/02_features/03_c_api/00_vector_compute/03_add_double_buffer/README.md,
    kernel: add_double_buffer.asc}
  measured: {task_duration_us: 285.401, aiv_time_us: 284.24, aiv_vec_time_us: 120.175, aiv_scalar_time_us: 2.12,
    aiv_mte2_time_us: 143.849, aiv_mte3_time_us: 16.041}
  reproducible: exact
  workload:
    op: z = t after t = x + y and 12 rounds of t = t x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 21760
    tiles_per_core: 48 full and one of 4096 elements
    slots: 1
    ub:
      x: [0]
      y: [43680]
      z: [87360]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: ring
    l2: loads do not allocate (keep variant); stores do not allocate (clean variant)
    compute:
      vf:
      - loop: 170
        body:
        - m = update_mask()
        - a = load(x)
        - b = load(y)
        - t = add(a, b)
        - loop: 12
          body: ['u = mul(t, a)', 't = add(u, b)']
        - store(z, t)
    schedule_change: buffer mutexes take the place of the flags
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}

- id: horner12_double_21760
  family: reg_vf
  source: {repo: hicann/asc-devkit, commit: 07ea6f9a3903693cf17716ba31af2374783826c3, path: examples/02_simd_c_api/02_features/03_c_api/00_vector_compute/03_add_double_buffer/README.md,
    kernel: add_double_buffer.asc}
  measured: {task_duration_us: 269.418, aiv_time_us: 268.35, aiv_vec_time_us: 118.935, aiv_scalar_time_us: 1.959,
    aiv_mte2_time_us: 262.743, aiv_mte3_time_us: 142.026}
  reproducible: exact
  workload:
    op: z = t after t = x + y and 12 rounds of t = t x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 21760
    tiles_per_core: 48 full and one of 4096 elements
    slots: 2
    ub:
      x: [0, 131040]
      y: [43680, 174720]
      z: [87360, 218400]
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: split_flags
    l2: loads do not allocate (keep variant); stores do not allocate (clean variant)
    compute:
      vf:
      - loop: 170
        body:
        - m = update_mask()
        - a = load(x)
        - b = load(y)
        - t = add(a, b)
        - loop: 12
          body: ['u = mul(t, a)', 't = add(u, b)']
        - store(z, t)
    schedule_change: buffer mutexes take the place of the flags
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}
- id: add_capi_l2_normal
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/02_simd_c_api/02_features/03_c_api/01_data_movement/00_set_l2_cache_mode/README_en.md
    lines: [196]
    kernel: set_l2_cache_mode.h
  measured: {task_duration_us: 240.01, aiv_time_us: 239.13, aiv_vec_time_us: 83.14, aiv_scalar_time_us: 1.815, aiv_mte2_time_us: 233.869,
    aiv_mte3_time_us: 121.44}
  reproducible: approximate
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 20992
    tiles_per_core: 49 full and one of 19968 elements
    slots: 2
    ub: 'six buffers: x, y, z of slot 0, then of slot 1'
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: split_flags
    l2: normal (allocating) for loads and stores
    compute:
      vf:
      - loop: 164
        body: [m = update_mask(), a = load(x), b = load(y), 'c = add(a, b)', 'store(z, c) without a mask, in the form
            that allows any alignment']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
- id: add_capi_l2_noalloc
  family: elementwise
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/02_simd_c_api/02_features/03_c_api/01_data_movement/00_set_l2_cache_mode/README_en.md
    lines: [237]
    kernel: set_l2_cache_mode.h
  measured: {task_duration_us: 172.996, aiv_time_us: 171.81, aiv_vec_time_us: 82.462, aiv_scalar_time_us: 1.801, aiv_mte2_time_us: 166.752,
    aiv_mte3_time_us: 18.723}
  reproducible: approximate
  workload:
    op: z = x + y
    dtype: float16
    tensor: [8192, 8192]
    cores: {aiv: 64}
    split: 1048576 consecutive elements per core
    tile_elements: 20992
    tiles_per_core: 49 full and one of 19968 elements
    slots: 2
    ub: 'six buffers: x, y, z of slot 0, then of slot 1'
    loads: x then y, one contiguous burst each
    store: z, one contiguous burst
    schedule: split_flags
    l2: loads do not allocate; stores normal
    compute:
      vf:
      - loop: 164
        body: [m = update_mask(), a = load(x), b = load(y), 'c = add(a, b)', 'store(z, c) without a mask, in the form
            that allows any alignment']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
- id: matmul_bf16_weight_nz
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/instruction_optimization/weightnz/README.md
    lines: [131]
    kernel: main.asc
  measured: {task_duration_us: 53.598, aic_mac_time_us: 40.511, aic_scalar_time_us: 2.664, aic_mte1_time_us: 10.659, aic_mte2_time_us: 35.529,
    aic_fixpipe_time_us: 3.216}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [1024, 2048, 4096]
    dtypes: {a: bfloat16, b: bfloat16, accumulate: float32, c: bfloat16}
    layout: A [M,K] and C [M,N] ND; B [K,N] already NZ in GM
    cores: {aic: 32}
    split: 256 x 256 output tiles numbered with N fastest; core c takes tiles c, c + 32, ...
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    unit_flag: false
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592, macs_per_cycle: 4096}
- id: matmul_bf16_skinny
  family: matmul
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/memory_optimization/full_load/README.md
    lines: [189]
    kernel: ../../instruction_optimization/n_buffer/main.asc
  measured: {task_duration_us: 12.86, aic_mac_time_us: 0.885, aic_scalar_time_us: 1.581, aic_mte1_time_us: 0.581, aic_mte2_time_us: 5.713,
    aic_fixpipe_time_us: 1.216}
  reproducible: approximate
  workload:
    op: C = A B
    mkn: [64, 256, 9000]
    dtypes: {a: bfloat16, b: bfloat16, accumulate: float32, c: bfloat16}
    layout: A [M,K], B [K,N], C [M,N], all ND; B is transposed on its way to L0B
    cores: {aic: 32}
    split: 256 x 256 output tiles numbered with N fastest; core c takes tiles c, c + 32, ...
    base_mkn: [256, 64, 256]
    l1_chunk_k: 256
    l1:
      a: [0, 131072]
      b: [262144, 393216]
    l0:
      a: [0, 32768]
      b: [0, 32768]
      c: [0]
    unit_flag: false
    schedule: cube_in_order
    l2: default
  work: {bytes_read: 5787648, bytes_written: 1152000, footprint_bytes: 5792768, aic: 32, macs: 147456000, macs_per_cycle: 4096}
