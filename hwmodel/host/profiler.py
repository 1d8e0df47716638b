"""`torch_npu.profiler`: reports the model's timing to a benchmark script that was written for the chip."""

import os
import socket
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Any, NoReturn, Self

from hwmodel.base.findings import Fault, UnknownName
from hwmodel.host import npu
from hwmodel.host.clock import CLOCK
from hwmodel.host.listeners import listeners
from hwmodel.host.profile_files import Row, kernel_row, write_kernel_details, write_trace_view
from hwmodel.report.launch import Launch

ProfilerActivity = Enum("ProfilerActivity", "CPU NPU")
ProfilerAction = Enum("ProfilerAction", "NONE WARMUP RECORD RECORD_AND_SAVE", start=0)
ProfilerLevel = Enum("ProfilerLevel", "Level0 Level1 Level2 Level_none")
ExportType = Enum("ExportType", "Text Db")
AiCMetrics = Enum(
    "AiCMetrics",
    "PipeUtilization AiCoreNone ArithmeticUtilization Memory MemoryL0 MemoryUB MemoryAccess"
    " ResourceConflictRatio L2Cache",
)

_RECORDING = (ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE)


def __getattr__(name: str) -> NoReturn:
    raise UnknownName(f"torch_npu.profiler.{name} is not modelled")


def _warn_of_missing(options: dict[str, object]) -> None:
    """Scripts switch on more than they read, so further data that the model lacks must not stop them."""
    if names := [name for name, value in options.items() if value]:
        message = f"not modelled, and so missing from the profile: {', '.join(names)}"
        warnings.warn(message, stacklevel=3)


class _ExperimentalConfig:
    """Every level gives the pipe columns. There is no raw data for `data_simplification` to delete."""

    def __init__(
        self,
        profiler_level: ProfilerLevel = ProfilerLevel.Level0,
        aic_metrics: AiCMetrics = AiCMetrics.PipeUtilization,
        *,
        export_type: ExportType | list[ExportType] = ExportType.Text,
        data_simplification: bool = True,
        **further_data: object,
    ) -> None:
        if ProfilerLevel(profiler_level) is ProfilerLevel.Level_none:
            raise Fault("ProfilerLevel.Level_none is not modelled: it would collect no launch")
        exports = export_type if isinstance(export_type, list) else [export_type]
        if ExportType.Text not in exports:
            raise Fault(f"export_type={export_type} is not modelled: use ExportType.Text")
        other_metrics = AiCMetrics(aic_metrics) not in (AiCMetrics.PipeUtilization, AiCMetrics.AiCoreNone)
        _warn_of_missing({str(aic_metrics): other_metrics, "ExportType.Db": ExportType.Db in exports, **further_data})


@dataclass(frozen=True)
class schedule:
    """After `skip_first` steps come `repeat` rounds (0: endless) of `wait`, `warmup` and `active` steps."""

    wait: int
    active: int
    warmup: int = 0
    repeat: int = 0
    skip_first: int = 0
    skip_first_wait: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least = int(name == "active")
            if not isinstance(value, int) or value < least:
                raise Fault(f"a schedule's {name} must be an integer of at least {least}, but is {value!r}")

    def __call__(self, step: int) -> ProfilerAction:
        length = self.wait + self.warmup + self.active
        rounds, place = divmod(step - self.skip_first + self.wait * bool(self.skip_first_wait), length)
        if step < self.skip_first or 0 < self.repeat <= rounds or place < self.wait:
            return ProfilerAction.NONE
        if place < self.wait + self.warmup:
            return ProfilerAction.WARMUP
        return ProfilerAction.RECORD_AND_SAVE if place == length - 1 else ProfilerAction.RECORD


def tensorboard_trace_handler(
    dir_name: str | None = None, worker_name: str | None = None, analyse_flag: bool = True, async_mode: bool = False
) -> Callable[["profile"], None]:
    """Each round gets a new folder. Its files are complete on return, which `async_mode` allows too."""
    if not analyse_flag:
        raise Fault("analyse_flag=False is not modelled: there is no raw data to analyse later")
    parent, worker = Path(dir_name or ".").expanduser().absolute(), worker_name or socket.gethostname()

    def write(profiler: profile) -> None:
        folder = parent / f"{worker}_{os.getpid()}_{datetime.now():%Y%m%d%H%M%S%f}_ascend_pt" / "ASCEND_PROFILER_OUTPUT"
        folder.mkdir(parents=True)
        write_trace_view(profiler._rows, folder / "trace_view.json")
        if profiler._rows:
            write_kernel_details(profiler._rows, folder / "kernel_details.csv")

    return write


class profile:
    def __init__(
        self,
        *,
        activities: Iterable[ProfilerActivity] | None = None,
        schedule: Callable[[int], ProfilerAction] | None = None,
        on_trace_ready: Callable[["profile"], Any] | None = None,
        experimental_config: _ExperimentalConfig | None = None,
        **further_data: object,
    ) -> None:
        if not isinstance(experimental_config, _ExperimentalConfig | None):
            raise Fault(f"experimental_config must be an _ExperimentalConfig, but is {experimental_config!r}")
        wanted = set(map(ProfilerActivity, activities or [ProfilerActivity.NPU]))
        if ProfilerActivity.NPU not in wanted:
            raise Fault("a profile without ProfilerActivity.NPU is not modelled")
        _warn_of_missing({"ProfilerActivity.CPU": ProfilerActivity.CPU in wanted, **further_data})
        self.step_num = 0
        self._schedule = schedule or (lambda step: ProfilerAction.RECORD)
        self._on_trace_ready = on_trace_ready
        self._action = ProfilerAction.NONE
        self._rows: list[Row] = []

    def __getattr__(self, name: str) -> NoReturn:
        raise UnknownName(f"torch_npu.profiler.profile.{name} is not modelled")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        if self._launched not in listeners:
            listeners.append(self._launched)
            self._switch_to(self._schedule(self.step_num))

    def step(self) -> None:
        if self._launched in listeners:
            self.step_num += 1
            self._switch_to(self._schedule(self.step_num))

    def stop(self) -> None:
        if self._launched in listeners:
            listeners.remove(self._launched)
            self._switch_to(ProfilerAction.NONE)

    def export_chrome_trace(self, output_path: str) -> None:
        """Of the latest round."""
        path = Path(output_path).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        write_trace_view(self._rows, path)

    def _switch_to(self, action: ProfilerAction) -> None:
        previous, self._action = self._action, action
        if previous is ProfilerAction.RECORD and action in _RECORDING:
            return
        if previous in _RECORDING and self._on_trace_ready:
            self._on_trace_ready(self)
        if action in _RECORDING:
            self._rows = []

    def _launched(self, launch: Launch) -> None:
        if self._action in _RECORDING and all(finding.severity != "error" for finding in launch.findings):
            start_us = CLOCK.now_us - launch.time_us
            self._rows.append(kernel_row(launch, self.step_num, npu.current_device(), start_us))
