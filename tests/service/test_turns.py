import asyncio

import pytest

from kw2rdf.service.turns import Turns


@pytest.mark.parametrize(("saving_seconds", "last"), [(0, "decisions"), (60, "second page")])
def test_pages_go_before_decisions_unless_those_are_slow_to_save(saving_seconds, last):
    async def run():
        turns, order = Turns(), []
        turns._saving_seconds = saving_seconds

        async def work(name, turn):
            async with turn():
                order.append(name)
                await asyncio.sleep(0)

        ways = {"first page": turns.take, "decisions": turns.take_second, "second page": turns.take}
        await asyncio.gather(*map(work, ways, ways.values()))
        return order

    assert asyncio.run(run())[::2] == ["first page", last]


def test_turns_go_in_order_and_a_long_one_holds_up_nobody():
    async def run():
        turns, events, others_done = Turns(), [], asyncio.Event()

        async def work(name):
            async with turns.take():
                events.append(f"{name} begins")
                await (others_done.wait() if name == "export" else asyncio.sleep(0))
                events.append(f"{name} ends")

        export = asyncio.create_task(work("export"))
        await asyncio.gather(work("page"), work("decision"))
        others_done.set()
        await export
        return events

    expected = ["export begins", "page begins", "page ends", "decision begins", "decision ends", "export ends"]
    assert asyncio.run(run()) == expected
