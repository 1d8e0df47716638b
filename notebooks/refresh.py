"""Run the notebooks, or those named on the command line, and store their outputs in them."""

import base64
import io
import re
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image
from traitlets.config import Config

FOLDER = Path(__file__).resolve().parent
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))

PNG = re.compile(r"iVBORw0KGgo[\w+/=]+")  # in base64, alone or inside HTML


def execute(notebook: NotebookNode) -> NotebookNode:
    """Run every cell in a new kernel, in place. A cell that fails raises CellExecutionError."""
    with tempfile.TemporaryDirectory() as sockets:  # not TCP ports, for which parallel tests would race
        config = Config(KernelManager={"transport": "ipc", "ip": f"{sockets}/kernel"})
        client = NotebookClient(notebook, config=config, timeout=1200, record_timing=False)
        client.execute(cwd=FOLDER)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = tidied(cell.outputs)
    return notebook


def tidied(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Without progress bars, and with printed text in one piece however it arrived."""
    kept: list[NotebookNode] = []
    for output in outputs:
        if output.get("name") == "stderr" and "\r" in output.text:
            continue
        if kept and output.get("name") and output.name == kept[-1].get("name"):
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept


def with_palette(picture: re.Match[str]) -> str:
    """A plot has few colours, and takes much less space with a palette."""
    image = Image.open(io.BytesIO(base64.b64decode(picture[0]))).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(file := io.BytesIO(), "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def refresh(path: Path) -> None:
    notebook = execute(nbformat.read(path, as_version=4))
    notebook.metadata.language_info = {"name": "python"}
    path.write_text(PNG.sub(with_palette, nbformat.writes(notebook)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or NOTEBOOKS:
        print(path.name, flush=True)
        refresh(path)
