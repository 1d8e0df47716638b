import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from hwmodel.commands.pool import Crashed, TimedOut, run_forked


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def results(tasks, jobs=2, timeout=60):
    return [ended.result for ended in sorted(run_forked(tasks, jobs, timeout))]


def test_a_task_need_not_be_picklable_and_sees_nothing_of_another():
    seen = []
    assert results([lambda n=n: seen.append(n) or seen for n in range(5)]) == [[n] for n in range(5)]
    assert not seen and not results([])


def test_a_crash_or_a_hang_costs_only_its_own_task(capfd):
    def exits():
        os.write(1, b"chatter\n" * 1000 + b"goodbye\n")
        os._exit(3)

    tasks = [partial(time.sleep, 600), exits, partial(signal.raise_signal, signal.SIGKILL), lambda: bytes(10**6)]
    hung, *others = results(tasks, timeout=3)
    assert isinstance(hung, TimedOut) and others == [Crashed(3, "goodbye"), Crashed(-9, ""), bytes(10**6)]
    assert capfd.readouterr() == ("", "")


def test_just_as_many_run_at_once_as_were_asked_for(tmp_path):
    def meet(number):
        (tmp_path / f"start{number}").touch()
        wait_until((tmp_path / f"start{number ^ 1}").exists)
        started = len(list(tmp_path.glob("start*")))
        running = started - len(list(tmp_path.glob("end*")))
        (tmp_path / f"end{number}").touch()
        return running

    assert max(results([partial(meet, number) for number in range(6)])) == 2


@pytest.mark.parametrize("ending", [int, partial(os._exit, 1), partial(time.sleep, 600)])
def test_what_a_task_started_ends_with_it(tmp_path, ending):
    def task():
        (tmp_path / "pid").write_text(str(subprocess.Popen(["sleep", "600"]).pid))
        ending()

    results([task], timeout=3)
    wait_until(partial(has_ended, int((tmp_path / "pid").read_text())))


PARENT = """
import pathlib, subprocess, sys
from hwmodel.commands.pool import run_forked

def task():
    pathlib.Path(sys.argv[1], str(subprocess.Popen(["sleep", "600"]).pid)).touch()
    while True:
        pass

list(run_forked([task] * 3, 2, 600))
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_parent_that_is_stopped_leaves_no_process(tmp_path, stop):
    hear_ctrl_c = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # a background job does not
    with subprocess.Popen([sys.executable, "-c", hear_ctrl_c + PARENT, tmp_path], stderr=subprocess.DEVNULL) as parent:
        try:
            wait_until(lambda: len(os.listdir(tmp_path)) == 2)
            family = [process.pid for process in psutil.Process(parent.pid).children(recursive=True)]
        finally:
            parent.send_signal(stop)
    assert len(family) == 4
    wait_until(lambda: all(map(has_ended, family)))
