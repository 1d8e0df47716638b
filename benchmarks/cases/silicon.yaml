# Whole kernels and their published times on Ascend 950 silicon. All are the vendor's own figures, and `source` says where.
# The exact cases are scored, and the approximate ones are a check that no fit sees.
#
# The fields are defined beside this file: a case in cases.py, a workload in workloads.py, a split in splits.py, and a
# computation in compute.py and statements.py. Sizes count elements. Addresses are bytes, one for each slot.

format: 2

problems:
  load_ub: loads from GM to UB only, of 288 MiB; nothing is computed or stored
  load_ub_4pass: loads from GM to UB only, of 288 MiB four times; nothing is computed or stored
  load_ub_shared: loads from GM to UB only, of the same 8 MiB by every core; nothing is computed or stored
  load_l1: loads from GM to L1 only, of 288 MiB; nothing is computed or stored
  load_l1_4pass: loads from GM to L1 only, of 288 MiB four times; nothing is computed or stored
  load_l1_shared: loads from GM to L1 only, of the same 8 MiB by every core; nothing is computed or stored
  add: z = x + y
  gelu: GELU
  gelu_chain: GELU followed by five more element-wise steps
  softmax: softmax along rows
  nd_to_nz: convert a matrix from ND to NZ through UB
  matmul_8192: C = A B, at 8192 x 8192 x 8192
  mxfp4_8192: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K, at 8192 x 8192 x 8192
  matmul_1024: C = A B, at 1024 x 2048 x 4096
  mxfp4_8448: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K, at 8448 x 4096 x 12288
  mxfp4_128: C = (A * scaleA)(B * scaleB), one e8m0 scale per 32 elements of K, at 128 x 8192 x 4096
  matmul_gelu: C = GELU(A B), at 8192 x 8192 x 8192
  matmul_8192_28core: C = A B, at 8192 x 8192 x 8192, on the 28-core part
  matmul_relu: C = relu(A B), at 8192 x 8192 x 8192, on the 28-core part
  horner12: z = t after t = x + y and 12 rounds of t = t x + y
  matmul_64: C = A B, at 64 x 256 x 9000

cases:
- id: copy_ub_1x64
  family: copy
  problem: load_ub
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [158]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 884.06
    pipe_us: {aiv_mte2: 881.13}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [12288, 12288]
    cores: 64
    split: {kind: blocks, size: [192, 12288]}
    tile: [1, 64]
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_64x64
  family: copy
  problem: load_ub
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [159]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 208.64
    pipe_us: {aiv_mte2: 205.99}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [12288, 12288]
    cores: 64
    split: {kind: blocks, size: [192, 12288]}
    tile: [64, 64]
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_64x1024
  family: copy
  problem: load_ub
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [160]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 188.52
    pipe_us: {aiv_mte2: 185.66}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [12288, 12288]
    cores: 64
    split: {kind: blocks, size: [192, 12288]}
    tile: [64, 1024]
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_unaligned
  family: copy
  problem: load_ub
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [195]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 192.07
    pipe_us: {aiv_mte2: 189.16}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [12288, 12287]
    cores: 64
    split: {kind: blocks, size: [192, 12287]}
    tile: [64, 1024]
  work: {bytes_read: 301965312, bytes_written: 0, footprint_bytes: 301965312, aiv: 64}
  notes: >-
    The last tile of each row of tiles is one element narrower.

- id: copy_ub_4pass
  family: copy
  problem: load_ub_4pass
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [312]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 741.58
    core_us: {aiv: 740.75}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [12288, 12288]
    cores: 64
    split: {kind: blocks, size: [192, 12288]}
    tile: [64, 1024]
    passes: 4
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_4pass_quarters
  family: copy
  problem: load_ub_4pass
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [313]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 354.95
    core_us: {aiv: 354.19}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [12288, 12288]
    cores: 64
    split: {kind: blocks, size: [192, 12288]}
    tile: [64, 1024]
    column_parts: 4
    passes: 4
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aiv: 64}

- id: copy_ub_same_order
  family: copy
  problem: load_ub_shared
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [368]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 342.29
    pipe_us: {aiv_mte2: 339.38}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [8192, 512]
    cores: 64
    split: {kind: whole}
    tile: [128, 64]
    bypass_l2: true
  work: {bytes_read: 536870912, bytes_written: 0, footprint_bytes: 8388608, aiv: 64}

- id: copy_ub_rotated_order
  family: copy
  problem: load_ub_shared
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [369]
    kernel: data_copy_ub.h
  measured:
    task_duration_us: 335.64
    pipe_us: {aiv_mte2: 333.08}
  reproducible: exact
  workload:
    kind: loads
    into: ub
    dtype: float16
    tensor: [8192, 512]
    cores: 64
    split: {kind: whole}
    tile: [128, 64]
    rotated: true
    bypass_l2: true
  work: {bytes_read: 536870912, bytes_written: 0, footprint_bytes: 8388608, aiv: 64}

- id: copy_l1_64x64
  family: copy
  problem: load_l1
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [169]
    kernel: data_copy_l1.h
  measured:
    task_duration_us: 245.1
    pipe_us: {aic_mte2: 241.56}
  reproducible: exact
  workload:
    kind: loads
    into: l1
    dtype: float16
    tensor: [12288, 12288]
    cores: 32
    split: {kind: blocks, size: [384, 12288]}
    tile: [64, 64]
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_64x256
  family: copy
  problem: load_l1
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [170]
    kernel: data_copy_l1.h
  measured:
    task_duration_us: 190.52
    pipe_us: {aic_mte2: 187.19}
  reproducible: exact
  workload:
    kind: loads
    into: l1
    dtype: float16
    tensor: [12288, 12288]
    cores: 32
    split: {kind: blocks, size: [384, 12288]}
    tile: [64, 256]
  work: {bytes_read: 301989888, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_4pass
  family: copy
  problem: load_l1_4pass
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [326]
    kernel: data_copy_l1.h
  measured:
    task_duration_us: 732.809
    core_us: {aic: 732.11}
  reproducible: exact
  workload:
    kind: loads
    into: l1
    dtype: float16
    tensor: [12288, 12288]
    cores: 32
    split: {kind: blocks, size: [384, 12288]}
    tile: [64, 1024]
    passes: 4
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_4pass_quarters
  family: copy
  problem: load_l1_4pass
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [327]
    kernel: data_copy_l1.h
  measured:
    task_duration_us: 390.347
    core_us: {aic: 389.64}
  reproducible: exact
  workload:
    kind: loads
    into: l1
    dtype: float16
    tensor: [12288, 12288]
    cores: 32
    split: {kind: blocks, size: [384, 12288]}
    tile: [64, 1024]
    column_parts: 4
    passes: 4
    barrier_after_part: true
  work: {bytes_read: 1207959552, bytes_written: 0, footprint_bytes: 301989888, aic: 32}

- id: copy_l1_same_order
  family: copy
  problem: load_l1_shared
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [378]
    kernel: data_copy_l1.h
  measured:
    task_duration_us: 369.99
    pipe_us: {aic_mte2: 366.24}
  reproducible: exact
  workload:
    kind: loads
    into: l1
    dtype: float16
    tensor: [8192, 512]
    cores: 32
    split: {kind: whole}
    tile: [256, 64]
    bypass_l2: true
  work: {bytes_read: 268435456, bytes_written: 0, footprint_bytes: 8388608, aic: 32}

- id: copy_l1_rotated_order
  family: copy
  problem: load_l1_shared
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/data_copy/README_en.md
    lines: [379]
    kernel: data_copy_l1.h
  measured:
    task_duration_us: 187.35
    pipe_us: {aic_mte2: 185.03}
  reproducible: exact
  workload:
    kind: loads
    into: l1
    dtype: float16
    tensor: [8192, 512]
    cores: 32
    split: {kind: whole}
    tile: [256, 64]
    rotated: true
    bypass_l2: true
  work: {bytes_read: 268435456, bytes_written: 0, footprint_bytes: 8388608, aic: 32}

- id: add_1core
  family: elementwise
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/00_vector_compute/add_high_performance/README_en.md
    lines: [554]
  measured:
    task_duration_us: 8924.021
    pipe_us: {aiv_vec: 943.362}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 1
    split: {kind: blocks, size: [1, 67108864]}
    tile: [1, 4096]
    inputs: {x: [0], y: [43680]}
    output: {z: [87360]}
    schedule: split_flags
    compute:
      kind: tile_operations
      body: ['z = add(x, y)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 1, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The add is one call of the memory API, with two loads, an add and a
    store for each 128 lanes.

- id: add_64core_42k
  family: elementwise
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [545]
  measured:
    task_duration_us: 251.684
    pipe_us: {aiv_vec: 11.121}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 21760]
    inputs: {x: [0], y: [43680]}
    output: {z: [87360]}
    schedule: ring
    compute:
      kind: tile_operations
      body: ['z = add(x, y)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The add is one call of the memory API, with two loads, an add and a
    store for each 128 lanes.

- id: add_64core_double
  family: elementwise
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [546]
  measured:
    task_duration_us: 247.665
    pipe_us: {aiv_vec: 10.976}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 21760]
    inputs: {x: [0, 131040], y: [43680, 174720]}
    output: {z: [87360, 218400]}
    schedule: ring
    compute:
      kind: tile_operations
      body: ['z = add(x, y)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The add is one call of the memory API, with two loads, an add and a
    store for each 128 lanes.

- id: add_64core_bypass
  family: elementwise
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/00_vector_compute/add_high_performance/README_en.md
    lines: [558, 574]
  measured:
    task_duration_us: 182.04
    pipe_us: {aiv_vec: 10.997}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 21760]
    inputs: {x: [0, 131040], y: [43680, 174720]}
    output: {z: [87360, 218400]}
    schedule: split_flags
    bypass_l2: [loads]
    compute:
      kind: tile_operations
      body: ['z = add(x, y)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The add is one call of the memory API, with two loads, an add and a
    store for each 128 lanes.

- id: add_64core_bypass_ring
  family: elementwise
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [547]
  measured:
    task_duration_us: 192.219
    pipe_us: {aiv_vec: 10.988}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 21760]
    inputs: {x: [0, 131040], y: [43680, 174720]}
    output: {z: [87360, 218400]}
    schedule: ring
    bypass_l2: [loads]
    compute:
      kind: tile_operations
      body: ['z = add(x, y)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The add is one call of the memory API, with two loads, an add and a
    store for each 128 lanes.

- id: add_64core_bypass_ring_banks
  family: bank_conflict
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 9f99627e210f745c57b4db46050153f4280b1def
    path: examples/01_simd_cpp_api/04_best_practices/00_vector_compute_practices/add_high_performance/README.md
    lines: [548]
  measured:
    task_duration_us: 191.586
    pipe_us: {aiv_vec: 10.86}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 21632]
    inputs: {x: [0, 87360], y: [43264, 130624]}
    output: {z: [174720, 217984]}
    schedule: ring
    bypass_l2: [loads]
    compute:
      kind: tile_operations
      body: ['z = add(x, y)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The add is one call of the memory API, with two loads, an add and a
    store for each 128 lanes.

- id: gelu_memory_api
  family: elementwise
  problem: gelu
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_high_performance/README_en.md
    lines: [215]
  measured:
    task_duration_us: 351.525
    core_us: {aiv: 350.64}
    pipe_us: {aiv_vec: 147.895, aiv_scalar: 9.513, aiv_mte2: 320.283, aiv_mte3: 303.647}
  reproducible: approximate
  workload:
    kind: streaming
    dtype: float32
    tensor: [8192, 8192]
    cores: 64
    split: {kind: blocks, size: [256, 4096]}
    tile: [2, 4096]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    schedule: split_flags
    compute:
      kind: tile_operations
      body: ['y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x, y)', 'y = muls(y, -1.595769)',
        'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 8388608}
  notes: >-
    The source has a vector-pipe barrier between calls, and automatic fusion is off.

- id: gelu_vf
  family: reg_vf
  problem: gelu
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_high_performance/README_en.md
    lines: [455, 456, 457, 458, 459, 460, 461, 462]
  measured:
    task_duration_us: 348.868
    pipe_us: {aiv_vec: 66.277, aiv_scalar: 3.03, aiv_mte2: 320.543, aiv_mte3: 314.547}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [8192, 8192]
    cores: 64
    split: {kind: blocks, size: [256, 4096]}
    tile: [2, 4096]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 128
          body: ['m = update_mask()', 'x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)',
            'y = add(x, y)', 'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 8388608}

- id: gelu_vf_unroll6
  family: reg_vf
  problem: gelu
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_high_performance/README_en.md
    lines: [455, 456, 457, 458, 459, 460, 461, 462]
  measured:
    task_duration_us: 344.436
    pipe_us: {aiv_vec: 63.655, aiv_scalar: 4.757, aiv_mte2: 315.468, aiv_mte3: 306.069}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [8192, 8192]
    cores: 64
    split: {kind: blocks, size: [256, 4096]}
    tile: [2, 4096]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 128
          unroll: 6
          body: ['m = update_mask()', 'x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)',
            'y = add(x, y)', 'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 8388608}

- id: gelu_chain_half_mask
  family: reg_vf
  problem: gelu_chain
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [134, 523]
  measured:
    task_duration_us: 334.437
    core_us: {aiv: 333.47}
    pipe_us: {aiv_vec: 244.299, aiv_scalar: 3.108, aiv_mte2: 275.719, aiv_mte3: 252.305}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [8192, 8192]
    cores: 64
    split: {kind: blocks, size: [256, 4096]}
    tile: [2, 4096]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - m = first_lanes(32)
        - loop: 256
          step_bytes: 128
          body: ['x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)', 'y = add(x, y)',
            'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)', 'y = adds(y, 1)',
            'y = mul(y, y)', 'y = muls(y, -0.5)', 'y = adds(y, 2)', 'y = exp(y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}

- id: gelu_chain_one_loop
  family: reg_vf
  problem: gelu_chain
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [166, 524]
  measured:
    task_duration_us: 324.862
    core_us: {aiv: 324.09}
    pipe_us: {aiv_vec: 125.203, aiv_scalar: 3.187, aiv_mte2: 292.819, aiv_mte3: 280.044}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [8192, 8192]
    cores: 64
    split: {kind: blocks, size: [256, 4096]}
    tile: [2, 4096]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 128
          body: ['m = update_mask()', 'x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)',
            'y = add(x, y)', 'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)',
            'y = adds(y, 1)', 'y = mul(y, y)', 'y = muls(y, -0.5)', 'y = adds(y, 2)', 'y = exp(y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}

- id: gelu_chain_two_loops
  family: reg_vf
  problem: gelu_chain
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [241, 525]
  measured:
    task_duration_us: 324.039
    core_us: {aiv: 323.32}
    pipe_us: {aiv_vec: 97.184, aiv_scalar: 3.21, aiv_mte2: 292.68, aiv_mte3: 279.178}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [8192, 8192]
    cores: 64
    split: {kind: blocks, size: [256, 4096]}
    tile: [2, 4096]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 128
          body: ['m = update_mask()', 'x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)',
            'y = add(x, y)', 'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
        - loop: 128
          body: ['m = update_mask()', 'y = load(y)', 'y = adds(y, 1)', 'y = mul(y, y)', 'y = muls(y, -0.5)',
            'y = adds(y, 2)', 'y = exp(y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}
  notes: >-
    There is no memory barrier between the two loops.

- id: gelu_chain_two_loops_unroll6
  family: reg_vf
  problem: gelu_chain
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/02_reg_compute/gelu_eltwise_high_performance/README_en.md
    lines: [302, 526]
  measured:
    task_duration_us: 324.748
    core_us: {aiv: 323.97}
    pipe_us: {aiv_vec: 94.339, aiv_scalar: 4.932, aiv_mte2: 288.144, aiv_mte3: 279.082}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [8192, 8192]
    cores: 64
    split: {kind: blocks, size: [256, 4096]}
    tile: [2, 4096]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 128
          unroll: 6
          body: ['m = update_mask()', 'x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)',
            'y = add(x, y)', 'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
        - loop: 128
          unroll: 6
          body: ['m = update_mask()', 'y = load(y)', 'y = adds(y, 1)', 'y = mul(y, y)', 'y = muls(y, -0.5)',
            'y = adds(y, 2)', 'y = exp(y)', 'store(y, y)']
  work: {bytes_read: 268435456, bytes_written: 268435456, footprint_bytes: 536870912, aiv: 64, vector_ops: 13631488}
  notes: >-
    There is no memory barrier between the two loops.

- id: softmax2048_even_odd
  family: softmax
  problem: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [154]
    kernel: src/2_binary_fold.asc
  measured:
    task_duration_us: 8.266
    pipe_us: {aiv_vec: 2.338, aiv_scalar: 1.275, aiv_mte2: 2.903, aiv_mte3: 1.134}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [256, 2048]
    cores: 32
    split: {kind: blocks, size: [8, 2048]}
    tile: [2, 2048]
    inputs: {x: [0, 16384]}
    output: {y: [32768, 49152]}
    scratch: {r: [65536]}
    schedule: split_flags
    compute:
      kind: vector_functions
      rows: 1
      functions:
      - - m0 = dup(lowest)
        - m1 = dup(lowest)
        - loop: 16
          body: ['m = update_mask()', 'a = load(x)', 'm0 = max(m0, a) merging', 'a = load(x)',
            'm1 = max(m1, a) merging']
        - m0 = max(m0, m1)
        - t = reduce_max(m0)
        - store_unaligned(r, t)
      - - mx = load_broadcast(r)
        - s0 = dup(0)
        - s1 = dup(0)
        - loop: 16
          body: ['m = update_mask()', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 'store(y, a)',
            's0 = add(s0, a) merging', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 'store(y, a)',
            's1 = add(s1, a) merging']
        - s0 = add(s0, s1)
        - t = reduce_sum(s0)
        - store_unaligned(r, t)
      - - s = load_broadcast(r)
        - loop: 32
          body: ['m = update_mask()', 'a = load(y)', 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_two_rows
  family: softmax
  problem: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [155]
    kernel: src/3_multi_row.asc
  measured:
    task_duration_us: 7.747
    pipe_us: {aiv_vec: 1.673, aiv_scalar: 1.079, aiv_mte2: 3.015, aiv_mte3: 1.146}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [256, 2048]
    cores: 32
    split: {kind: blocks, size: [8, 2048]}
    tile: [2, 2048]
    inputs: {x: [0, 16384]}
    output: {y: [32768, 49152]}
    scratch: {r: [65536]}
    schedule: split_flags
    compute:
      kind: vector_functions
      rows: 2
      functions:
      - - mx = dup(lowest)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'mx = max(mx, a) merging']
        - t = reduce_max(mx)
        - store_unaligned(r, t)
      - - mx = load_broadcast(r)
        - s = dup(0)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 'store(y, a)',
            's = add(s, a) merging']
        - t = reduce_sum(s)
        - store_unaligned(r, t)
      - - s = load_broadcast(r)
        - loop: 32
          body: ['m = update_mask()', 'a = load(y)', 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_two_rows_prefetch
  family: softmax
  problem: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [156]
    kernel: src/4_pipeline.asc
  measured:
    task_duration_us: 7.689
    pipe_us: {aiv_vec: 1.672, aiv_scalar: 0.988, aiv_mte2: 2.963, aiv_mte3: 1.163}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [256, 2048]
    cores: 32
    split: {kind: blocks, size: [8, 2048]}
    tile: [2, 2048]
    inputs: {x: [0, 16384]}
    output: {y: [32768, 49152]}
    scratch: {r: [65536]}
    schedule: prefetch
    compute:
      kind: vector_functions
      rows: 2
      functions:
      - - mx = dup(lowest)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'mx = max(mx, a) merging']
        - t = reduce_max(mx)
        - store_unaligned(r, t)
      - - mx = load_broadcast(r)
        - s = dup(0)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 'store(y, a)',
            's = add(s, a) merging']
        - t = reduce_sum(s)
        - store_unaligned(r, t)
      - - s = load_broadcast(r)
        - loop: 32
          body: ['m = update_mask()', 'a = load(y)', 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_big_tile
  family: softmax
  problem: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [157]
    kernel: src/5_bigtile.asc
  measured:
    task_duration_us: 7.476
    pipe_us: {aiv_vec: 1.635, aiv_scalar: 1.024, aiv_mte2: 2.003, aiv_mte3: 0.822}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [256, 2048]
    cores: 32
    split: {kind: blocks, size: [8, 2048]}
    tile: [4, 2048]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    scratch: {r: [131072]}
    schedule: split_flags
    compute:
      kind: vector_functions
      rows: 2
      functions:
      - - mx = dup(lowest)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'mx = max(mx, a) merging']
        - t = reduce_max(mx)
        - store_unaligned(r, t)
      - - mx = load_broadcast(r)
        - s = dup(0)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 'store(y, a)',
            's = add(s, a) merging']
        - t = reduce_sum(s)
        - store_unaligned(r, t)
      - - s = load_broadcast(r)
        - loop: 32
          body: ['m = update_mask()', 'a = load(y)', 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_one_vf_recompute
  family: softmax
  problem: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [158]
    kernel: src/6_merged_vf.asc
  measured:
    task_duration_us: 7.492
    pipe_us: {aiv_vec: 1.717, aiv_scalar: 0.968, aiv_mte2: 2.045, aiv_mte3: 0.777}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [256, 2048]
    cores: 32
    split: {kind: blocks, size: [8, 2048]}
    tile: [4, 2048]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    scratch: {r: [131072]}
    schedule: split_flags
    compute:
      kind: vector_functions
      rows: 2
      functions:
      - - mx = dup(lowest)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'mx = max(mx, a) merging']
        - t = reduce_max(mx)
        - mx = dup(t)
        - s = dup(0)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 's = add(s, a) merging']
        - t = reduce_sum(s)
        - s = dup(t)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: softmax2048_one_vf
  family: softmax
  problem: softmax
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/softmax_regbase_story/README.md
    lines: [159]
    kernel: src/7_merged_vf_direct.asc
  measured:
    task_duration_us: 7.284
    pipe_us: {aiv_vec: 1.483, aiv_scalar: 1.0, aiv_mte2: 2.041, aiv_mte3: 0.8}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float32
    tensor: [256, 2048]
    cores: 32
    split: {kind: blocks, size: [8, 2048]}
    tile: [4, 2048]
    inputs: {x: [0, 32768]}
    output: {y: [65536, 98304]}
    scratch: {r: [131072]}
    schedule: split_flags
    compute:
      kind: vector_functions
      rows: 2
      functions:
      - - mx = dup(lowest)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'mx = max(mx, a) merging']
        - t = reduce_max(mx)
        - mx = dup(t)
        - s = dup(0)
        - loop: 32
          body: ['m = update_mask()', 'a = load(x)', 'a = sub(a, mx)', 'a = exp(a)', 'store(y, a)',
            's = add(s, a) merging']
        - t = reduce_sum(s)
        - s = dup(t)
        - membar(store, load)
        - loop: 32
          body: ['m = update_mask()', 'a = load(y)', 'a = div(a, s)', 'store(y, a)']
  work: {bytes_read: 2097152, bytes_written: 2097152, footprint_bytes: 4194304, aiv: 32, vector_ops: 40960}

- id: nd2nz_stride144
  family: bank_conflict
  problem: nd_to_nz
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/bank_conflict_nd2nz/README_en.md
    lines: [493]
  measured:
    task_duration_us: 141.691
    core_us: {aiv: 140.89}
    pipe_us: {aiv_vec: 45.25, aiv_scalar: 2.638, aiv_mte2: 134.915, aiv_mte3: 104.571}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [8192, 8192]
    cores: 64
    split: {kind: grid, shape: [8, 8]}
    tile: [144, 128]
    inputs: {nd: [0, 36864]}
    output: {nz: [73728, 110592]}
    nz_pitch: 4608
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 144
          body: ['a = load(nd + 256 * i)', 'store_blocks(nz + 32 * i, a, 144)']
  work: {bytes_read: 134217728, bytes_written: 134217728, footprint_bytes: 268435456, aiv: 64}
  notes: >-
    The last row of tiles has 128 rows. A store is 8 bursts of 32 B for each row, 262144 B apart in GM.

- id: nd2nz_stride145
  family: bank_conflict
  problem: nd_to_nz
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/04_memory_access/bank_conflict_nd2nz/README_en.md
    lines: [494]
  measured:
    task_duration_us: 140.403
    core_us: {aiv: 139.68}
    pipe_us: {aiv_vec: 9.14, aiv_scalar: 2.765, aiv_mte2: 135.115, aiv_mte3: 116.921}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [8192, 8192]
    cores: 64
    split: {kind: grid, shape: [8, 8]}
    tile: [144, 128]
    inputs: {nd: [0, 36864]}
    output: {nz: [73984, 111360]}
    nz_pitch: 4640
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 144
          body: ['a = load(nd + 256 * i)', 'store_blocks(nz + 32 * i, a, 145)']
  work: {bytes_read: 134217728, bytes_written: 134217728, footprint_bytes: 268435456, aiv: 64}
  notes: >-
    The last row of tiles has 128 rows. A store is 8 bursts of 32 B for each row, 262144 B apart in GM.

- id: matmul8192
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_basic_api_high_performance/README_en.md
    lines: [356]
    kernel: mmad.asc
  measured:
    task_duration_us: 2572.047
    core_us: {aic: 2571.44}
    pipe_us: {aic_mac: 2564.813, aic_scalar: 144.604, aic_mte1: 828.001, aic_mte2: 1874.267, aic_fixpipe: 221.997}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul8192_two_rounds
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_basic_api_high_performance/README_en.md
    lines: [357]
    kernel: mmad.asc
  measured:
    task_duration_us: 2574.492
    core_us: {aic: 2573.39}
    pipe_us: {aic_mac: 2564.147, aic_scalar: 104.845, aic_mte1: 819.207, aic_mte2: 1892.742, aic_fixpipe: 223.129}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [1024, 1024], band: 4}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_lib_1core
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [480]
  measured:
    task_duration_us: 130560.475
    core_us: {aic: 130559.56}
    pipe_us: {aic_mac: 88685.142, aic_scalar: 36462.067, aic_mte1: 22489.156, aic_mte2: 106793.342,
      aic_fixpipe: 4200.385}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 1
    split: {kind: whole}
    base_mkn: [256, 64, 256]
    chunk_k: 64
    l1: {a: [0], b: [262144]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: library
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 1, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    It is built from the plain library template, whose documented default turns the unit flag on. Assumed: the order of
    the tiles; the addresses in L1; the slots in L0.

- id: matmul_lib_2x16
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [481]
  measured:
    task_duration_us: 4294.619
    core_us: {aic: 4293.9}
    pipe_us: {aic_mac: 2788.781, aic_scalar: 1149.24, aic_mte1: 707.592, aic_mte2: 3540.645, aic_fixpipe: 141.876}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [4096, 512]}
    base_mkn: [256, 64, 256]
    chunk_k: 64
    l1: {a: [0], b: [262144]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: library
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    It is built from the plain library template, whose documented default turns the unit flag on. Assumed: which core
    takes which block; the order of the tiles; the addresses in L1; the slots in L0.

- id: matmul_lib_4x8
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [482]
  measured:
    task_duration_us: 4332.557
    core_us: {aic: 4331.82}
    pipe_us: {aic_mac: 2774.213, aic_scalar: 1143.276, aic_mte1: 703.896, aic_mte2: 3582.246, aic_fixpipe: 144.525}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    base_mkn: [256, 64, 256]
    chunk_k: 64
    l1: {a: [0], b: [262144]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: library
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    It is built from the plain library template, whose documented default turns the unit flag on. Assumed: which core
    takes which block; the order of the tiles; the addresses in L1; the slots in L0.

- id: matmul_lib_l1_double
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [484]
  measured:
    task_duration_us: 2591.366
    core_us: {aic: 2590.51}
    pipe_us: {aic_mac: 2547.046, aic_scalar: 612.956, aic_mte1: 834.311, aic_mte2: 1926.358, aic_fixpipe: 35.44}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: false
    schedule: library
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    Assumed: which core takes which block; the order of the tiles; the addresses in L1; the slots in L0.

- id: matmul_lib_two_rounds
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [485]
  measured:
    task_duration_us: 2589.888
    core_us: {aic: 2589.18}
    pipe_us: {aic_mac: 2547.518, aic_scalar: 765.125, aic_mte1: 826.429, aic_mte2: 1879.029, aic_fixpipe: 33.261}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [1024, 1024], band: 4}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: false
    schedule: library
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    Assumed: the order of the tiles; the addresses in L1; the slots in L0.

- id: matmul_lib_static_tiling
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [486]
  measured:
    task_duration_us: 2589.09
    core_us: {aic: 2588.38}
    pipe_us: {aic_mac: 2547.049, aic_scalar: 426.398, aic_mte1: 827.939, aic_mte2: 1895.165, aic_fixpipe: 33.648}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [1024, 1024], band: 4}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: false
    schedule: library
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    The tiling is fixed at compile time. Assumed: the order of the tiles; the addresses in L1; the slots in L0.

- id: matmul_lib_unit_flag
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_high_performance/README_en.md
    lines: [487]
  measured:
    task_duration_us: 2558.155
    core_us: {aic: 2557.49}
    pipe_us: {aic_mac: 2549.657, aic_scalar: 412.29, aic_mte1: 835.579, aic_mte2: 1900.322, aic_fixpipe: 213.789}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [1024, 1024], band: 4}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: library
  work: {bytes_read: 8589934592, bytes_written: 134217728, footprint_bytes: 402653184, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    The tiling is fixed at compile time. Assumed: the order of the tiles; the addresses in L1; the slots in L0.

- id: mxfp4_lib_scale512
  family: matmul
  problem: mxfp4_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_high_performance/README_en.md
    lines: [176]
  measured:
    task_duration_us: 750.219
    core_us: {aic: 749.13}
    pipe_us: {aic_mac: 660.15, aic_scalar: 258.354, aic_mte1: 437.64, aic_mte2: 753.906, aic_fixpipe: 33.257}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: fp4_e1m2
    result_dtype: bfloat16
    b_layout: kn
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    base_mkn: [256, 256, 256]
    chunk_k: 512
    l1: {a: [0, 65536], b: [262144, 327680]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 512, a: [131072, 135168], b: [393216, 397312]}
    unit_flag: false
    schedule: library
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: which core takes which block; the order of the tiles; the addresses in L1; the slots in L0.

- id: mxfp4_lib_scale2048
  family: matmul
  problem: mxfp4_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_high_performance/README_en.md
    lines: [177]
  measured:
    task_duration_us: 693.283
    core_us: {aic: 692.34}
    pipe_us: {aic_mac: 641.444, aic_scalar: 241.563, aic_mte1: 428.914, aic_mte2: 612.536, aic_fixpipe: 33.965}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: fp4_e1m2
    result_dtype: bfloat16
    b_layout: kn
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    base_mkn: [256, 256, 256]
    chunk_k: 512
    l1: {a: [0, 65536], b: [262144, 327680]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 2048, a: [131072, 147456], b: [393216, 409600]}
    unit_flag: false
    schedule: library
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: which core takes which block; the order of the tiles; the addresses in L1; the slots in L0.

- id: mxfp4_8192
  family: matmul
  problem: mxfp4_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_basic_api_high_performance/README_en.md
    lines: [407]
  measured:
    task_duration_us: 681.056
    core_us: {aic: 679.99}
    pipe_us: {aic_mac: 640.16, aic_scalar: 62.824, aic_mte1: 312.728, aic_mte2: 588.736, aic_fixpipe: 32.422}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: fp4_e1m2
    result_dtype: bfloat16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 256, 256]
    chunk_k: 512
    l1: {a: [0, 65536], b: [262144, 327680]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 2048, a: [131072, 147456], b: [393216, 409600]}
    unit_flag: false
    schedule: prefetch
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: the scales' addresses. A and B of a chunk share one flag pair; the two scale chunks share another and are
    requested after the data; A is always loaded before B; every L0 load also brings its scales.

- id: mxfp4_8192_tensor_api
  family: matmul
  problem: mxfp4_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/01_matrix_compute/matmul_mxfp4_tensor_api_high_performance/README_en.md
    lines: [359]
  measured:
    task_duration_us: 682.316
    core_us: {aic: 681.54}
    pipe_us: {aic_mac: 640.591, aic_scalar: 63.466, aic_mte1: 315.894, aic_mte2: 589.308, aic_fixpipe: 31.646}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: fp4_e1m2
    result_dtype: bfloat16
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 256, 256]
    chunk_k: 512
    l1: {a: [0, 65536], b: [262144, 327680]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 2048, a: [131072, 147456], b: [393216, 409600]}
    unit_flag: false
    schedule: prefetch
  work: {bytes_read: 2281701376, bytes_written: 134217728, footprint_bytes: 205520896, aic: 32, macs: 549755813888,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: the scales' addresses. A and B of a chunk share one flag pair; the two scale chunks share another and are
    requested after the data; A is always loaded before B; every L0 load also brings its scales.

- id: matmul_bf16_single_buffer
  family: matmul
  problem: matmul_1024
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/0_Introduction/matmul/README.md
    lines: [96]
    kernel: main.asc
  measured:
    task_duration_us: 86.87
    pipe_us: {aic_mac: 43.804, aic_scalar: 1.85, aic_mte1: 12.997, aic_mte2: 51.857, aic_fixpipe: 2.97}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [1024, 2048, 4096]
    dtype: bfloat16
    result_dtype: bfloat16
    b_layout: kn
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [256, 128, 256]
    chunk_k: 512
    l1: {a: [0], b: [262144]}
    l0: {a: [0], b: [0]}
    unit_flag: false
    schedule: in_order
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592,
    macs_per_cycle: 4096}
  notes: >-
    B is transposed on its way to L0B.

- id: matmul_bf16_l1_banks
  family: matmul
  problem: matmul_1024
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/memory_optimization/l1_bank_conflict/README.md
    lines: [146]
    kernel: main.asc
  measured:
    task_duration_us: 50.871
    pipe_us: {aic_mac: 40.212, aic_scalar: 2.842, aic_mte1: 11.065, aic_mte2: 36.999, aic_fixpipe: 2.751}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [1024, 2048, 4096]
    dtype: bfloat16
    result_dtype: bfloat16
    b_layout: kn
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 262144], b: [131072, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: false
    schedule: in_order
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592,
    macs_per_cycle: 4096}
  notes: >-
    B is transposed on its way to L0B.

- id: matmul_bf16_window_order
  family: matmul
  problem: matmul_1024
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/memory_optimization/slide_window_adaptive_template/README.md
    lines: [158]
    kernel: main.asc
  measured:
    task_duration_us: 49.738
    pipe_us: {aic_mac: 40.524, aic_scalar: 2.727, aic_mte1: 12.922, aic_mte2: 33.809, aic_fixpipe: 1.976}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [1024, 2048, 4096]
    dtype: bfloat16
    result_dtype: bfloat16
    b_layout: kn
    cores: 32
    split: {kind: tiles, order: columns_outer}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: false
    schedule: in_order
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592,
    macs_per_cycle: 4096}
  notes: >-
    B is transposed on its way to L0B.

- id: mxfp4_steps_single_buffer
  family: matmul
  problem: mxfp4_8448
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [153]
  measured:
    task_duration_us: 1176.66
    pipe_us: {aic_mte2: 526.0, aic_mac: 542.032}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8448, 4096, 12288]
    dtype: fp4_e2m1
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [256, 256, 256]
    chunk_k: 1024
    l1: {a: [0], b: [262144]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 1024, a: [131072], b: [393216]}
    schedule: in_order
  work: {bytes_read: 1764753408, bytes_written: 207618048, footprint_bytes: 252739584, aic: 32, macs: 425201762304,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: which 4-bit and 16-bit types; the layouts; the order of the tiles; the scales' chunk; the addresses in L1;
    the slots in L0; that there is no unit flag.

- id: mxfp4_steps_double_buffer
  family: matmul
  problem: mxfp4_8448
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [154]
  measured:
    task_duration_us: 605.8
    pipe_us: {aic_mte2: 577.1, aic_mac: 508.4}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [8448, 4096, 12288]
    dtype: fp4_e2m1
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [256, 256, 256]
    chunk_k: 512
    l1: {a: [0, 65536], b: [262144, 327680]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 512, a: [131072, 135168], b: [393216, 397312]}
    schedule: in_order
  work: {bytes_read: 1764753408, bytes_written: 207618048, footprint_bytes: 252739584, aic: 32, macs: 425201762304,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: which 4-bit and 16-bit types; the layouts; the order of the tiles; the scales' chunk; the addresses in L1;
    the slots in L0; that there is no unit flag.

- id: mxfp4_steps_scale1024
  family: matmul
  problem: mxfp4_128
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [394]
  measured:
    task_duration_us: 39.53
    pipe_us: {aic_mte2: 34.4}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [128, 8192, 4096]
    dtype: fp4_e2m1
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [128, 512, 128]
    chunk_k: 1024
    l1: {a: [0, 65536], b: [262144, 327680]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 1024, a: [131072, 135168], b: [393216, 397312]}
    schedule: in_order
  work: {bytes_read: 35651584, bytes_written: 1048576, footprint_bytes: 19431424, aic: 32, macs: 4294967296,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: which 4-bit and 16-bit types; the layouts; the order of the tiles; the addresses in L1; the slots in L0;
    that there is no unit flag.

- id: mxfp4_steps_scale8192
  family: matmul
  problem: mxfp4_128
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/2_Performance/matmul_story/docs/quant_matmul_mxfp4_tutorials.md
    lines: [395]
  measured:
    task_duration_us: 36.76
    pipe_us: {aic_mte2: 31.27}
  reproducible: approximate
  workload:
    kind: matmul
    mkn: [128, 8192, 4096]
    dtype: fp4_e2m1
    result_dtype: float16
    b_layout: nk
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [128, 512, 128]
    chunk_k: 1024
    l1: {a: [0, 65536], b: [262144, 327680]}
    l0: {a: [0, 32768], b: [0, 32768]}
    scales: {chunk_k: 8192, a: [131072, 163840], b: [393216, 425984]}
    schedule: in_order
  work: {bytes_read: 35651584, bytes_written: 1048576, footprint_bytes: 19431424, aic: 32, macs: 4294967296,
    macs_per_cycle: 16384}
  notes: >-
    Assumed: which 4-bit and 16-bit types; the layouts; the order of the tiles; the addresses in L1; the slots in L0;
    that there is no unit flag.

- id: matmul8192_f32_out
  family: matmul
  problem: matmul_8192
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/03_fusion_compute/matmul_gelu_high_performance/README_en.md
    lines: [305]
  measured:
    task_duration_us: 2601.311
    core_us: {aic: 2600.55}
    pipe_us: {aic_mac: 2593.264, aic_scalar: 104.582, aic_mte1: 816.91, aic_mte2: 1875.057, aic_fixpipe: 252.163}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float32
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 32, macs: 549755813888,
    macs_per_cycle: 4096}

- id: matmul_gelu_via_gm
  family: fusion
  problem: matmul_gelu
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/03_fusion_compute/matmul_gelu_high_performance/README_en.md
    lines: [306]
  measured:
    task_duration_us: 2606.91
    core_us: {aic: 2605.9, aiv: 2605.93}
    pipe_us: {aic_mac: 2597.856, aic_scalar: 105.131, aic_mte1: 818.781, aic_mte2: 1917.737, aic_fixpipe: 252.231,
      aiv_vec: 59.897, aiv_scalar: 1.783, aiv_mte2: 57.145, aiv_mte3: 50.516}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float32
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
    vector_side:
      via: gm
      x: 0
      y: 131072
      compute:
        kind: vector_functions
        functions:
        - - loop: 512
            body: ['m = update_mask()', 'x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)',
              'y = add(x, y)', 'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 8858370048, bytes_written: 536870912, footprint_bytes: 536870912, aic: 32, aiv: 64,
    macs: 549755813888, macs_per_cycle: 4096, vector_ops: 8388608}
  notes: >-
    The vector side has forward flags only (load to compute, compute to store), so nothing guards reuse by the next
    tile.

- id: matmul_gelu_via_ub
  family: fusion
  problem: matmul_gelu
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/01_simd_cpp_api/05_best_practices/03_fusion_compute/matmul_gelu_high_performance/README_en.md
    lines: [383]
  measured:
    task_duration_us: 2573.584
    core_us: {aic: 2572.67, aiv: 2572.69}
    pipe_us: {aic_mac: 2565.251, aic_scalar: 104.669, aic_mte1: 819.934, aic_mte2: 2096.38, aic_fixpipe: 212.403,
      aiv_vec: 60.438, aiv_scalar: 1.138, aiv_mte2: 0.005, aiv_mte3: 68.76}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float32
    b_layout: nk
    cores: 32
    split: {kind: blocks, size: [2048, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
    vector_side:
      via: ub
      x: 0
      y: 131072
      compute:
        kind: vector_functions
        functions:
        - - loop: 512
            body: ['m = update_mask()', 'x = load(x)', 'y = mul(x, x)', 'y = mul(y, x)', 'y = muls(y, 0.044715)',
              'y = add(x, y)', 'y = muls(y, -1.595769)', 'y = exp(y)', 'y = adds(y, 1)', 'y = div(x, y)', 'store(y, y)']
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 32, aiv: 64,
    macs: 549755813888, macs_per_cycle: 4096, vector_ops: 8388608}
  notes: >-
    The vector side has forward flags only (load to compute, compute to store), so nothing guards reuse by the next
    tile.

- id: matmul8192_28core
  family: matmul
  problem: matmul_8192_28core
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/hardware_features/cv_datapath/README.md
    lines: [454, 463]
    kernel: src/0_separate.asc
  measured:
    task_duration_us: 3891.2
    core_us: {aic: 2595.9}
    core_is: mean
    pipe_us: {aic_mac: 2542.0, aic_mte1: 818.4, aic_mte2: 2021.4, aic_fixpipe: 253.4}
  part_cores: 28
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float32
    b_layout: nk
    cores: 28
    split: {kind: blocks, size: [1024, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 28, macs: 549755813888,
    macs_per_cycle: 4096}
  notes: >-
    The busiest core has a mac time of 3813 us. The launch also has 56 vector cores. Buffer mutexes take the place of
    the flag pairs.

- id: matmul_relu_via_gm
  family: fusion
  problem: matmul_relu
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/hardware_features/cv_datapath/README.md
    lines: [476]
    kernel: src/1_mix_scenario1.asc
  measured:
    task_duration_us: 3909.7
    core_us: {aic: 2610.8, aiv: 2614.0}
    core_is: mean
    pipe_us: {aic_mac: 2542.0, aic_fixpipe: 267.3, aiv_vec: 10.7, aiv_mte2: 57.4, aiv_mte3: 50.0}
  part_cores: 28
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float32
    b_layout: nk
    cores: 28
    split: {kind: blocks, size: [1024, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
    vector_side:
      via: gm
      x: 0
      y: 131072
      one_mutex: true
      compute:
        kind: tile_operations
        body: ['y = relu(x)']
  work: {bytes_read: 8858370048, bytes_written: 536870912, footprint_bytes: 536870912, aic: 28, aiv: 56,
    macs: 549755813888, macs_per_cycle: 4096, vector_ops: 1048576}
  notes: >-
    One mutex orders the load, the computation and the store, also across tiles. Buffer mutexes take the place of the
    flag pairs.

- id: matmul_relu_via_ub
  family: fusion
  problem: matmul_relu
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/hardware_features/cv_datapath/README.md
    lines: [490]
    kernel: src/2_mix_scenario2.asc
  measured:
    task_duration_us: 3852.0
    core_us: {aic: 2568.5, aiv: 2570.8}
    core_is: mean
    pipe_us: {aic_mac: 2542.0, aic_fixpipe: 211.6, aiv_vec: 10.7, aiv_mte3: 80.2}
  part_cores: 28
  reproducible: exact
  workload:
    kind: matmul
    mkn: [8192, 8192, 8192]
    dtype: float16
    result_dtype: float32
    b_layout: nk
    cores: 28
    split: {kind: blocks, size: [1024, 1024]}
    tile_order: columns_outer
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: true
    schedule: prefetch
    vector_side:
      via: ub
      x: 0
      y: 131072
      one_mutex: true
      compute:
        kind: tile_operations
        body: ['y = relu(x)']
  work: {bytes_read: 8589934592, bytes_written: 268435456, footprint_bytes: 536870912, aic: 28, aiv: 56,
    macs: 549755813888, macs_per_cycle: 4096, vector_ops: 1048576}
  notes: >-
    One mutex orders the load, the computation and the store, also across tiles. Buffer mutexes take the place of the
    flag pairs.

- id: horner12_single_20992
  family: reg_vf
  problem: horner12
  source:
    repo: hicann/asc-devkit
    commit: 28efee41038ead0a7d1126f0bfc83f8babb503e5
    path: examples/02_simd_c_api/02_features/01_reg_vector_compute/00_add_double_buffer/README.md
    kernel: add_double_buffer.asc
  measured:
    task_duration_us: 285.001
    core_us: {aiv: 283.88}
    pipe_us: {aiv_vec: 121.923, aiv_scalar: 1.729, aiv_mte2: 141.735, aiv_mte3: 16.039}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 20992]
    inputs: {x: [0], y: [42304]}
    output: {z: [84608]}
    schedule: ring
    bypass_l2: [loads, stores]
    compute:
      kind: vector_functions
      functions:
      - - loop: 164
          body:
          - m = update_mask()
          - a = load(x)
          - b = load(y)
          - t = add(a, b)
          - loop: 12
            body: ['u = mul(t, a)', 't = add(u, b)']
          - store(z, t)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. Its loads (the keep variant) and stores (the clean variant) do not
    allocate in L2. Buffer mutexes take the place of the flags.

- id: horner12_double_20992
  family: reg_vf
  problem: horner12
  source:
    repo: hicann/asc-devkit
    commit: 28efee41038ead0a7d1126f0bfc83f8babb503e5
    path: examples/02_simd_c_api/02_features/01_reg_vector_compute/00_add_double_buffer/README.md
    kernel: add_double_buffer.asc
  measured:
    task_duration_us: 270.333
    core_us: {aiv: 269.4}
    pipe_us: {aiv_vec: 120.191, aiv_scalar: 2.039, aiv_mte2: 262.095, aiv_mte3: 141.745}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 20992]
    inputs: {x: [0, 126912], y: [42304, 169216]}
    output: {z: [84608, 211520]}
    schedule: split_flags
    bypass_l2: [loads, stores]
    compute:
      kind: vector_functions
      functions:
      - - loop: 164
          body:
          - m = update_mask()
          - a = load(x)
          - b = load(y)
          - t = add(a, b)
          - loop: 12
            body: ['u = mul(t, a)', 't = add(u, b)']
          - store(z, t)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. Its loads (the keep variant) and stores (the clean variant) do not
    allocate in L2. Buffer mutexes take the place of the flags.

- id: horner12_single_21760
  family: reg_vf
  problem: horner12
  source:
    repo: hicann/asc-devkit
    commit: 07ea6f9a3903693cf17716ba31af2374783826c3
    path: examples/02_simd_c_api/02_features/03_c_api/00_vector_compute/03_add_double_buffer/README.md
    kernel: add_double_buffer.asc
  measured:
    task_duration_us: 285.401
    core_us: {aiv: 284.24}
    pipe_us: {aiv_vec: 120.175, aiv_scalar: 2.12, aiv_mte2: 143.849, aiv_mte3: 16.041}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 21760]
    inputs: {x: [0], y: [43680]}
    output: {z: [87360]}
    schedule: ring
    bypass_l2: [loads, stores]
    compute:
      kind: vector_functions
      functions:
      - - loop: 170
          body:
          - m = update_mask()
          - a = load(x)
          - b = load(y)
          - t = add(a, b)
          - loop: 12
            body: ['u = mul(t, a)', 't = add(u, b)']
          - store(z, t)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. Its loads (the keep variant) and stores (the clean variant) do not
    allocate in L2. Buffer mutexes take the place of the flags.

- id: horner12_double_21760
  family: reg_vf
  problem: horner12
  source:
    repo: hicann/asc-devkit
    commit: 07ea6f9a3903693cf17716ba31af2374783826c3
    path: examples/02_simd_c_api/02_features/03_c_api/00_vector_compute/03_add_double_buffer/README.md
    kernel: add_double_buffer.asc
  measured:
    task_duration_us: 269.418
    core_us: {aiv: 268.35}
    pipe_us: {aiv_vec: 118.935, aiv_scalar: 1.959, aiv_mte2: 262.743, aiv_mte3: 142.026}
  reproducible: exact
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 21760]
    inputs: {x: [0, 131040], y: [43680, 174720]}
    output: {z: [87360, 218400]}
    schedule: split_flags
    bypass_l2: [loads, stores]
    compute:
      kind: vector_functions
      functions:
      - - loop: 170
          body:
          - m = update_mask()
          - a = load(x)
          - b = load(y)
          - t = add(a, b)
          - loop: 12
            body: ['u = mul(t, a)', 't = add(u, b)']
          - store(z, t)
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 13107200}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. Its loads (the keep variant) and stores (the clean variant) do not
    allocate in L2. Buffer mutexes take the place of the flags.

- id: add_capi_l2_normal
  family: elementwise
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/02_simd_c_api/02_features/03_c_api/01_data_movement/00_set_l2_cache_mode/README_en.md
    lines: [196]
    kernel: set_l2_cache_mode.h
  measured:
    task_duration_us: 240.01
    core_us: {aiv: 239.13}
    pipe_us: {aiv_vec: 83.14, aiv_scalar: 1.815, aiv_mte2: 233.869, aiv_mte3: 121.44}
  reproducible: approximate
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 20992]
    inputs: {x: [0, 125952], y: [41984, 167936]}
    output: {z: [83968, 209920]}
    schedule: split_flags
    compute:
      kind: vector_functions
      functions:
      - - loop: 164
          body: ['m = update_mask()', 'a = load(x)', 'b = load(y)', 'c = add(a, b)', 'store(z, c)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The buffers are x, y and z of slot 0, then of slot 1, and are assumed
    to lie end to end. Its loads and stores are set to the normal, allocating mode of L2. The source stores without a
    mask, in the form that allows any alignment.

- id: add_capi_l2_noalloc
  family: elementwise
  problem: add
  source:
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/02_simd_c_api/02_features/03_c_api/01_data_movement/00_set_l2_cache_mode/README_en.md
    lines: [237]
    kernel: set_l2_cache_mode.h
  measured:
    task_duration_us: 172.996
    core_us: {aiv: 171.81}
    pipe_us: {aiv_vec: 82.462, aiv_scalar: 1.801, aiv_mte2: 166.752, aiv_mte3: 18.723}
  reproducible: approximate
  workload:
    kind: streaming
    dtype: float16
    tensor: [1, 67108864]
    cores: 64
    split: {kind: blocks, size: [1, 1048576]}
    tile: [1, 20992]
    inputs: {x: [0, 125952], y: [41984, 167936]}
    output: {z: [83968, 209920]}
    schedule: split_flags
    bypass_l2: [loads]
    compute:
      kind: vector_functions
      functions:
      - - loop: 164
          body: ['m = update_mask()', 'a = load(x)', 'b = load(y)', 'c = add(a, b)', 'store(z, c)']
  work: {bytes_read: 268435456, bytes_written: 134217728, footprint_bytes: 402653184, aiv: 64, vector_ops: 524288}
  notes: >-
    The tensors are 8192 x 8192, taken as one row. The buffers are x, y and z of slot 0, then of slot 1, and are assumed
    to lie end to end. Its loads do not allocate in L2, and its stores are normal. The source stores without a mask, in
    the form that allows any alignment.

- id: matmul_bf16_weight_nz
  family: matmul
  problem: matmul_1024
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/instruction_optimization/weightnz/README.md
    lines: [131]
    kernel: main.asc
  measured:
    task_duration_us: 53.598
    pipe_us: {aic_mac: 40.511, aic_scalar: 2.664, aic_mte1: 10.659, aic_mte2: 35.529, aic_fixpipe: 3.216}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [1024, 2048, 4096]
    dtype: bfloat16
    result_dtype: bfloat16
    b_layout: kn_nz
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: false
    schedule: in_order
  work: {bytes_read: 134217728, bytes_written: 8388608, footprint_bytes: 29360128, aic: 32, macs: 8589934592,
    macs_per_cycle: 4096}

- id: matmul_bf16_skinny
  family: matmul
  problem: matmul_64
  source:
    repo: hicann/cann-samples
    commit: a934ed961db39999427f80612f6dd4c821822811
    path: Samples/1_Features/memory_optimization/full_load/README.md
    lines: [189]
    kernel: ../../instruction_optimization/n_buffer/main.asc
  measured:
    task_duration_us: 12.86
    pipe_us: {aic_mac: 0.885, aic_scalar: 1.581, aic_mte1: 0.581, aic_mte2: 5.713, aic_fixpipe: 1.216}
  reproducible: exact
  workload:
    kind: matmul
    mkn: [64, 256, 9000]
    dtype: bfloat16
    result_dtype: bfloat16
    b_layout: kn
    cores: 32
    split: {kind: tiles, order: rows_outer}
    base_mkn: [256, 64, 256]
    chunk_k: 256
    l1: {a: [0, 131072], b: [262144, 393216]}
    l0: {a: [0, 32768], b: [0, 32768]}
    unit_flag: false
    schedule: in_order
  work: {bytes_read: 5787648, bytes_written: 1152000, footprint_bytes: 5792768, aic: 32, macs: 147456000,
    macs_per_cycle: 4096}
  notes: >-
    B is transposed on its way to L0B.

- id: empty_1
  family: launch
  source: &grid_dim
    repo: mirror-cann/asc-devkit
    commit: 82b89a15f26329511fc7fbc807d5132a1f9b4ba7
    path: examples/05_simd_simt_hybrid/02_best_practices/simd_simt_grid_dim_config/README_en.md
  measured: {task_duration_us: 1.455}
  workload: {kind: empty, blocks: 1, calls: 1, threads: 2048}

- id: empty_32
  family: launch
  source: *grid_dim
  measured: {task_duration_us: 1.589}
  workload: {kind: empty, blocks: 32, calls: 1, threads: 2048}

- id: empty_64
  family: launch
  source: *grid_dim
  measured: {task_duration_us: 2.16}
  workload: {kind: empty, blocks: 64, calls: 1, threads: 2048}

- id: empty_128
  family: launch
  source: *grid_dim
  measured: {task_duration_us: 3.373}
  workload: {kind: empty, blocks: 128, calls: 1, threads: 2048}

- id: empty_1024
  family: launch
  source: *grid_dim
  measured: {task_duration_us: 15.996}
  workload: {kind: empty, blocks: 1024, calls: 1, threads: 2048}

- id: empty_32_twice
  family: launch
  source: *grid_dim
  measured: {task_duration_us: 1.78}
  workload: {kind: empty, blocks: 32, calls: 2, threads: 2048}

- id: empty_64_twice
  family: launch
  source: *grid_dim
  measured: {task_duration_us: 2.327}
  workload: {kind: empty, blocks: 64, calls: 2, threads: 2048}

- id: empty_1024_twice
  family: launch
  source: *grid_dim
  measured: {task_duration_us: 16.598}
  workload: {kind: empty, blocks: 1024, calls: 2, threads: 2048}

- id: pypto_softmax
  family: pypto
  source: &gym
    repo: hicann/pypto-gym
    commit: d05a37e4afa6bc4dc823931d8e4cd203fe0c9911
    path: cannbot-skills/ops/pypto-pro-op-kb/examples/samples
  measured: {core_us: {aiv: 31.8}, core_is: mean, pipe_us: {aiv_vec: 30.43}}
  reproducible: approximate
  workload: {kind: tile_operations, formula: softmax, rows: 8192, tile: [8, 1024], blocks: 32}
  notes: The addresses in UB are assumed. The pipe time is from its published ratio.

- id: pypto_silu
  family: pypto
  source: *gym
  measured: {core_us: {aiv: 22.2}, core_is: mean}
  reproducible: approximate
  workload: {kind: tile_operations, formula: silu, rows: 8192, tile: [8, 1024], blocks: 32}
  notes: The addresses in UB are assumed.

- id: pypto_affine
  family: pypto
  source: *gym
  measured: {core_us: {aiv: 14.7}, core_is: mean}
  reproducible: approximate
  workload: {kind: tile_operations, formula: affine, rows: 8192, tile: [8, 1024], blocks: 32}
  notes: The addresses in UB are assumed.

- id: pypto_rotary
  family: pypto
  source: *gym
  measured: {core_us: {aiv: 8.1}, core_is: mean, pipe_us: {aiv_vec: 7.14}}
  reproducible: approximate
  workload: {kind: tile_operations, formula: rotary, rows: 8192, tile: [16, 64], blocks: 32}
  notes: The addresses in UB are assumed. The pipe time is from its published ratio.
