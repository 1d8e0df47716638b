"""How the vendor's compiler wants each operation to be called.

The facts are those of hicann/pypto at 883e7df: its builders (`ir/op/*.py`), its registry (`ir/op/*.cpp`) and its back
end. They differ from the signatures that its manual prints, which are the ones that run here.
"""

from typing import NamedTuple


class Form(NamedTuple):
    operands: tuple[str, ...]  # "_" for one that has no keyword
    required: int
    options: frozenset[str]  # which have no position
    open_ended: bool  # it takes any further operands

    @property
    def keywords(self) -> frozenset[str]:
        return self.options.union(self.operands) - {"_"}


_ROWS_AND_COLUMNS = "sum max min prod argmax argmin " + " ".join(
    f"expand_{name}" for name in ("add", "sub", "mul", "div", "max", "min", "expdif")
)
_TILE_TYPE = "shape dtype target_memory valid_shape layout fractal pad compact"
_STORE = "relu_pre_mode scale order atomic phase"

# Operands, then `;` and options. A `?` marks an operand that may be left out, and `...` any further ones.
_PL = {
    "TileType": f"; {_TILE_TYPE}",
    "make_tile": f"_; addr size {_TILE_TYPE}",
    "make_tile_group": "; type addrs mutex_ids depth fwd_ids bwd_ids",
    "make_tensor": "ptr shape stride? dtype?",
    "make_ptr": "ptr dtype?",
    "load": "out tensor offsets; order",
    "load_tile": "out tensor tile_offsets; order",
    "store": f"out tile offsets; {_STORE}",
    "store_tile": f"out tile tile_offsets; {_STORE}",
    "store_fp": "out tile fp_tile offsets",
    "move": "out src offset?; acc_to_vec_mode relu_pre_mode scale phase",
    "insert": "out src offset; relu_pre_mode scale phase",
    "getval": "container offset",
    "setval": "container offset value",
    "set_validshape": "tile shape",
    "set_stride": "tensor stride",
    "set_vec_mask": "mask_high mask_low",
    "matmul": "dst lhs rhs _?; phase",
    "matmul_acc": "dst acc lhs rhs; phase",
    "matmul_bias": "_ _ _ _; phase",
    "matmul_mx": "dst lhs rhs scale_a scale_b; phase",
    "matmul_mx_acc": "dst acc lhs rhs scale_a scale_b; phase",
    "add sub mul div and_ eq ne lt le gt ge": "out lhs rhs",
    "minimum maximum": "out lhs rhs; dim",
    "add_relu_cast sub_relu_cast mul_cast": "out lhs rhs target_type; mode",
    "cast fillpad": "out src; mode",
    "transpose": "out src axis1? axis2?",
    "select": "out mask lhs rhs tmp",
    "quant": "out src scale; mode offset",
    "dequant": "out src scale offset",
    "sum argmax argmin": "out src tmp; dim",
    "expand_max expand_min expand_mul expand_sub expand_div": "out src scalar; dim",
    "neg exp sqrt rsqrt recip log abs relu expands fill_index full ub_copy row_expand col_expand": "_ _",
    "fillpad_expand fillpad_inplace ssbuf_load ssbuf_store addptr min max const": "_ _",
    "rem shl shr add_relu sub_relu mul_add_dst fused_mul_add fused_mul_add_relu axpy gatherb scatter": "_ _ _",
    "partadd partmax partmin partmul adds subs muls divs rems ands ors shls shrs maxs mins reshape gemv": "_ _ _",
    " ".join(f"{side}_{name}" for side in ("row", "col") for name in _ROWS_AND_COLUMNS.split()): "_ _ _",
    "row_reduce col_reduce row_expand_binop col_expand_binop": "_ _ _; op_type",
    "xor xors addc subc addsc subsc gemv_acc gemv_bias": "_ _ _ _",
    "cmp cmps": "_ _ _; cmp_mode",
    "sel sels": "_ _ _ _ _",
    "gather": "_ _ _ _? _?; cmp_mode offset",
    "gathermask": "_ _; pattern_mode",
    "sort32": "_ _ _ _?",
    "mrgsort": "_ _; block_len",
    "mrgsort2": "_ _ _ _ _? _?; exhausted",
    "histogram": "_ _ _; is_msb",
    "printf": "format_str ...; loc",
    "pto_assert": "_ format_str? ...; loc",
    "dump_data": "data offsets? shapes? workspace? loc?; flag",
    "trap set_mask_count set_mask_norm reset_mask": "",
    "get_block_idx get_block_num get_subblock_idx get_subblock_num get_spr": "",
}
_SYSTEM = {
    "bar_all bar_fix bar_m bar_mte1 bar_mte2 bar_mte3": "",
    "sync_src sync_dst": "; set_pipe wait_pipe event_id",
    "set_cross_core wait_cross_core": "; pipe event_id sync_mode",
    "mutex_lock mutex_unlock": "; pipe mutex_id mode max_mutex_id mutex_ids",
    "sync_all": "_?; core_type mode",
    "dcci": "target offset?; cache_line dst",
    "set_mm_layout_transform": "; enabled",
}
_SIMT = {"thread_idx block_dim block_idx grid_dim linear_thread_idx warp_size": "", "launch": "_; threads args"}
_ALIGNED = "dist data_copy_mode block_stride repeat_stride post_update"
# The parser turns `r = vf.op(...)` into an instruction that writes r. Each of these takes `dtype=` too.
_VF_ASSIGNED = {
    "abs not_ sqrt relu neg exp ln log log2 log10 pair_reduce_sum truncate": "_ _; mode",
    "add sub mul div max min and_ or_ xor abs_sub mul_add_dst mul_dst_add prelu shift_left shift_right": "_ _ _; mode",
    "adds subs muls mins maxs axpy leaky_relu select mull": "_ _ _; mode",
    "addc subc": "_ _ _ _; mode",
    "eq ne lt le gt ge": "_ _ _; cmp_dtype",
    "reduce_sum reduce_max reduce_min": "_ _; datablock merge_mode",
    "exp_sub muls_cast": "_ _ _; layout",
    "astype": "_ _; layout round_mode saturate mode",
    "bit_cast unsqueeze": "_",
    "pack unpack": "_; part",
    "interleave de_interleave": "_ _",
    "full": "_ _?; mode pos",
    "move": "_ _?; mode",
    "arange": "_; index_order",
    "squeeze": "_ _; gather_mode",
    "histograms": "_ _; bin_type hist_type",
    "gather": "_ _ _?; data_copy_mode",
    "load": "_ _?; post_update repeat_stride count",
    "load_align": f"_ _?; {_ALIGNED}",
    "load_unalign": "_ _ _?; post_update",
}
_VF = {
    "create_mask": "; pattern dtype",
    "update_mask": "_; dtype",
    "get_mask_spr": "; width",
    "mask_gen_with_reg_tensor": "_; offset",
    "create_addr_reg": "_ _ _? _? _? _? _? _?; dtype",
    "store": "_ _ _?; post_update repeat_stride",
    "store_align": f"_ _ ...; {_ALIGNED}",
    "store_unalign": "_ _ _ _?; post_update",
    "store_unalign_post": "_ _ _?; post_update",
    "load_unalign_pre": "_ _",
    "scatter": "_ _ _ _",
    "mem_bar": "; mode",
    "clear_spr load_unalign_init unalign_reg_for_store": "",
}


def _parsed(prefix: str, table: dict[str, str], further_options: str = "") -> dict[str, Form]:
    forms: dict[str, Form] = {}
    for names, text in table.items():
        positional, _, options = text.partition(";")
        operands = positional.replace("...", "").split()
        form = Form(
            operands=tuple(operand.rstrip("?") for operand in operands),
            required=sum(not operand.endswith("?") for operand in operands),
            options=frozenset(f"{options} {further_options}".split()),
            open_ended="..." in positional,
        )
        forms |= {prefix + name: form for name in names.split()}
    return forms


ASSIGNED = _parsed("vf.", _VF_ASSIGNED, "dtype")
FORMS = (
    _parsed("pl.", _PL) | _parsed("pl.system.", _SYSTEM) | _parsed("pl.simt.", _SIMT) | _parsed("vf.", _VF) | ASSIGNED
)

# Options that the parser must know, as enums or as numbers. The others may be run-time values.
ENUMS = frozenset(
    """
    phase atomic mode relu_pre_mode acc_to_vec_mode sync_mode core_type cache_line dst target_memory dtype target_type
    cmp_dtype pattern merge_mode pos layout round_mode saturate bin_type hist_type gather_mode part width dist
    data_copy_mode index_order
    """.split()  # noqa: SIM905
)
CONSTANTS = {
    "pl.TileType": _TILE_TYPE.split(),
    "pl.make_tile": ["addr", "size"],
    "pl.make_tile_group": ["addrs", "mutex_ids", "depth"],
    "pl.gather": ["cmp_mode", "offset"],
    "pl.gathermask": ["pattern_mode"],
    "pl.mrgsort": ["block_len"],
    "pl.mrgsort2": ["exhausted"],
    "pl.histogram": ["is_msb"],
    "pl.system.set_mm_layout_transform": ["enabled"],
    "vf.mask_gen_with_reg_tensor": ["offset"],
}
ALWAYS_CONSTANT = ("order", "dim", "op_type", "cmp_mode", "datablock", "post_update")

# These drop a keyword that they do not know, where the others refuse it.
IGNORE_KEYWORDS = {"vf.load_unalign", "vf.store_unalign_post"}

# Later versions have these, in forms that 883e7df cannot tell.
_LATER = """
    astype reinterpret get_cycle init_output img2col tensor_view atomic_load atomic_store atomic_add system.dsb
    system.nop get_ctrl_spr set_ctrl_spr reset_ctrl_spr get_saturation_flag set_saturation_flag
"""
_LATER_NAMES = {f"pl.{name}" for name in _LATER.split()}


def is_later(op: str) -> bool:
    return op in _LATER_NAMES or (op.startswith(("pl.simt.", "pl.distribute.")) and op not in FORMS)


INSTEAD = {
    "pl.or_": "for a scalar use pl.ors, and for two tiles vf.or_ in a vector function",
    "pl.not_": "use vf.not_ in a vector function",
    "pl.prod": "use pl.row_prod or pl.col_prod",
    "pl.expand_add": "use pl.row_expand_add or pl.col_expand_add",
    "pl.expand_expdif": "use pl.row_expand_expdif or pl.col_expand_expdif",
    "pl.mutex.mutex_lock": "use pl.system.mutex_lock",
    "pl.mutex.mutex_unlock": "use pl.system.mutex_unlock",
}
