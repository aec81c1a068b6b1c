import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from arena.service.keeping import Keeper, one_at_a_time


def test_a_value_is_made_once_for_a_revision():
    keeper = Keeper(capacity=2, clock=lambda: 0)
    asked = [(1, "a"), (1, "b"), (2, "c")]
    assert [keeper.get("key", revision, value.lower) for revision, value in asked] == list("aac")


def test_endless_new_revisions_take_a_tenth_of_the_time():
    now, worked = 0, 0

    def make():
        nonlocal now, worked
        now, worked = now + 1, worked + 1

    keeper = Keeper(capacity=5, clock=lambda: now)
    for revision in range(9000):
        keeper.get(revision % 5, revision, make)
        now += 0.5
    assert 0.09 < worked / now < 0.11


def test_readers_get_the_old_value_while_the_new_is_made():
    keeper, begun, read = Keeper(capacity=2, clock=lambda: 0), Event(), Event()
    keeper.get("key", 1, lambda: "old")
    with ThreadPoolExecutor(1) as thread:
        making = thread.submit(keeper.get, "key", 2, lambda: begun.set() or (read.wait() and "new"))
        begun.wait()
        meanwhile = keeper.get("key", 2, lambda: "twice")
        read.set()
    assert (meanwhile, making.result()) == ("old", "new")


def test_the_oldest_value_makes_room():
    keeper = Keeper(capacity=2)
    for key in "abc":
        keeper.get(key, 1, lambda: "first")
    assert [keeper.get(key, 1, lambda: "again") for key in "ca"] == ["first", "again"]


def test_visitors_of_a_costly_route_take_turns():
    inside = []

    @one_at_a_time
    def route(visitor):
        inside.append(visitor)
        time.sleep(0.01)
        return [inside.pop() for _ in list(inside)]

    async def rush():
        return await asyncio.gather(*(route(visitor=number) for number in range(5)))

    assert asyncio.run(rush()) == [[number] for number in range(5)]
