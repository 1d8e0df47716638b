"""Tells a program that uses what is not modelled from one with a mistake, and names what it uses."""

import re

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
    if space or name.startswith(("asc_", "aclrt")):
        return f"{error['line']}: {space}{name} is not modelled, or is misspelt"
    return None
