"""Imports are global, so each story runs in a new interpreter."""

import subprocess
import sys
import textwrap

import pytest

PRELUDE = """
import importlib.util, sys, types
from hwmodel.host.aliases import install, installed
language = types.ModuleType("front_end")
language.Vf = object()
modules = {"pypto_pro.language": language, "pypto_pro.language.parser.errors": types.ModuleType("errors")}
chip = lambda: types.SimpleNamespace(name="ascend950pr", ai_cores=32)
"""


def run(story):
    done = subprocess.run([sys.executable, "-c", PRELUDE + textwrap.dedent(story)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_aliases_work_without_torch_and_are_undone():
    run("""
        finders = list(sys.meta_path)
        with installed(modules, chip):
            import pypto, pypto_pro.language as pl, pypto_pro.language.parser.errors
            from pypto_pro.language import Vf
            assert pl is language and Vf is language.Vf and pypto_pro.language.parser.errors.__name__ == "errors"
            with pypto.options(pass_options={}):
                double = pypto.options(pass_options={})(lambda x: 2 * x)
            assert [double(1), double(2)] == [2, 4]
        assert "torch" not in sys.modules and sys.meta_path == finders and not hasattr(language, "parser")
        assert not any(map(importlib.util.find_spec, ["pypto", "pypto_pro", "torch_npu"]))
    """)


def test_install_is_idempotent_and_outlasts_a_block():
    run("""
        with installed(modules, chip):
            install(modules, chip)
        import pypto_pro
        finders = len(sys.meta_path)
        install(modules, chip)
        with installed({"pypto_pro.language": types}, chip):
            assert pypto_pro.language is types
        assert sys.modules["pypto_pro"] is pypto_pro and pypto_pro.language is language
        assert len(sys.meta_path) == finders
    """)


@pytest.mark.parametrize(("before", "inside"), [("torch", "pypto_pro"), ("os", "torch"), ("os", "torch_npu")])
def test_torch_gets_the_device_whenever_it_is_imported(before, inside):
    run(f"""
        import {before}
        for _ in range(2):
            with installed(modules, chip):
                import {inside}
                torch = sys.modules["torch"]
                assert str(torch.ones(1, device="npu").device) == "npu:0"
                import torch_npu
                assert torch_npu.npu is torch.npu
            assert not hasattr(torch, "npu") and not hasattr(torch.Tensor, "npu") and "torch_npu" not in sys.modules
            assert torch._C._len_torch_function_stack() == 0
        torch.manual_seed(0)
        torch.ones(1, requires_grad=True).sum().backward()
    """)
