"""What a sweep may set in a program."""

from dataclasses import dataclass, field


@dataclass
class Names:
    """They are read from the source, so that a mistake shows before anything runs."""

    function: str
    parameters: list[str] = field(default_factory=list)
    required: list[str] = field(default_factory=list)
    takes_any: bool = False
    constants: list[str] = field(default_factory=list)
    macros: list[str] | None = None  # in Ascend C, every other name that the sources mention
