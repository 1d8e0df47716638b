# Vector functions and their published cycle counts on the vendor's Ascend 950 simulator.
#
# `interval` says what `measured` counts:
#   vf          one call, with its start and drain
#   vf_steady   one call among several in a row; predicted as following another
#   vf_sum      the total of `calls` calls in a row; reported but not scored, since the caller's pace is unknown
#   unstated    predicted as one call
#
# `program` restates the source's code as machine instructions, in source order. Where the source does not show the
# compiled code (the order of unrolled copies, above all), that part is deduced. One statement to a line:
#   d, e = name.type.mode(a, p)   results and register operands; names that start with p are masks. A conversion's type
#                                 is from>to. The mode strideN gives a gather or scatter indices N elements apart.
#   vsts.f32(A++, v, p)           a capital starts the name of a UB buffer, and ++ post-increments its pointer
#   mem_bar KIND                  a barrier, such as vst_vld
#   STATEMENT xN                  the statement N times
#   repeat N { ... }              the block N times, without a loop
#   loop N { ... }                a hardware loop
#   loop N unroll U { ... }       each pass runs every statement U times, with its own copy of each register that the
#                                 body writes before reading; the iterations left over follow the loop

cases:
  - id: gelu_poly_i16_u1
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 446
    interval: vf
    program: |
      p = pset.b32()
      loop 16 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vmuls.f32(v0, p)
        v2 = vmins.f32(v2, p)
        v2 = vmaxs.f32(v2, p)
        v3 = vmul.f32(v2, v2, p)
        v4 = vmuls.f32(v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v2, p)
        v5 = vadds.f32(v3, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vdiv.f32(v4, v5, p)
        v5 = vadds.f32(v5, p)
        v6 = vmul.f32(v5, v1, p)
        vsts.f32(B, v6, p)
      }
  - id: gelu_poly_i64_u1
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 1502
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vmuls.f32(v0, p)
        v2 = vmins.f32(v2, p)
        v2 = vmaxs.f32(v2, p)
        v3 = vmul.f32(v2, v2, p)
        v4 = vmuls.f32(v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v2, p)
        v5 = vadds.f32(v3, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vdiv.f32(v4, v5, p)
        v5 = vadds.f32(v5, p)
        v6 = vmul.f32(v5, v1, p)
        vsts.f32(B, v6, p)
      }
  - id: gelu_poly_i96_u1
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 2245
    interval: vf
    program: |
      p = pset.b32()
      loop 96 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vmuls.f32(v0, p)
        v2 = vmins.f32(v2, p)
        v2 = vmaxs.f32(v2, p)
        v3 = vmul.f32(v2, v2, p)
        v4 = vmuls.f32(v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v2, p)
        v5 = vadds.f32(v3, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vdiv.f32(v4, v5, p)
        v5 = vadds.f32(v5, p)
        v6 = vmul.f32(v5, v1, p)
        vsts.f32(B, v6, p)
      }
  - id: gelu_i16_u1
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 187
    interval: vf
    program: |
      p = pset.b32()
      loop 16 {
        v1 = vlds.f32(A)
        v2 = vabs.f32(v1, p)
        v3 = vmuls.f32(v2, p)
        v4 = vmuls.f32(v1, p)
        v5 = vexp.f32(v4, p)
        v6 = vmul.f32(v1, v5, p)
        v7 = vsub.f32(v1, v2, p)
        v8 = vmul.f32(v7, v6, p)
        v9 = vexp.f32(v3, p)
        v9 = vadds.f32(v9, p)
        v10 = vdiv.f32(v8, v9, p)
        vsts.f32(B, v10, p)
      }
  - id: online_update_i64_u1
    family: softmax
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 443
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        v1 = vlds.f32(A)
        v2 = vlds.f32(B)
        v3 = vmax.f32(v1, v2, p)
        vsts.f32(E, v3, p)
        v4 = vsub.f32(v1, v3, p)
        v5 = vexp.f32(v4, p)
        vsts.f32(F, v5, p)
        v6 = vsub.f32(v2, v3, p)
        v7 = vexp.f32(v6, p)
        vsts.f32(G, v7, p)
        v8 = vlds.f32(C)
        v9 = vmul.f32(v5, v8, p)
        v10 = vlds.f32(D)
        v11 = vmul.f32(v10, v7, p)
        v12 = vadd.f32(v9, v11, p)
        vsts.f32(H, v12, p)
      }
  - id: probe_src_fanout
    family: register_probe
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 285
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        v1 = vlds.f32(A)
        v2 = vadds.f32(v1, p)
        v3 = vadds.f32(v1, p)
        v4 = vadds.f32(v1, p)
        v5 = vadds.f32(v1, p)
        v6 = vadd.f32(v2, v3, p)
        v7 = vadd.f32(v4, v5, p)
        v8 = vadd.f32(v6, v7, p)
        vsts.f32(B, v8, p)
      }
  - id: probe_branch_live_range
    family: register_probe
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 221
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        v1 = vlds.f32(A)
        v2 = vlds.f32(C)
        v3 = vadds.f32(v1, p)
        v4 = vadds.f32(v1, p)
        v5 = vadd.f32(v3, v2, p)
        v6 = vadd.f32(v4, v2, p)
        v7 = vadd.f32(v5, v6, p)
        vsts.f32(B, v7, p)
      }
  - id: probe_store_capture_reuse
    family: register_probe
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 319
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        v1 = vlds.f32(A)
        v1 = vadds.f32(v1, p) x4
        vsts.f32(B, v1, p)
        v1 = vlds.f32(C)
        v1 = vadds.f32(v1, p) x4
        vsts.f32(D, v1, p)
      }
  - id: vadds_longchain_i16_1x512
    family: long_chain
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 21823
    interval: vf
    program: |
      p = pset.b32()
      loop 16 {
        v1 = vlds.f32(A)
        v1 = vadds.f32(v1, p) x512
        vsts.f32(B, v1, p)
      }
  - id: vadds_longchain_i64_8x64
    family: long_chain
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 37281
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        v1 = vlds.f32(A)
        v1 = vadds.f32(v1, p) x64
        vsts.f32(T0, v1, p)
      }
      mem_bar vst_vld
      repeat 3 {
        loop 64 {
          v1 = vlds.f32(T0)
          v1 = vadds.f32(v1, p) x64
          vsts.f32(T1, v1, p)
        }
        mem_bar vst_vld
        loop 64 {
          v1 = vlds.f32(T1)
          v1 = vadds.f32(v1, p) x64
          vsts.f32(T0, v1, p)
        }
        mem_bar vst_vld
      }
      loop 64 {
        v1 = vlds.f32(T0)
        v1 = vadds.f32(v1, p) x64
        vsts.f32(B, v1, p)
      }
  - id: vadds_longchain_i128_128x4
    family: long_chain
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 36641
    interval: vf
    program: |
      p = pset.b32()
      loop 128 {
        v1 = vlds.f32(A)
        v1 = vadds.f32(v1, p) x4
        vsts.f32(T0, v1, p)
      }
      mem_bar vst_vld
      repeat 63 {
        loop 128 {
          v1 = vlds.f32(T0)
          v1 = vadds.f32(v1, p) x4
          vsts.f32(T1, v1, p)
        }
        mem_bar vst_vld
        loop 128 {
          v1 = vlds.f32(T1)
          v1 = vadds.f32(v1, p) x4
          vsts.f32(T0, v1, p)
        }
        mem_bar vst_vld
      }
      loop 128 {
        v1 = vlds.f32(T0)
        v1 = vadds.f32(v1, p) x4
        vsts.f32(B, v1, p)
      }
  - id: vexp_longchain_i16_1x512
    family: long_chain
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 95492
    interval: vf
    program: |
      p = pset.b32()
      loop 16 {
        v1 = vlds.f32(A)
        v1 = vexp.f32(v1, p) x512
        vsts.f32(B, v1, p)
      }
  - id: gelu_poly_i96_u2
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 2021
    interval: vf
    program: |
      p = pset.b32()
      loop 96 unroll 2 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vmuls.f32(v0, p)
        v2 = vmins.f32(v2, p)
        v2 = vmaxs.f32(v2, p)
        v3 = vmul.f32(v2, v2, p)
        v4 = vmuls.f32(v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v2, p)
        v5 = vadds.f32(v3, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vdiv.f32(v4, v5, p)
        v5 = vadds.f32(v5, p)
        v6 = vmul.f32(v5, v1, p)
        vsts.f32(B, v6, p)
      }
  - id: gelu_poly_i96_u4
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 1712
    interval: vf
    program: |
      p = pset.b32()
      loop 96 unroll 4 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vmuls.f32(v0, p)
        v2 = vmins.f32(v2, p)
        v2 = vmaxs.f32(v2, p)
        v3 = vmul.f32(v2, v2, p)
        v4 = vmuls.f32(v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v2, p)
        v5 = vadds.f32(v3, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vdiv.f32(v4, v5, p)
        v5 = vadds.f32(v5, p)
        v6 = vmul.f32(v5, v1, p)
        vsts.f32(B, v6, p)
      }
  - id: gelu_poly_i96_u8
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 1718
    interval: vf
    program: |
      p = pset.b32()
      loop 96 unroll 8 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vmuls.f32(v0, p)
        v2 = vmins.f32(v2, p)
        v2 = vmaxs.f32(v2, p)
        v3 = vmul.f32(v2, v2, p)
        v4 = vmuls.f32(v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v3, p)
        v4 = vadds.f32(v4, p)
        v4 = vmul.f32(v4, v2, p)
        v5 = vadds.f32(v3, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vmul.f32(v5, v3, p)
        v5 = vadds.f32(v5, p)
        v5 = vdiv.f32(v4, v5, p)
        v5 = vadds.f32(v5, p)
        v6 = vmul.f32(v5, v1, p)
        vsts.f32(B, v6, p)
      }
  - id: silu_i16_u1
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 160
    interval: vf
    program: |
      p = pset.b32()
      loop 16 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vexp.f32(v1, p)
        v2 = vadds.f32(v2, p)
        v3 = vmuls.f32(v0, p)
        v3 = vadds.f32(v3, p)
        v4 = vdiv.f32(v3, v2, p)
        v5 = vmul.f32(v0, v4, p)
        vsts.f32(B, v5, p)
      }
  - id: silu_i64_u1
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 386
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vexp.f32(v1, p)
        v2 = vadds.f32(v2, p)
        v3 = vmuls.f32(v0, p)
        v3 = vadds.f32(v3, p)
        v4 = vdiv.f32(v3, v2, p)
        v5 = vmul.f32(v0, v4, p)
        vsts.f32(B, v5, p)
      }
  - id: silu_i96_u1
    family: activation
    source: "wang-chonghao/VfSimulator@63c3583:regression_suite/cases/cost_model_regression_cases.json"
    measured: 538
    interval: vf
    program: |
      p = pset.b32()
      loop 96 {
        v0 = vlds.f32(A)
        v1 = vmuls.f32(v0, p)
        v2 = vexp.f32(v1, p)
        v2 = vadds.f32(v2, p)
        v3 = vmuls.f32(v0, p)
        v3 = vadds.f32(v3, p)
        v4 = vdiv.f32(v3, v2, p)
        v5 = vmul.f32(v0, v4, p)
        vsts.f32(B, v5, p)
      }
  - id: axpy_baseline
    family: elementwise
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 625
    interval: vf_steady
    program: |
      loop 305 {
        p = plt.b32()
        x = vlds.f32(X)
        y = vlds.f32(Y)
        t = vmuls.f32(x, p)
        t = vadd.f32(t, y, p)
        vsts.f32(Z, t, p)
      }
  - id: axpy_unroll4
    family: elementwise
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 646
    interval: vf_steady
    program: |
      loop 77 {
        p0 = plt.b32()
        x0 = vlds.f32(X)
        y0 = vlds.f32(Y)
        p1 = plt.b32()
        x1 = vlds.f32(X)
        y1 = vlds.f32(Y)
        p2 = plt.b32()
        x2 = vlds.f32(X)
        y2 = vlds.f32(Y)
        p3 = plt.b32()
        x3 = vlds.f32(X)
        y3 = vlds.f32(Y)
        t0 = vmuls.f32(x0, p0)
        t0 = vadd.f32(t0, y0, p0)
        t1 = vmuls.f32(x1, p1)
        t1 = vadd.f32(t1, y1, p1)
        t2 = vmuls.f32(x2, p2)
        t2 = vadd.f32(t2, y2, p2)
        t3 = vmuls.f32(x3, p3)
        t3 = vadd.f32(t3, y3, p3)
        vsts.f32(Z, t0, p0)
        vsts.f32(Z, t1, p1)
        vsts.f32(Z, t2, p2)
        vsts.f32(Z, t3, p3)
      }
  - id: axpy_pragma4
    family: elementwise
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 640
    interval: vf_steady
    program: |
      loop 305 unroll 4 {
        p = plt.b32()
        x = vlds.f32(X)
        y = vlds.f32(Y)
        t = vmuls.f32(x, p)
        t = vadd.f32(t, y, p)
        vsts.f32(Z, t, p)
      }
  - id: reduce_max_ra_baseline
    family: reduce
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 510
    interval: vf_steady
    program: |
      pb = pset.b8()
      loop 4 {
        p = plt.b32()
        a0 = vdups.f32(pb)
        loop 78 {
          x0 = vlds.f32(X)
          a0 = vmax.f32(a0, x0, p)
        }
        vsts.f32(Z, a0, p)
      }
  - id: reduce_max_ra_unroll4
    family: reduce
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 358
    interval: vf_steady
    program: |
      pb = pset.b8()
      loop 4 {
        p = plt.b32()
        a0 = vdups.f32(pb)
        a1 = vdups.f32(pb)
        a2 = vdups.f32(pb)
        a3 = vdups.f32(pb)
        loop 19 {
          x0 = vlds.f32(X)
          x1 = vlds.f32(X)
          x2 = vlds.f32(X)
          x3 = vlds.f32(X)
          a0 = vmax.f32(a0, x0, p)
          a1 = vmax.f32(a1, x1, p)
          a2 = vmax.f32(a2, x2, p)
          a3 = vmax.f32(a3, x3, p)
        }
        loop 2 {
          x0 = vlds.f32(X)
          a0 = vmax.f32(a0, x0, p)
        }
        a0 = vmax.f32(a0, a1, p)
        a2 = vmax.f32(a2, a3, p)
        a0 = vmax.f32(a0, a2, p)
        vsts.f32(Z, a0, p)
      }
  - id: reduce_max_ra_pragma4
    family: reduce
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 524
    interval: vf_steady
    program: |
      pb = pset.b8()
      loop 4 {
        p = plt.b32()
        a0 = vdups.f32(pb)
        loop 78 unroll 4 {
          x0 = vlds.f32(X)
          a0 = vmax.f32(a0, x0, p)
        }
        vsts.f32(Z, a0, p)
      }
  - id: reduce_max_ar_baseline
    family: reduce
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 699
    interval: vf_steady
    program: |
      pa = pset.b32()
      pb = pset.b8()
      loop 78 {
        a0 = vdups.f32(pb)
        loop 4 {
          p = plt.b32()
          x0 = vlds.f32(X)
          t0 = vmax.f32(a0, x0, p)
          a0 = vsel.f32(t0, a0, p)
        }
        r0 = vcmax.f32(a0, pa)
        vstus.f32(Z++, r0)
      }
      vstas.f32(Z++)
  - id: reduce_max_ar_unroll4
    family: reduce
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 592
    interval: vf_steady
    program: |
      pa = pset.b32()
      pb = pset.b8()
      loop 19 {
        a0 = vdups.f32(pb)
        a1 = vdups.f32(pb)
        a2 = vdups.f32(pb)
        a3 = vdups.f32(pb)
        loop 4 {
          p = plt.b32()
          x0 = vlds.f32(X)
          x1 = vlds.f32(X)
          x2 = vlds.f32(X)
          x3 = vlds.f32(X)
          t0 = vmax.f32(a0, x0, p)
          a0 = vsel.f32(t0, a0, p)
          t1 = vmax.f32(a1, x1, p)
          a1 = vsel.f32(t1, a1, p)
          t2 = vmax.f32(a2, x2, p)
          a2 = vsel.f32(t2, a2, p)
          t3 = vmax.f32(a3, x3, p)
          a3 = vsel.f32(t3, a3, p)
        }
        r0 = vcmax.f32(a0, pa)
        vstus.f32(Z++, r0)
        r1 = vcmax.f32(a1, pa)
        vstus.f32(Z++, r1)
        r2 = vcmax.f32(a2, pa)
        vstus.f32(Z++, r2)
        r3 = vcmax.f32(a3, pa)
        vstus.f32(Z++, r3)
      }
      loop 2 {
        a0 = vdups.f32(pb)
        loop 4 {
          p = plt.b32()
          x0 = vlds.f32(X)
          t0 = vmax.f32(a0, x0, p)
          a0 = vsel.f32(t0, a0, p)
        }
        r0 = vcmax.f32(a0, pa)
        vstus.f32(Z++, r0)
      }
      vstas.f32(Z++)
  - id: reduce_max_ar_pragma4
    family: reduce
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 699
    interval: vf_steady
    program: |
      pa = pset.b32()
      pb = pset.b8()
      loop 78 {
        a0 = vdups.f32(pb)
        loop 4 {
          p = plt.b32()
          x0 = vlds.f32(X)
          t0 = vmax.f32(a0, x0, p)
          a0 = vsel.f32(t0, a0, p)
        }
        r0 = vcmax.f32(a0, pa)
        vstus.f32(Z++, r0)
      }
      vstas.f32(Z++)
  - id: broadcast_tail_per_row
    family: broadcast
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 1247
    interval: vf_sum
    calls: 17
    program: |
      loop 11 {
        p = plt.b32()
        x = vlds.f32(X)
        y = vadds.f32(x, p)
        vsts.f32(Y, y, p)
      }
  - id: broadcast_tail_brc
    family: broadcast
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 356
    interval: vf
    program: |
      loop 17 {
        a = vlds.f32.brc(A)
        loop 11 {
          p = plt.b32()
          x = vlds.f32(X)
          y = vadd.f32(x, a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: broadcast_head_per_row
    family: broadcast
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 839
    interval: vf_sum
    calls: 17
    program: |
      loop 11 {
        p = plt.b32()
        x = vlds.f32(X)
        a = vlds.f32(A)
        y = vadd.f32(x, a, p)
        vsts.f32(Y, y, p)
      }
  - id: broadcast_head_nm
    family: broadcast
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 275
    interval: vf
    program: |
      loop 11 {
        p = plt.b32()
        a = vlds.f32(A)
        loop 17 {
          x = vlds.f32(X)
          y = vadd.f32(x, a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: broadcast_head_mn
    family: broadcast
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 442
    interval: vf
    program: |
      loop 17 {
        loop 11 {
          p = plt.b32()
          a = vlds.f32(A)
          x = vlds.f32(X)
          y = vadd.f32(x, a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: broadcast_mid_per_row
    family: broadcast
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 1168
    interval: vf_sum
    calls: 24
    program: |
      loop 11 {
        p = plt.b32()
        x = vlds.f32(X)
        a = vlds.f32(A)
        y = vadd.f32(x, a, p)
        vsts.f32(Y, y, p)
      }
  - id: broadcast_mid_nb
    family: broadcast
    source: "hicann/cann-samples@a934ed9:Samples/2_Performance/simd_vf_story/README.md"
    measured: 884
    interval: vf_sum
    calls: 8
    program: |
      loop 11 {
        p = plt.b32()
        a = vlds.f32(A)
        loop 3 {
          x = vlds.f32(X)
          y = vadd.f32(x, a, p)
          vsts.f32(Y, y, p)
        }
      }
  - id: softmax_expdif_mulcvt_u1
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 713
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 128 {
        x0 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        e0 = vexpdif.f32(x0, m0, p8)
        c0 = vmulscvt.f32>f16(e0, p32)
        c0 = vpack.u32>u16(c0)
        vsstb.f16(N++, c0, ph)
        s0 = vadd.f32(e0, s0, p8)
      }
      vsts.f32(R, s0, p8)
  - id: softmax_expdif_mulcvt_u2
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 609
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 64 {
        x0 = vld.f32(S)
        x1 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        x1 = vmuls.f32(x1, p16)
        e0 = vexpdif.f32(x0, m0, p8)
        e1 = vexpdif.f32(x1, m0, p8)
        c0 = vmulscvt.f32>f16(e0, p32)
        c1 = vmulscvt.f32>f16(e1, p32)
        c0 = vpack.u32>u16(c0)
        c1 = vpack.u32>u16(c1)
        vsstb.f16(N++, c0, ph)
        vsstb.f16(N++, c1, ph)
        s0 = vadd.f32(e0, s0, p8)
        s1 = vadd.f32(e1, s1, p8)
      }
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: softmax_expdif_mulcvt_u4
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 594
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      s2 = vdups.f32(p8)
      s3 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 32 {
        x0 = vld.f32(S)
        x1 = vld.f32(S)
        x2 = vld.f32(S)
        x3 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        x1 = vmuls.f32(x1, p16)
        x2 = vmuls.f32(x2, p16)
        x3 = vmuls.f32(x3, p16)
        e0 = vexpdif.f32(x0, m0, p8)
        e1 = vexpdif.f32(x1, m0, p8)
        e2 = vexpdif.f32(x2, m0, p8)
        e3 = vexpdif.f32(x3, m0, p8)
        c0 = vmulscvt.f32>f16(e0, p32)
        c1 = vmulscvt.f32>f16(e1, p32)
        c2 = vmulscvt.f32>f16(e2, p32)
        c3 = vmulscvt.f32>f16(e3, p32)
        c0 = vpack.u32>u16(c0)
        c1 = vpack.u32>u16(c1)
        c2 = vpack.u32>u16(c2)
        c3 = vpack.u32>u16(c3)
        vsstb.f16(N++, c0, ph)
        vsstb.f16(N++, c1, ph)
        vsstb.f16(N++, c2, ph)
        vsstb.f16(N++, c3, ph)
        s0 = vadd.f32(e0, s0, p8)
        s1 = vadd.f32(e1, s1, p8)
        s2 = vadd.f32(e2, s2, p8)
        s3 = vadd.f32(e3, s3, p8)
      }
      s0 = vadd.f32(s1, s0, p8)
      s1 = vadd.f32(s3, s2, p8)
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: softmax_sub_exp_mulcvt_u1
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 701
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 128 {
        x0 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        d0 = vsub.f32(x0, m0, p32)
        e0 = vexp.f32(d0, p32)
        c0 = vmulscvt.f32>f16(e0, p32)
        c0 = vpack.u32>u16(c0)
        vsstb.f16(N++, c0, ph)
        s0 = vadd.f32(e0, s0, p8)
      }
      vsts.f32(R, s0, p8)
  - id: softmax_sub_exp_mulcvt_u2
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 668
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 64 {
        x0 = vld.f32(S)
        x1 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        x1 = vmuls.f32(x1, p16)
        d0 = vsub.f32(x0, m0, p32)
        d1 = vsub.f32(x1, m0, p32)
        e0 = vexp.f32(d0, p32)
        e1 = vexp.f32(d1, p32)
        c0 = vmulscvt.f32>f16(e0, p32)
        c1 = vmulscvt.f32>f16(e1, p32)
        c0 = vpack.u32>u16(c0)
        c1 = vpack.u32>u16(c1)
        vsstb.f16(N++, c0, ph)
        vsstb.f16(N++, c1, ph)
        s0 = vadd.f32(e0, s0, p8)
        s1 = vadd.f32(e1, s1, p8)
      }
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: softmax_sub_exp_mulcvt_u4
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 660
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      s2 = vdups.f32(p8)
      s3 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 32 {
        x0 = vld.f32(S)
        x1 = vld.f32(S)
        x2 = vld.f32(S)
        x3 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        x1 = vmuls.f32(x1, p16)
        x2 = vmuls.f32(x2, p16)
        x3 = vmuls.f32(x3, p16)
        d0 = vsub.f32(x0, m0, p32)
        d1 = vsub.f32(x1, m0, p32)
        d2 = vsub.f32(x2, m0, p32)
        d3 = vsub.f32(x3, m0, p32)
        e0 = vexp.f32(d0, p32)
        e1 = vexp.f32(d1, p32)
        e2 = vexp.f32(d2, p32)
        e3 = vexp.f32(d3, p32)
        c0 = vmulscvt.f32>f16(e0, p32)
        c1 = vmulscvt.f32>f16(e1, p32)
        c2 = vmulscvt.f32>f16(e2, p32)
        c3 = vmulscvt.f32>f16(e3, p32)
        c0 = vpack.u32>u16(c0)
        c1 = vpack.u32>u16(c1)
        c2 = vpack.u32>u16(c2)
        c3 = vpack.u32>u16(c3)
        vsstb.f16(N++, c0, ph)
        vsstb.f16(N++, c1, ph)
        vsstb.f16(N++, c2, ph)
        vsstb.f16(N++, c3, ph)
        s0 = vadd.f32(e0, s0, p8)
        s1 = vadd.f32(e1, s1, p8)
        s2 = vadd.f32(e2, s2, p8)
        s3 = vadd.f32(e3, s3, p8)
      }
      s0 = vadd.f32(s1, s0, p8)
      s1 = vadd.f32(s3, s2, p8)
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: softmax_expdif_mulcvt_u2_abcabc
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 579
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 64 {
        x0 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        e0 = vexpdif.f32(x0, m0, p8)
        c0 = vmulscvt.f32>f16(e0, p32)
        c0 = vpack.u32>u16(c0)
        vsstb.f16(N++, c0, ph)
        s0 = vadd.f32(e0, s0, p8)
        x1 = vld.f32(S)
        x1 = vmuls.f32(x1, p16)
        e1 = vexpdif.f32(x1, m0, p8)
        c1 = vmulscvt.f32>f16(e1, p32)
        c1 = vpack.u32>u16(c1)
        vsstb.f16(N++, c1, ph)
        s1 = vadd.f32(e1, s1, p8)
      }
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: softmax_expdif_mulcvt_u4_abcabc
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 593
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      s2 = vdups.f32(p8)
      s3 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 32 {
        x0 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        e0 = vexpdif.f32(x0, m0, p8)
        c0 = vmulscvt.f32>f16(e0, p32)
        c0 = vpack.u32>u16(c0)
        vsstb.f16(N++, c0, ph)
        s0 = vadd.f32(e0, s0, p8)
        x1 = vld.f32(S)
        x1 = vmuls.f32(x1, p16)
        e1 = vexpdif.f32(x1, m0, p8)
        c1 = vmulscvt.f32>f16(e1, p32)
        c1 = vpack.u32>u16(c1)
        vsstb.f16(N++, c1, ph)
        s1 = vadd.f32(e1, s1, p8)
        x2 = vld.f32(S)
        x2 = vmuls.f32(x2, p16)
        e2 = vexpdif.f32(x2, m0, p8)
        c2 = vmulscvt.f32>f16(e2, p32)
        c2 = vpack.u32>u16(c2)
        vsstb.f16(N++, c2, ph)
        s2 = vadd.f32(e2, s2, p8)
        x3 = vld.f32(S)
        x3 = vmuls.f32(x3, p16)
        e3 = vexpdif.f32(x3, m0, p8)
        c3 = vmulscvt.f32>f16(e3, p32)
        c3 = vpack.u32>u16(c3)
        vsstb.f16(N++, c3, ph)
        s3 = vadd.f32(e3, s3, p8)
      }
      s0 = vadd.f32(s1, s0, p8)
      s1 = vadd.f32(s3, s2, p8)
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: softmax_sub_exp_mulcvt_u2_abcabc
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 690
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 64 {
        x0 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        d0 = vsub.f32(x0, m0, p32)
        e0 = vexp.f32(d0, p32)
        c0 = vmulscvt.f32>f16(e0, p32)
        c0 = vpack.u32>u16(c0)
        vsstb.f16(N++, c0, ph)
        s0 = vadd.f32(e0, s0, p8)
        x1 = vld.f32(S)
        x1 = vmuls.f32(x1, p16)
        d1 = vsub.f32(x1, m0, p32)
        e1 = vexp.f32(d1, p32)
        c1 = vmulscvt.f32>f16(e1, p32)
        c1 = vpack.u32>u16(c1)
        vsstb.f16(N++, c1, ph)
        s1 = vadd.f32(e1, s1, p8)
      }
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: softmax_sub_exp_mulcvt_u4_abcabc
    family: softmax
    source: "wang-chonghao/VfSimulator@9f12d5a:cce_code/softmax/README.md"
    measured: 696
    interval: vf
    program: |
      p8 = pset.b8()
      p16 = pset.b16()
      m0 = vlds.f32(S)
      m1 = vlds.f32(S)
      m2 = vlds.f32(S)
      m3 = vlds.f32(S)
      loop 31 {
        x = vlds.f32(S0++)
        m0 = vmax.f32(m0, x, p16)
        x = vlds.f32(S1++)
        m1 = vmax.f32(m1, x, p16)
        x = vlds.f32(S2++)
        m2 = vmax.f32(m2, x, p16)
        x = vlds.f32(S3++)
        m3 = vmax.f32(m3, x, p16)
      }
      m0 = vmax.f32(m0, m1, p16)
      m2 = vmax.f32(m2, m3, p16)
      m0 = vmax.f32(m0, m2, p16)
      vsts.f32(M, m0, p16)
      m0 = vmuls.f32(m0, p16)
      s0 = vdups.f32(p8)
      s1 = vdups.f32(p8)
      s2 = vdups.f32(p8)
      s3 = vdups.f32(p8)
      p32 = pset.b32()
      ph = pset.b16()
      loop 32 {
        x0 = vld.f32(S)
        x0 = vmuls.f32(x0, p16)
        d0 = vsub.f32(x0, m0, p32)
        e0 = vexp.f32(d0, p32)
        c0 = vmulscvt.f32>f16(e0, p32)
        c0 = vpack.u32>u16(c0)
        vsstb.f16(N++, c0, ph)
        s0 = vadd.f32(e0, s0, p8)
        x1 = vld.f32(S)
        x1 = vmuls.f32(x1, p16)
        d1 = vsub.f32(x1, m0, p32)
        e1 = vexp.f32(d1, p32)
        c1 = vmulscvt.f32>f16(e1, p32)
        c1 = vpack.u32>u16(c1)
        vsstb.f16(N++, c1, ph)
        s1 = vadd.f32(e1, s1, p8)
        x2 = vld.f32(S)
        x2 = vmuls.f32(x2, p16)
        d2 = vsub.f32(x2, m0, p32)
        e2 = vexp.f32(d2, p32)
        c2 = vmulscvt.f32>f16(e2, p32)
        c2 = vpack.u32>u16(c2)
        vsstb.f16(N++, c2, ph)
        s2 = vadd.f32(e2, s2, p8)
        x3 = vld.f32(S)
        x3 = vmuls.f32(x3, p16)
        d3 = vsub.f32(x3, m0, p32)
        e3 = vexp.f32(d3, p32)
        c3 = vmulscvt.f32>f16(e3, p32)
        c3 = vpack.u32>u16(c3)
        vsstb.f16(N++, c3, ph)
        s3 = vadd.f32(e3, s3, p8)
      }
      s0 = vadd.f32(s1, s0, p8)
      s1 = vadd.f32(s3, s2, p8)
      s0 = vadd.f32(s0, s1, p8)
      vsts.f32(R, s0, p8)
  - id: membar_single
    family: mem_bar
    source: "tilesim/VfSimulator@9d3f5d2:docs/validation/membar_timing_summary.json"
    measured: 110
    interval: vf
    program: |
      p = pset.b32()
      r = vlds.f32(A)
      mem_bar vld_vst
      vsts.f32(T, r, p) x8
      mem_bar vst_vld
      s = vlds.f32(T)
      repeat 7 {
        x = vlds.f32(T)
        s = vadd.f32(s, x, p)
      }
      vsts.f32(Y, s, p)
  - id: membar_clustered8
    family: mem_bar
    source: "tilesim/VfSimulator@9d3f5d2:docs/validation/membar_timing_summary.json"
    measured: 336
    interval: vf
    program: |
      p = pset.b32()
      r = vlds.f32(A)
      mem_bar vld_vst x8
      vsts.f32(T, r, p) x8
      mem_bar vst_vld x8
      s = vlds.f32(T)
      repeat 7 {
        x = vlds.f32(T)
        s = vadd.f32(s, x, p)
      }
      vsts.f32(Y, s, p)
  - id: post_update_u1
    family: post_update
    source: "tilesim/VfSimulator@3c02e0b:docs/post_update_address_dependency_plan.md"
    measured: 188
    interval: vf
    program: |
      p = pset.b32()
      loop 64 {
        a0 = vlds.f32(A++)
        b0 = vlds.f32(B++)
        t0 = vadd.f32(a0, b0, p)
        c0 = vlds.f32(C++)
        y0 = vmul.f32(t0, c0, p)
        vsts.f32(Y++, y0, p)
      }
  - id: post_update_u2
    family: post_update
    source: "tilesim/VfSimulator@3c02e0b:docs/post_update_address_dependency_plan.md"
    measured: 187
    interval: vf
    program: |
      p = pset.b32()
      loop 32 {
        a0 = vlds.f32(A++)
        a1 = vlds.f32(A++)
        b0 = vlds.f32(B++)
        b1 = vlds.f32(B++)
        t0 = vadd.f32(a0, b0, p)
        t1 = vadd.f32(a1, b1, p)
        c0 = vlds.f32(C++)
        c1 = vlds.f32(C++)
        y0 = vmul.f32(t0, c0, p)
        y1 = vmul.f32(t1, c1, p)
        vsts.f32(Y++, y0, p)
        vsts.f32(Y++, y1, p)
      }
  - id: post_update_u4
    family: post_update
    source: "tilesim/VfSimulator@3c02e0b:docs/post_update_address_dependency_plan.md"
    measured: 277
    interval: vf
    program: |
      p = pset.b32()
      loop 16 {
        a0 = vlds.f32(A++)
        a1 = vlds.f32(A++)
        a2 = vlds.f32(A++)
        a3 = vlds.f32(A++)
        b0 = vlds.f32(B++)
        b1 = vlds.f32(B++)
        b2 = vlds.f32(B++)
        b3 = vlds.f32(B++)
        t0 = vadd.f32(a0, b0, p)
        t1 = vadd.f32(a1, b1, p)
        t2 = vadd.f32(a2, b2, p)
        t3 = vadd.f32(a3, b3, p)
        c0 = vlds.f32(C++)
        c1 = vlds.f32(C++)
        c2 = vlds.f32(C++)
        c3 = vlds.f32(C++)
        y0 = vmul.f32(t0, c0, p)
        y1 = vmul.f32(t1, c1, p)
        y2 = vmul.f32(t2, c2, p)
        y3 = vmul.f32(t3, c3, p)
        vsts.f32(Y++, y0, p)
        vsts.f32(Y++, y1, p)
        vsts.f32(Y++, y2, p)
        vsts.f32(Y++, y3, p)
      }
  - id: backlog_same
    family: post_update
    source: "tilesim/VfSimulator@3c02e0b:docs/post_update_address_dependency_plan.md"
    measured: 157
    interval: vf
    program: |
      p = pset.b32()
      x = vlds.f32(A)
      x = vadds.f32(x, p) x24
      vsts.f32(T, x, p)
      mem_bar vst_vld
      loop 2 {
        a0 = vlds.f32(A++)
        a1 = vlds.f32(A++)
        a2 = vlds.f32(A++)
        a3 = vlds.f32(A++)
        a4 = vlds.f32(A++)
        a5 = vlds.f32(A++)
        a6 = vlds.f32(A++)
        a7 = vlds.f32(A++)
        vsts.f32(Y, a0, p)
        vsts.f32(Y, a1, p)
        vsts.f32(Y, a2, p)
        vsts.f32(Y, a3, p)
        vsts.f32(Y, a4, p)
        vsts.f32(Y, a5, p)
        vsts.f32(Y, a6, p)
        vsts.f32(Y, a7, p)
      }
  - id: backlog_independent
    family: post_update
    source: "tilesim/VfSimulator@3c02e0b:docs/post_update_address_dependency_plan.md"
    measured: 156
    interval: vf
    program: |
      p = pset.b32()
      x = vlds.f32(A)
      x = vadds.f32(x, p) x24
      vsts.f32(T, x, p)
      mem_bar vst_vld
      loop 2 {
        a0 = vlds.f32(A0++)
        a1 = vlds.f32(A1++)
        a2 = vlds.f32(A2++)
        a3 = vlds.f32(A3++)
        a4 = vlds.f32(A4++)
        a5 = vlds.f32(A5++)
        a6 = vlds.f32(A6++)
        a7 = vlds.f32(A7++)
        vsts.f32(Y, a0, p)
        vsts.f32(Y, a1, p)
        vsts.f32(Y, a2, p)
        vsts.f32(Y, a3, p)
        vsts.f32(Y, a4, p)
        vsts.f32(Y, a5, p)
        vsts.f32(Y, a6, p)
        vsts.f32(Y, a7, p)
      }
  - id: backlog_explicit
    family: post_update
    source: "tilesim/VfSimulator@3c02e0b:docs/post_update_address_dependency_plan.md"
    measured: 156
    interval: vf
    program: |
      p = pset.b32()
      x = vlds.f32(A)
      x = vadds.f32(x, p) x24
      vsts.f32(T, x, p)
      mem_bar vst_vld
      loop 2 {
        a0 = vlds.f32(A)
        a1 = vlds.f32(A)
        a2 = vlds.f32(A)
        a3 = vlds.f32(A)
        a4 = vlds.f32(A)
        a5 = vlds.f32(A)
        a6 = vlds.f32(A)
        a7 = vlds.f32(A)
        vsts.f32(Y, a0, p)
        vsts.f32(Y, a1, p)
        vsts.f32(Y, a2, p)
        vsts.f32(Y, a3, p)
        vsts.f32(Y, a4, p)
        vsts.f32(Y, a5, p)
        vsts.f32(Y, a6, p)
        vsts.f32(Y, a7, p)
      }
  - id: vadd_single
    family: tiny
    source: "tilesim/VfSimulator@566c398:docs/pset_vadd_i16_timing_probe.md"
    measured: 53
    interval: vf
    program: |
      p = pset.b32()
      a = vlds.f32(A)
      b = vlds.f32(B)
      y = vadd.f32(a, b, p)
      vsts.f32(Y, y, p)
  - id: vadd_i16
    family: tiny
    source: "tilesim/VfSimulator@566c398:docs/pset_vadd_i16_timing_probe.md"
    measured: 72
    interval: vf
    program: |
      p = pset.b32()
      loop 16 {
        a = vlds.f32(A)
        b = vlds.f32(B)
        y = vadd.f32(a, b, p)
        vsts.f32(Y, y, p)
      }
  - id: vdups_single
    family: tiny
    source: "tilesim/VfSimulator@dd94f90:docs/pset_forwarding_probe.md"
    measured: 49
    interval: vf
    program: |
      p = pset.b32()
      y = vdups.f32(p)
      vsts.f32(Y, y, p)
  - id: dintlv_single
    family: load_store
    source: "tilesim/VfSimulator@3c32667:docs/lsu_instruction_benchmark_20260924.md"
    measured: 51
    interval: vf
    program: |
      p = pset.b32()
      a, b = vlds.f32.dintlv(A)
      vsts.f32(Y, a, p)
      vsts.f32(Y, b, p)
  - id: unaligned_load_i3_f32
    family: load_store
    source: "tilesim/VfSimulator@3c32667:docs/lsu_instruction_benchmark_20260924.md"
    measured: 55
    interval: vf
    program: |
      p = pset.b32()
      vldas.f32(A)
      loop 3 {
        x = vldus.f32(A++)
        vsts.f32(Y, x, p)
      }
  - id: unaligned_load_i3_f16
    family: load_store
    source: "tilesim/VfSimulator@3c32667:docs/lsu_instruction_benchmark_20260924.md"
    measured: 55
    interval: vf
    program: |
      p = pset.b16()
      vldas.f16(A)
      loop 3 {
        x = vldus.f16(A++)
        vsts.f16(Y, x, p)
      }
  - id: unaligned_load_i3_s32
    family: load_store
    source: "tilesim/VfSimulator@3c32667:docs/lsu_instruction_benchmark_20260924.md"
    measured: 55
    interval: vf
    program: |
      p = pset.b32()
      vldas.s32(A)
      loop 3 {
        x = vldus.s32(A++)
        vsts.s32(Y, x, p)
      }
  - id: mask_store_b32_i1
    family: load_store
    source: "tilesim/VfSimulator@3c32667:docs/lsu_instruction_benchmark_20260924.md"
    measured: 48
    interval: vf
    program: |
      p = pset.b32()
      loop 1 {
        pstu.b32(Y++, p)
      }
      vstas.u32(Y++)
  - id: mask_store_b32_i5
    family: load_store
    source: "tilesim/VfSimulator@3c32667:docs/lsu_instruction_benchmark_20260924.md"
    measured: 52
    interval: vf
    program: |
      p = pset.b32()
      loop 5 {
        pstu.b32(Y++, p)
      }
      vstas.u32(Y++)
  - id: mask_store_b16_i3
    family: load_store
    source: "tilesim/VfSimulator@3c32667:docs/lsu_instruction_benchmark_20260924.md"
    measured: 50
    interval: vf
    program: |
      p = pset.b16()
      loop 3 {
        pstu.b16(Y++, p)
      }
      vstas.u16(Y++)
  - id: unaligned_load_post_f32
    family: load_store
    source: "tilesim/VfSimulator@49c09c8:docs/vldas_vldus_forwarding_probe.md"
    measured: 51
    interval: vf
    program: |
      p = pset.b32()
      vldas.f32(A)
      x = vldus.f32(A++)
      vsts.f32(Y, x, p)
  - id: unaligned_load_plain_f32
    family: load_store
    source: "tilesim/VfSimulator@49c09c8:docs/vldas_vldus_forwarding_probe.md"
    measured: 51
    interval: vf
    program: |
      p = pset.b32()
      vldas.f32(A)
      x = vldus.f32(A)
      vsts.f32(Y, x, p)
  - id: unaligned_load_plain_f16
    family: load_store
    source: "tilesim/VfSimulator@49c09c8:docs/vldas_vldus_forwarding_probe.md"
    measured: 51
    interval: vf
    program: |
      p = pset.b16()
      vldas.f16(A)
      x = vldus.f16(A)
      vsts.f16(Y, x, p)
  - id: load_pairs_norm
    family: load_store
    source: "tilesim/VfSimulator@90bbc8f:docs/vlds_dintlv_b32_modeling.md"
    measured: 75
    interval: vf
    program: |
      p = pset.b32()
      loop 8 {
        a = vlds.f32(A)
        c = vlds.f32(A)
        a = vadds.f32(a, p)
        c = vadds.f32(c, p)
        vsts.f32(Y, a, p)
        vsts.f32(Y, c, p)
      }
  - id: load_pairs_dintlv
    family: load_store
    source: "tilesim/VfSimulator@90bbc8f:docs/vlds_dintlv_b32_modeling.md"
    measured: 104
    interval: vf
    program: |
      p = pset.b32()
      loop 8 {
        a, b = vlds.f32.dintlv(A)
        c, d = vlds.f32.dintlv(A)
        a = vadds.f32(a, p)
        c = vadds.f32(c, p)
        b = vadds.f32(b, p)
        d = vadds.f32(d, p)
        vsts.f32(Y, a, p)
        vsts.f32(Y, c, p)
        vsts.f32(Y, b, p)
        vsts.f32(Y, d, p)
      }
  - id: transpose_gather_128x128
    family: gather
    source: "tilesim/VfSimulator@9a3301e:docs/topk_transpose_instruction_coverage.md"
    measured: 16577
    interval: vf
    program: |
      p = plt.b16()
      i = vci.s16()
      i = vmins.u16(i, p)
      i = vmuls.u16(i, p)
      loop 128 {
        j = vadds.u16(i, p)
        x = vgather2.f16.stride128(A, j, p)
        vsts.f16(Y, x, p)
      }
