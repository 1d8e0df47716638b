"""What a program in a sweep is about to read. Python does or announces the same, so the sweep notes it as an input."""

import os
import sys

from hwmodel.frontends.ascendc.running.commands import ON_HOST
from hwmodel.frontends.ascendc.running.host import Host


@ON_HOST
def uses(host: Host, use: str, flags: int) -> None:
    subject = os.fsdecode(host.child.data)
    match use:
        case "file":
            sys.audit("open", subject, None, flags)
        case "folder":
            sys.audit("os.listdir", subject)
        case "status":
            os.path.exists(subject)
        case "variable":
            os.environ.get(subject)
        case _:
            sys.audit("hwmodel.unseen")
