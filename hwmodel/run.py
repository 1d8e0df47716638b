"""The launches of a program, as a whole."""

from dataclasses import dataclass, field

from hwmodel.launch import Launch


@dataclass
class Run:
    """What `simulate` yields: `launches` holds every launch made inside it, in order."""

    launches: list[Launch] = field(default_factory=list)
