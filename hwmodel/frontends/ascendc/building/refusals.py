"""Tells a program that uses what is not modelled from one with a mistake, and names what it uses."""

import re

from hwmodel.base.findings import source_text

_MATHS = """Acos Acosh Asin Asinh Atan Atanh BatchNorm BitwiseAnd BitwiseNot BitwiseOr BitwiseXor Broadcast
BroadCast Clamp ClampMax ClampMin Cos Cosh CumSum DeepNorm Digamma DropOut Erf Erfc FasterGelu FasterGeluV2 Floor Fma
Fmod Frac GeGLU Gelu GroupNorm Hypot IsFinite IsInf IsNan LayerNorm LayerNormGrad Lgamma Log Log10 Log2 LogSoftMax Mean
Normalize PhiloxRandom Power ReGlu Rint RmsNorm Round Sigmoid Sign Silu SimpleSoftMax Sin SinCos Sinh SoftMax
SoftmaxFlash SoftmaxFlashV2 SoftmaxFlashV3 SoftmaxGrad Sum SwiGLU Swish Tan Tanh TopK Trunc WelfordFinalize
WelfordUpdate Where Xor AscendQuant AscendDequant AscendAntiQuant"""
# Patterns of names and of headers.
_FAMILIES = {
    "the high-level Matmul library": r"\w*Matmul\w*|matmul(_tiling)?|TCubeTiling|REGIST_MATMUL_OBJ|.*matmul.*\.h",
    "SIMT": r"__simt_\w+|__launch_bounds__|Simt|dim3|threadIdx|blockIdx|blockDim|gridDim|.*simt.*\.h",
    "the aclnn operator library": r"aclnn\w*|acl(Tensor|Scalar|OpExecutor|Create(Tensor|Scalar))|.*aclnn.*\.h",
    "the high-level libraries": rf"{'|'.join(_MATHS.split())}|Get\w+(TmpSize|TmpBufferFactorSize)|(lib|adv_api)/.*\.h",
}
_ERROR = re.compile(r"^(?P<line>.+?:\d+):\d+: (?:fatal )?error: (?P<text>.*)$", re.MULTILINE)
# What g++ and clang++ say of a name or a header that they do not know.
_UNKNOWN = re.compile(
    r"No such file|file not found|not a member of|no (member|type|template) named|not declared|undeclared identifier"
    r"|has not been declared|does not name a|unknown type name|a declaration of"
)
_FIRST_NAME = re.compile(r"^([\w/.]+): No such file|['‘]([\w/.:]+)['’]")
_OF_A_TENSOR = re.compile(r"((?:ORIG_)?DTYPE|FORMAT)_([A-Z\d_]+)")
_OUR_NAMESPACE = re.compile(r"(?:of|in)(?: namespace)? ['‘](AscendC(?:::\w+)?)['’]|^['‘](AscendC)::")


def refusal(message: str) -> str | None:
    """What to say in place of a compiler's message, if its first error is such a name."""
    error = _ERROR.search(message)
    if not (error and _UNKNOWN.search(error["text"]) and (found := _FIRST_NAME.search(error["text"]))):
        return None
    name = (found[1] or found[2]).rpartition("::")[2]
    space = "".join(f"{match[1] or match[2]}::" for match in [_OUR_NAMESPACE.search(error["text"])] if match)
    family = next((each for each, pattern in _FAMILIES.items() if re.fullmatch(pattern, name)), None)
    if family:
        return f"{error['line']}: {space}{name} is not modelled: it belongs to {family}"
    if advice := "" if space else missing_macro(name) or _missing_struct(name, error["line"]):
        return f"{error['line']}: error: {advice}\n    {source_text(error['line'])}"
    if space or name.startswith(("asc_", "aclrt")):
        return f"{error['line']}: {space}{name} is not modelled, or is misspelt"
    return None


def missing_macro(name: str) -> str:
    """What to say of an undefined name, if a library's build would have defined it."""
    if name == "TILING_KEY_VAR":
        return "this needs a tiling key: give hwmodel.compile a tiling_key"
    if not (found := _OF_A_TENSOR.fullmatch(name)):
        return ""
    macro, value = (name, "FORMAT_ND") if found[1] == "FORMAT" else (f"DTYPE_{found[2]}", "half")
    return (
        f'{name} is not defined. An operator gets it from its build: pass one such as defines={{"{macro}": "{value}"}}'
    )


def _missing_struct(name: str, line: str) -> str:
    if not re.fullmatch(r"[A-Z]\w*Tiling\w*|TilingData\w*", name) and not re.search(
        rf"TILING\w*\({name}\b", source_text(line)
    ):
        return ""
    how = 'copy its BEGIN_TILING_DATA_DEF into a header and pass options=["-include", "FILE.h"]'
    return f"the tiling struct {name} is not declared. If host code declares it, {how}"
