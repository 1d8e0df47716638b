"""An Ascend C program, which is built for each point with that point's constants and macros."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hwmodel.base.yamlfile import Node
from hwmodel.commands.exits import MainFailed
from hwmodel.commands.sweep.program.names import Names
from hwmodel.commands.sweep.program.sources import Sources, digest
from hwmodel.frontends.ascendc.building.compiler import Compiler
from hwmodel.frontends.ascendc.building.constants import constant_names, macro, mentioned_names, spelled, with_constants
from hwmodel.frontends.ascendc.building.includes import with_headers
from hwmodel.frontends.ascendc.building.units import Unit
from hwmodel.frontends.ascendc.program import run_main


@dataclass
class AscendCProgram:
    paths: Sequence[str]
    names: Names
    sources: Sources  # with the headers
    folders: Sequence[str]  # of CPATH, where the sweep was started

    @classmethod
    def read(cls, node: Node, paths: Sequence[str]) -> "AscendCProgram":
        folders = [os.path.abspath(each) for each in os.environ.get("CPATH", "").split(os.pathsep) if each]
        try:
            texts = with_headers(paths, folders)
        except OSError as error:
            raise node.error("program", f"cannot read {error.filename}: {error.strerror}") from None
        constants = dict.fromkeys(name for text in texts.values() for name in constant_names(text))
        macros = sorted({name for text in texts.values() for name in mentioned_names(text)} - constants.keys())
        return cls(paths, Names("main", constants=list(constants), macros=macros), Sources(texts), folders)

    @property
    def digest(self) -> str:
        return digest(self.paths, self.folders, sorted(self.sources.texts.items()))

    def call(self, values: Mapping[str, object]) -> None:
        """The copies that are compiled go by the names of the originals, which a worker need not have."""
        self.sources.install()
        constants = {name: spelled(name, value) for name, value in values.items() if name in self.names.constants}
        options = [macro(name, value) for name, value in values.items() if name not in constants]
        compiler = Compiler()
        with tempfile.TemporaryDirectory() as root:
            for path, text in self.sources.texts.items():
                (copy := Path(root + path)).parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(os.fsencode(with_constants(text, constants)))
            options += [f"-I{root}{folder}" for folder in self.folders]
            units = [Unit(compiler.preprocessed(path, options, root)) for path in self.paths]
        if status := run_main(compiler.linked(units, ["-ldl"], optional=["watching"]), self.paths[0]):
            raise MainFailed(status)
