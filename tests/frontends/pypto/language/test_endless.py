"""An endless loop is proved so within a few hundred passes, and a finite one is left to run."""

import numpy as np
import pytest
from harness import refused

import hwmodel
from hwmodel import pl


def launch(body, blocks=1, max_steps=200_000):
    @pl.jit
    def kernel(y: pl.Tensor[[2, 64], pl.DT_INT32], n: pl.DT_INT32):
        with pl.section_vector():
            body(y, n)

    y = np.zeros((2, 64), np.int32)
    with hwmodel.simulate(max_steps=max_steps, check=False):
        kernel[blocks](y, 5)
    return y


def tiles():
    return pl.make_tile_group(type=pl.TileType(shape=[1, 64], dtype=pl.DT_INT32), addrs=0, mutex_ids=[0, 1])


def forgets(y, n):
    i = 0
    while i < n:
        y[0, 0] = y[0, 0] + 1


class Library:
    forgets = staticmethod(forgets)


def forgets_by_attribute(y, n):
    Library.forgets(y, n)


def forgets_a_field(y, n):
    state = pl.struct("State", left=n)
    while state.left > 0:
        pl.load(tiles().next(), y, [0, 0])


def skips_the_count(y, n):
    i = 0
    while i < n:
        if i == 2:
            continue
        i += 1


def cycles(y, n):
    i = 0
    while i != 9:
        i = (i + 1) % n


def overshoots(y, n):
    i, group = 0, tiles()
    while i != n:
        pl.load(group.next(), y, [0, 0])
        i += 2


def misses_its_break(y, n):
    i = 0
    while True:
        i += 2
        if i == n:
            break


def counts_the_wrong_way(y, n):
    i = 0
    while i < n:
        i = i - 1


def polls(y, n):
    spins = 0
    while y[0, 0] == 0:
        spins += 1


def polls_by_copies(y, n):
    tile = tiles().current()
    while True:
        pl.load(tile, y, [0, 0])
        if tile[0, 0] != 0:
            break


def polls_while_it_computes(y, n):
    tile = tiles().current()
    while y[0, 0] == 0:
        pl.expands(tile, 1)


def polls_for_a_blocked_core(y, n):
    if pl.get_block_idx() == 0:
        pl.system.sync_dst(set_pipe=pl.PipeType.MTE2, wait_pipe=pl.PipeType.S, event_id=0)
        y[0, 0] = 1
    while y[0, 0] == 0:
        pass


@pytest.mark.parametrize(
    "body, reason",
    [
        (forgets, r"changes i \(which is 0\)"),
        (forgets_by_attribute, r"changes i \(which is 0\)"),
        (forgets_a_field, "nothing in it changes"),
        (skips_the_count, r"changes i \(which is 2\)"),
        (cycles, "back where it was 5 passes before"),
        (overshoots, "only grows, so it never comes to 5"),
        (misses_its_break, "only grows, so it never comes to 5"),
        (counts_the_wrong_way, "only shrinks"),
        (polls, "no core is left"),
        (polls_by_copies, "no core is left"),
        (polls_while_it_computes, "no core is left"),
        (polls_for_a_blocked_core, "no core is left"),
    ],
)
def test_an_endless_loop_is_proved_so(body, reason):
    with refused("deadlock", f"never ends: .*{reason}", at="while"):
        launch(body, blocks=3, max_steps=20_000)


def waits_for_a_slow_core(y, n):
    if pl.get_block_idx() == 1:
        for _ in pl.range(20_000):
            pass
        y[0, 0] = 1
    while y[0, 0] == 0:
        pass


def waits_in_a_chain(y, n):
    block = pl.get_block_idx()
    if block == 0:
        for _ in pl.range(10_000):
            pass
    else:
        while y[1, block - 1] == 0:
            pass
    y[1, block] = 1
    while y[1, 2] == 0:
        pass
    y[0, 0] = 1


def waits_for_its_own_store(y, n):
    slow = pl.make_tile_group(type=pl.TileType(shape=[512, 64], dtype=pl.DT_INT32), addrs=0, mutex_ids=[0]).current()
    for _ in pl.range(25):
        pl.expands(slow, 1)
    pl.set_validshape(slow, [1, 64])
    pl.store(y, slow, [0, 0])
    while y[0, 0] == 0:
        pass


def counts_in_memory(y, n):
    while y[1, 0] // 500 == 0:
        y[1, 0] = y[1, 0] + 1
    y[0, 0] = 1


def counts_in_a_tile(y, n):
    tile = tiles().current()
    pl.expands(tile, 0)
    while tile[0, 0] < 300:
        pl.add(tile, tile, 1)
    y[0, 0] = 1


def counts_through_an_alias(y, n):
    state, hidden = pl.struct("State", done=0), 0
    alias = state
    while state.done == 0:
        hidden += 1
        if hidden == 500:
            alias.done = 1
    y[0, 0] = 1


def wraps_round(y, n):
    i = pl.astype(n, pl.DT_INT8)
    while i != 0:
        i += 1
    y[0, 0] = 1


def waits_for_the_clock(y, n):
    while pl.get_cycle() < 2000:
        pass
    y[0, 0] = 1


@pytest.mark.parametrize(
    "body, blocks",
    [
        (waits_for_a_slow_core, 3),
        (waits_in_a_chain, 3),
        (waits_for_its_own_store, 1),
        (counts_in_memory, 1),
        (counts_in_a_tile, 1),
        (counts_through_an_alias, 1),
        (wraps_round, 1),
        (waits_for_the_clock, 1),
    ],
)
def test_a_finite_loop_is_left_to_run(body, blocks):
    assert launch(body, blocks)[0, 0] == 1


def test_the_limit_on_passes_holds_for_each_run_of_a_loop():
    def body(y, n):
        i = 0
        while i < 160:
            i += 1
        y[0, pl.get_block_idx()] = i

    assert (launch(body, blocks=64, max_steps=20_000)[0] == 160).all()


def test_the_limit_holds_in_a_thread():
    @pl.simt.function(max_threads=32)
    def threads(y):
        while y[0, 0] == 0:
            pass

    def body(y, n):
        pl.simt.launch(threads, threads=1, args=(y,))

    with refused("deadlock", "made 100 passes", at="while"):
        launch(body, max_steps=1000)
