"""`torch.npu.NPUGraph`: launches and torch's operations on the device, recorded once and run at each replay."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from hwmodel.base.findings import UnknownName
from hwmodel.host import streams
from hwmodel.host.deferral import Deferring
from hwmodel.host.fractal import show_all_to_kernels
from hwmodel.host.streams import Capture, Stream, current_stream, default_stream
from hwmodel.report.launch import Launch


def graph_pool_handle() -> object:
    """Graphs never share memory here, which is one of the things that a pool allows."""
    return object()


class NPUGraph:
    def __init__(self) -> None:
        self._steps: Capture | None = None
        self._capturing: ExitStack | None = None
        self._pool = graph_pool_handle()

    def __getattr__(self, name: str) -> NoReturn:
        raise UnknownName(f"torch.npu.NPUGraph.{name} is not modelled")

    def capture_begin(self, pool: object = None, capture_error_mode: str = "global") -> None:
        if self._steps is not None:
            raise RuntimeError("this graph already holds a capture: reset() it, or make a new one")
        if current_stream() is default_stream():
            raise RuntimeError("a graph cannot be captured on the default stream: use `with torch.npu.graph(g):`")
        if streams.is_current_stream_capturing():
            raise RuntimeError("this stream is being captured already")
        self._steps, self._pool = Capture(current_stream()), pool or self._pool
        self._capturing = ExitStack()
        self._capturing.callback(self._steps.end)
        self._capturing.enter_context(Deferring())

    def capture_end(self) -> None:
        if self._capturing is None:
            raise RuntimeError("capture_end() needs a capture_begin() before it")
        self._capturing.close()
        self._capturing = None

    def replay(self) -> list[Launch]:
        """Run the steps on the present contents of their tensors, and give the launches among them."""
        if self._steps is None or self._capturing:
            raise RuntimeError("replay() needs a capture that has ended without an error")
        if streams.is_current_stream_capturing():
            raise RuntimeError("a graph cannot be replayed on a stream that is being captured")
        launches = []
        for step in self._steps:
            show_all_to_kernels()
            if launch := step():
                launches.append(launch)
        return launches

    def reset(self) -> None:
        if self._capturing:
            self.capture_end()
        self._steps = None

    def pool(self) -> object:
        return self._pool


@contextmanager
def graph(
    npu_graph: NPUGraph,
    pool: object = None,
    stream: Stream | None = None,
    auto_dispatch_capture: bool = False,
    capture_error_mode: str = "global",
) -> Iterator[None]:
    """`auto_dispatch_capture` prepares for `update`, which is refused."""
    streams.synchronize()
    with streams.stream(stream or Stream()):
        npu_graph.capture_begin(pool, capture_error_mode)
        try:
            yield
        except BaseException:
            npu_graph.reset()
            raise
        npu_graph.capture_end()
