# The cycle counts that PTO publishes for its tile operations, in the notation of vector.yaml. The programs follow
# TBinOp.hpp and TUnaryOp.hpp in include/pto/npu/a5 of the same commit. The source does not say whether a chip or the
# simulator produced the counts. An id ends in rows x vectors per row.

cases:
  - id: tadd_f32_1_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 55
    interval: unstated
    program: |
      loop 1 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vadd.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tadd_f32_3_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 60
    interval: unstated
    program: |
      loop 3 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vadd.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tadd_f32_5_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 62
    interval: unstated
    program: |
      loop 5 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vadd.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tadd_f32_10_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 67
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vadd.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tadd_f32_20_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 80
    interval: unstated
    program: |
      loop 20 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vadd.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tadd_f32_10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 65
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A)
        b = vlds.f32(B)
        y = vadd.f32(a, b, p)
        vsts.f32(Y, y, p)
      }
  - id: tadd_f32_2x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 65
    interval: unstated
    program: |
      loop 2 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_2x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 66
    interval: unstated
    program: |
      loop 2 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_2x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 82
    interval: unstated
    program: |
      loop 2 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_2x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 118
    interval: unstated
    program: |
      loop 2 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_3x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 72
    interval: unstated
    program: |
      loop 3 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_3x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 75
    interval: unstated
    program: |
      loop 3 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_3x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 104
    interval: unstated
    program: |
      loop 3 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_3x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 160
    interval: unstated
    program: |
      loop 3 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_10x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 121
    interval: unstated
    program: |
      loop 10 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_10x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 131
    interval: unstated
    program: |
      loop 10 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_10x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 245
    interval: unstated
    program: |
      loop 10 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_10x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 449
    interval: unstated
    program: |
      loop 10 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_20x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 191
    interval: unstated
    program: |
      loop 20 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_20x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 211
    interval: unstated
    program: |
      loop 20 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_20x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 450
    interval: unstated
    program: |
      loop 20 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tadd_f32_20x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tadd_fit/main.cpp"
    measured: 869
    interval: unstated
    program: |
      loop 20 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vadd.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_1_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 55
    interval: unstated
    program: |
      loop 1 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vsub.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsub_f32_3_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 60
    interval: unstated
    program: |
      loop 3 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vsub.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsub_f32_5_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 62
    interval: unstated
    program: |
      loop 5 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vsub.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsub_f32_10_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 67
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vsub.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsub_f32_20_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 80
    interval: unstated
    program: |
      loop 20 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vsub.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsub_f32_10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 65
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A)
        b = vlds.f32(B)
        y = vsub.f32(a, b, p)
        vsts.f32(Y, y, p)
      }
  - id: tsub_f32_2x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 65
    interval: unstated
    program: |
      loop 2 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_2x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 66
    interval: unstated
    program: |
      loop 2 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_2x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 82
    interval: unstated
    program: |
      loop 2 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_2x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 118
    interval: unstated
    program: |
      loop 2 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_3x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 72
    interval: unstated
    program: |
      loop 3 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_3x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 75
    interval: unstated
    program: |
      loop 3 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_3x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 104
    interval: unstated
    program: |
      loop 3 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_3x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 160
    interval: unstated
    program: |
      loop 3 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_10x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 121
    interval: unstated
    program: |
      loop 10 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_10x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 131
    interval: unstated
    program: |
      loop 10 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_10x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 245
    interval: unstated
    program: |
      loop 10 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_10x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 449
    interval: unstated
    program: |
      loop 10 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_20x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 191
    interval: unstated
    program: |
      loop 20 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_20x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 211
    interval: unstated
    program: |
      loop 20 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_20x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 450
    interval: unstated
    program: |
      loop 20 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsub_f32_20x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsub_fit/main.cpp"
    measured: 869
    interval: unstated
    program: |
      loop 20 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vsub.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_1_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 56
    interval: unstated
    program: |
      loop 1 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vmul.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tmul_f32_3_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 61
    interval: unstated
    program: |
      loop 3 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vmul.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tmul_f32_5_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 63
    interval: unstated
    program: |
      loop 5 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vmul.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tmul_f32_10_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 68
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vmul.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tmul_f32_20_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 80
    interval: unstated
    program: |
      loop 20 {
        p = plt.b32()
        a = vlds.f32(A++)
        b = vlds.f32(B++)
        y = vmul.f32(a, b, p)
        vsts.f32(Y++, y, p)
      }
  - id: tmul_f32_10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 66
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A)
        b = vlds.f32(B)
        y = vmul.f32(a, b, p)
        vsts.f32(Y, y, p)
      }
  - id: tmul_f32_2x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 66
    interval: unstated
    program: |
      loop 2 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_2x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 67
    interval: unstated
    program: |
      loop 2 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_2x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 82
    interval: unstated
    program: |
      loop 2 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_2x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 118
    interval: unstated
    program: |
      loop 2 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_3x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 73
    interval: unstated
    program: |
      loop 3 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_3x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 76
    interval: unstated
    program: |
      loop 3 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_3x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 104
    interval: unstated
    program: |
      loop 3 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_3x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 160
    interval: unstated
    program: |
      loop 3 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_10x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 122
    interval: unstated
    program: |
      loop 10 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_10x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 132
    interval: unstated
    program: |
      loop 10 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_10x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 245
    interval: unstated
    program: |
      loop 10 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_10x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 449
    interval: unstated
    program: |
      loop 10 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_20x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 192
    interval: unstated
    program: |
      loop 20 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_20x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 212
    interval: unstated
    program: |
      loop 20 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_20x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 450
    interval: unstated
    program: |
      loop 20 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tmul_f32_20x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tmul_fit/main.cpp"
    measured: 869
    interval: unstated
    program: |
      loop 20 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          b = vlds.f32(B)
          y = vmul.f32(a, b, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f16_1_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 69
    interval: unstated
    program: |
      loop 1 {
        p = plt.b16()
        a = vlds.f16(A++)
        y = vexp.f16(a, p)
        vsts.f16(Y++, y, p)
      }
  - id: texp_f16_5_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 86
    interval: unstated
    program: |
      loop 5 {
        p = plt.b16()
        a = vlds.f16(A++)
        y = vexp.f16(a, p)
        vsts.f16(Y++, y, p)
      }
  - id: texp_f16_10_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 103
    interval: unstated
    program: |
      loop 10 {
        p = plt.b16()
        a = vlds.f16(A++)
        y = vexp.f16(a, p)
        vsts.f16(Y++, y, p)
      }
  - id: texp_f16_3x1
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 77
    interval: unstated
    program: |
      loop 3 {
        loop 1 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vexp.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: texp_f16_3x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 102
    interval: unstated
    program: |
      loop 3 {
        loop 3 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vexp.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: texp_f16_3x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 183
    interval: unstated
    program: |
      loop 3 {
        loop 10 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vexp.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: texp_f16_10x1
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 102
    interval: unstated
    program: |
      loop 10 {
        loop 1 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vexp.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: texp_f16_10x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 183
    interval: unstated
    program: |
      loop 10 {
        loop 3 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vexp.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: texp_f16_10x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 463
    interval: unstated
    program: |
      loop 10 {
        loop 10 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vexp.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: texp_f32_10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 81
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A)
        y = vexp.f32(a, p)
        vsts.f32(Y, y, p)
      }
  - id: texp_f32_1_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 64
    interval: unstated
    program: |
      loop 1 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vexp.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: texp_f32_3_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 69
    interval: unstated
    program: |
      loop 3 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vexp.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: texp_f32_5_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 73
    interval: unstated
    program: |
      loop 5 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vexp.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: texp_f32_10_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 82
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vexp.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: texp_f32_20_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 102
    interval: unstated
    program: |
      loop 20 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vexp.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: texp_f32_2x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 73
    interval: unstated
    program: |
      loop 2 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_2x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 76
    interval: unstated
    program: |
      loop 2 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_2x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 101
    interval: unstated
    program: |
      loop 2 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_2x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 141
    interval: unstated
    program: |
      loop 2 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_3x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 80
    interval: unstated
    program: |
      loop 3 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_3x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 85
    interval: unstated
    program: |
      loop 3 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_3x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 122
    interval: unstated
    program: |
      loop 3 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_3x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 182
    interval: unstated
    program: |
      loop 3 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_10x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 129
    interval: unstated
    program: |
      loop 10 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_10x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 141
    interval: unstated
    program: |
      loop 10 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_10x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 262
    interval: unstated
    program: |
      loop 10 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_10x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 462
    interval: unstated
    program: |
      loop 10 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_20x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 199
    interval: unstated
    program: |
      loop 20 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_20x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 221
    interval: unstated
    program: |
      loop 20 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_20x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 462
    interval: unstated
    program: |
      loop 20 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: texp_f32_20x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/texp_fit/main.cpp"
    measured: 862
    interval: unstated
    program: |
      loop 20 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vexp.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f16_1_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 70
    interval: unstated
    program: |
      loop 1 {
        p = plt.b16()
        a = vlds.f16(A++)
        y = vsqrt.f16(a, p)
        vsts.f16(Y++, y, p)
      }
  - id: tsqrt_f16_5_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 87
    interval: unstated
    program: |
      loop 5 {
        p = plt.b16()
        a = vlds.f16(A++)
        y = vsqrt.f16(a, p)
        vsts.f16(Y++, y, p)
      }
  - id: tsqrt_f16_10_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 104
    interval: unstated
    program: |
      loop 10 {
        p = plt.b16()
        a = vlds.f16(A++)
        y = vsqrt.f16(a, p)
        vsts.f16(Y++, y, p)
      }
  - id: tsqrt_f16_3x1
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 78
    interval: unstated
    program: |
      loop 3 {
        loop 1 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vsqrt.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: tsqrt_f16_3x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 103
    interval: unstated
    program: |
      loop 3 {
        loop 3 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vsqrt.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: tsqrt_f16_3x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 184
    interval: unstated
    program: |
      loop 3 {
        loop 10 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vsqrt.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: tsqrt_f16_10x1
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 103
    interval: unstated
    program: |
      loop 10 {
        loop 1 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vsqrt.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: tsqrt_f16_10x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 184
    interval: unstated
    program: |
      loop 10 {
        loop 3 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vsqrt.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: tsqrt_f16_10x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 464
    interval: unstated
    program: |
      loop 10 {
        loop 10 {
          p = plt.b16()
          a = vlds.f16(A)
          y = vsqrt.f16(a, p)
          vsts.f16(Y, y, p)
        }
      }
  - id: tsqrt_f32_10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 82
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A)
        y = vsqrt.f32(a, p)
        vsts.f32(Y, y, p)
      }
  - id: tsqrt_f32_1_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 65
    interval: unstated
    program: |
      loop 1 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vsqrt.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsqrt_f32_3_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 70
    interval: unstated
    program: |
      loop 3 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vsqrt.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsqrt_f32_5_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 74
    interval: unstated
    program: |
      loop 5 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vsqrt.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsqrt_f32_10_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 83
    interval: unstated
    program: |
      loop 10 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vsqrt.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsqrt_f32_20_post
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 103
    interval: unstated
    program: |
      loop 20 {
        p = plt.b32()
        a = vlds.f32(A++)
        y = vsqrt.f32(a, p)
        vsts.f32(Y++, y, p)
      }
  - id: tsqrt_f32_2x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 74
    interval: unstated
    program: |
      loop 2 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_2x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 77
    interval: unstated
    program: |
      loop 2 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_2x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 102
    interval: unstated
    program: |
      loop 2 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_2x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 142
    interval: unstated
    program: |
      loop 2 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_3x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 81
    interval: unstated
    program: |
      loop 3 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_3x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 86
    interval: unstated
    program: |
      loop 3 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_3x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 123
    interval: unstated
    program: |
      loop 3 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_3x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 183
    interval: unstated
    program: |
      loop 3 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_10x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 130
    interval: unstated
    program: |
      loop 10 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_10x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 142
    interval: unstated
    program: |
      loop 10 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_10x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 263
    interval: unstated
    program: |
      loop 10 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_10x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 463
    interval: unstated
    program: |
      loop 10 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_20x2
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 200
    interval: unstated
    program: |
      loop 20 {
        loop 2 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_20x3
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 222
    interval: unstated
    program: |
      loop 20 {
        loop 3 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_20x10
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 463
    interval: unstated
    program: |
      loop 20 {
        loop 10 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: tsqrt_f32_20x20
    family: tile_op
    source: "hw-native-sys/pto-isa@3186c381:tests/costmodel/st_a5_fit/testcase/tsqrt_fit/main.cpp"
    measured: 863
    interval: unstated
    program: |
      loop 20 {
        loop 20 {
          p = plt.b32()
          a = vlds.f32(A)
          y = vsqrt.f32(a, p)
          vsts.f32(Y, y, p)
        }
      }
