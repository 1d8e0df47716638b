# The vector unit of architecture 3510. docs/reference/vector-timing.md explains the mechanisms. Sources:
#   asc-devkit    mirror-cann/asc-devkit@82b89a15f, docs/zh: the Reg appendices, the VF and bank-conflict guides
#   VfSimulator   wang-chonghao/VfSimulator@63c3583 and tilesim/VfSimulator@7e89afc: configs/, and docs/ with its logs
#                 of the vendor's simulator
#   cann-samples  hicann/cann-samples@a934ed9, simd_vf_story
vector:
  call:
    start: {value: 19, unit: cycles, basis: "documented: VfSimulator, pset_vadd_i16_timing_probe.md"}
    drain: {value: 12, unit: cycles, basis: "documented: VfSimulator, pset_vadd_i16_timing_probe.md"}
    overlap: {value: 19, unit: cycles, basis: "fitted: the repeated calls of cann-samples hide their whole start"}
  front_end:
    width: {value: 5, unit: instructions/cycle, basis: "documented: VfSimulator@e75eda8, IDU.dump"}
    scalar_width: {value: 1, unit: instructions/cycle, basis: "documented: VfSimulator@e75eda8, IDU.dump"}
    to_access: {value: 2, unit: cycles, basis: "documented: VfSimulator, pset_vadd_i16_timing_probe.md"}
    to_compute: {value: 3, unit: cycles, basis: "documented: VfSimulator, pset_vadd_i16_timing_probe.md"}
    loop_entry: {value: 2, unit: cycles, basis: "documented: VfSimulator, pset_vadd_i16_timing_probe.md"}
    loop_spacing: {value: 7, unit: cycles, basis: "documented: VfSimulator, VF_modeling.md"}
  queues:
    unit: instructions
    basis: "documented: VfSimulator@e75eda8, IDU.dump"
    loads: 24
    shared: 58
  registers:
    vector:
      architectural: {value: 32, unit: registers, basis: "documented: asc-devkit"}
      physical: {value: 68, unit: registers, basis: "documented: VfSimulator@e75eda8, IDU.dump"}
    mask:
      architectural: {value: 8, unit: registers, basis: "documented: asc-devkit"}
      physical: {value: 32, unit: registers, basis: "documented: VfSimulator@e75eda8, IDU.dump"}
    release: {value: 4, unit: cycles, basis: "documented: VfSimulator, VF_modeling.md"}
    stack: {value: 6KiB, unit: B, basis: "documented: asc-devkit, architecture 3510"}
  ports: {value: 2, unit: ports, basis: "documented: asc-devkit"}
  forwarding:
    unit: cycles
    basis: "documented: VfSimulator, forwarding.json"
    least: 2
    load_to_store: 8
  wide_steps: {value: 2, unit: instructions, basis: "assumed: one for each half of a 64-bit integer"}
  banks:
    groups: {value: 8, unit: groups, basis: "documented: asc-devkit"}
    per_group: {value: 2, unit: banks, basis: "documented: asc-devkit"}
    accesses: {value: 2, unit: accesses/cycle, basis: "documented: asc-devkit"}
  indexed:
    lane_groups: {value: 2, unit: groups, basis: "fitted: VfSimulator@9a3301e, 20 index patterns"}
    word: {value: 8, unit: B, basis: "documented: asc-devkit"}
    columns: {value: 16, unit: words, basis: "fitted: VfSimulator@9a3301e, 20 index patterns"}
    partial_write: {value: 5, unit: cycles, basis: "fitted: VfSimulator@9a3301e, 20 index patterns"}

  barriers:  # [waits for, holds, latency, resume, gap]
    unit: cycles
    basis: "assumed: as vld_vst where it holds stores, else as vst_vld"
    vst_vld: {value: [store, load, 7, 1, 4], unit: cycles, basis: "documented: VfSimulator@9d3f5d2, membar timing"}
    vld_vst: {value: [load, store, 18, 4, 3], unit: cycles, basis: "documented: VfSimulator@9d3f5d2, membar timing"}
    vst_vst: [store, store, 18, 4, 3]
    vv_all: [both, both, 18, 4, 3]
    vst_ld: [store, none, 7, 1, 4]
    vst_st: [store, none, 7, 1, 4]
    vld_st: [load, none, 7, 1, 4]
    vs_all: [both, none, 7, 1, 4]
    st_vld: [none, load, 7, 1, 4]
    st_vst: [none, store, 18, 4, 3]
    ld_vst: [none, store, 18, 4, 3]
    sv_all: [none, both, 18, 4, 3]

  # [path, gives, takes]. A result reaches its reader min(gives, takes) cycles before its writer retires.
  sub_units:
    unit: cycles
    basis: "fitted: VfSimulator, forwarding.json; single and dual issue as in asc-devkit"
    add: [dual, 4, 4]
    mul: [dual, 4, 4]
    alu: [dual, 4, 4]
    convert: [dual, 4, 4]
    compare: [dual, 2, 4]
    select: [dual, 4, 2]
    sign: [dual, 3, 3]
    special: [dual, 3, 3]
    reduce: [single, 3, 4]
    permute: [single, 3, 3]
    load: [load, 3, 2]
    store: [store, 2, 2]
    gather: [load, 4, 2]
    scatter: [store, 2, 2]

  # [sub-unit, latency, interval] for each form in the key. A form is name[/mode][/type], where the type is exact (f32),
  # a class (int, float) or a width (b16). The closest form applies.
  # Gathers, scatters and block-strided accesses are listed free of conflicts.
  instructions:
    unit: cycles
    basis: >-
      documented: VfSimulator, isa.json and InitiationInterval.json; the intervals of loads, stores, vmadd and vmula
      from asc-devkit and hicann/graph-autofusion@628a6d0
    vadd/float vadds/float vsub/float vci/float: [add, 7, 1]
    vadd/int vadds/int vsub/int vci/int vabs/int vneg/int vaddc/int vaddcs/int vsubc/int vsubcs/int: [add, 7, 2]
    vabs/float vneg/float: [sign, 5, 1]
    vmul/float vmuls/float: [mul, 8, 1]
    vmul/int vmuls/int vmull/int: [mul, 8, 2]
    vaxpy/float vmadd/float vmula/float: [mul, 9, 1]
    vmula/int: [mul, 9, 2]
    vmax vmaxs vmin vmins vand vor vxor vnot vshl vshls vshr vshrs vbr vdups vmov: [alu, 6, 1]
    vrelu: [alu, 5, 1]
    vabsdif/float: [alu, 7, 1]
    vlrelu vprelu vmulscvt: [alu, 8, 1]
    vcmp vcmps: [compare, 6, 1]
    vsel: [select, 6, 1]
    vcvt/f16>f32 vcvt/bf16>f32 vcvt/f32>f16 vcvt/f32>bf16: [convert, 7, 1]
    vcvt/int: [convert, 7, 2]
    vcvt vtrc: [convert, 8, 2]
    vexp/f32: [special, 16, 4]
    vexp/f16: [special, 21, 8]
    vdiv/f32 vsqrt/f32: [special, 17, 4]
    vdiv/f16 vsqrt/f16: [special, 22, 8]
    vln/f32 vexpdif/f32: [special, 18, 4]
    vln/f16: [special, 23, 8]
    vexpdif/f16: [special, 19, 4]
    vcadd/f32: [reduce, 22, 1]
    vcadd/f16: [reduce, 24, 1]
    vcadd/int vcgadd/f32 vcmax vcmin: [reduce, 16, 1]
    vcmax/b16 vcmin/b16: [reduce, 17, 2]
    vcgadd/f16: [reduce, 18, 1]
    vcgadd/int vcgmax vcgmin: [reduce, 13, 1]
    vcgmax/b16 vcgmin/b16: [reduce, 14, 2]
    vcpadd/float: [reduce, 12, 1]
    vdup vpack vunpack ppack punpack: [permute, 11, 1]
    vintlv vdintlv pintlv pdintlv: [permute, 11, 2]
    vselr movvp: [permute, 16, 4]
    vusqz chistv2 dhistv2: [permute, 15, 4]
    vsqz: [permute, 18, 5]
    pset pnot movp: [alu, 6, 1]
    plt pltm: [alu, 6, 2]
    pand por pxor psel: [alu, 7, 2]
    sprclr: [alu, 8, 1]
    vld vlds vlda vldas vldu vldus pld plds: [load, 9, 1]
    vsldb: [load, 21, 2]
    vst vsts vstu vstus vstur pst psts: [store, 9, 1]
    vst/intlv vsts/intlv: [store, 11, 2]
    vst/onept/b8 vst/onept/b16 vsts/onept/b8 vsts/onept/b16: [store, 13, 5]
    vsta vstas vstar pstu: [store, 8, 1]
    vsstb: [store, 10, 2]
    vsst: [store, 27, 1]
    vgather2 vgather2_bc vgatherb: [gather, 21, 2]
    vscatter: [scatter, 13, 2]
    pmov: {value: [alu, 6, 1], unit: cycles, basis: "assumed: the latency of pnot"}
    vaxpy/int vmadd/int: {value: [mul, 9, 2], unit: cycles, basis: "assumed: as vmula"}
    vabsdif/int: {value: [add, 7, 2], unit: cycles, basis: "assumed: as vsub"}
    vdiv/int: {value: [special, 22, 8], unit: cycles, basis: "assumed: as the slowest measured division"}
    # Each of these two counts for 32 records.
    vbitsort: {value: [permute, 27, 16], unit: cycles, basis: "assumed: 2 records a cycle, after a permute's latency"}
    vmrgsort4: {value: [permute, 43, 32], unit: cycles, basis: "assumed: 1 record a cycle, after a permute's latency"}
