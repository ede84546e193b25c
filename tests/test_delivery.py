"""Every note arrives, once, whatever clients and processes do."""

import random
import re
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import AsyncExitStack, suppress
from types import SimpleNamespace

import anyio
import psutil
import pytest
from mcp import Client
from playwright.sync_api import expect

from annotate_mcp.review import presence, roster
from annotate_mcp.server import server_for
from annotate_mcp.session import open_session
from annotate_mcp.settings import Settings
from tests.harness import stores
from tests.harness.waiting import run, until
from tests.samples import BUTTONS


def batch_in(text):
    return int(match[1]) if (match := re.search(r"^# Batch (\d+)", text, re.MULTILINE)) else None


def notes_in(text):
    return re.findall(r"^> (\S+)", text, re.MULTILINE)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != "zombie"
    return False


def test_a_large_batch_comes_in_parts_before_the_next(start_agent):
    agent = start_agent()
    names = [f"n{number}" for number in range(60)]
    stores.send(agent.folder, *(f"{name} {'é' * 400}" for name in names), about="Overall")
    stores.send(agent.folder, "later")
    assert len(agent.call("annotate_inbox").text.encode()) <= 24_000
    received, answers = [], [""]
    while batch_in(text := agent.call("annotate_wait", ack=batch_in(answers[-1]), timeout_seconds=0).text):
        assert len(text.encode()) <= 24_000
        received += notes_in(text)
        answers.append(text)
    assert received == ["Overall", *names, "later"]
    assert "the rest of batch 1" in answers[2]


def test_a_note_too_long_for_any_answer_comes_whole_and_says_where_else_it_is(start_agent):
    agent = start_agent()
    stores.send(agent.folder, "語" * 20_000)
    text = agent.call("annotate_wait").text
    assert "inbox.md" in text.splitlines()[0]
    assert "語" * 20_000 in text
    assert "語" * 20_000 in (agent.folder / "inbox.md").read_text(encoding="utf-8")


def test_after_one_repeat_the_panel_offers_resend(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.pin("#save", "Hello")
    batch = reviewer.send()
    agent.call("annotate_wait")
    expect(reviewer.button("Resend")).to_have_count(0)
    agent.call("annotate_wait")
    expect(reviewer.alert(f"Batch {batch} is unconfirmed")).to_be_visible()
    assert f"Never acknowledged: batch {batch}" in agent.call("annotate_wait", timeout_seconds=0).text
    waiting = agent.park()
    reviewer.press("Resend")
    assert notes_in(waiting.result(10).text) == ["Hello"]
    expect(reviewer.button("Resend")).to_have_count(0)


def test_the_window_is_one_processes_and_the_others_waits_work(start_agent, join):
    owner, other = start_agent(), start_agent()
    reviewer = join(owner, BUTTONS)
    assert "Another Annotate process has the review window" in other.refused("annotate_open")
    reviewer.pin("#cancel", "Early")
    status = reviewer.open_list().get_by_role("status")
    expect(status).to_contain_text("asleep")
    waiting = other.park()
    expect(status).to_have_count(0)
    reviewer.begin_pin("#save", "Late")
    reviewer.keyboard.press("Control+Enter")
    answer = waiting.result(10)
    assert (notes_in(answer.text), len(answer.images)) == (["Early", "Late"], 2)
    expect(status).to_contain_text("working")

    other.call("annotate_resolve", ids=[1])
    reviewer.until(lambda: reviewer.look_of({"id": 1})["fill"] == "rgb(26, 127, 75)")
    waiting = other.park()
    expect(status).to_have_count(0)
    owner.call("annotate_close")
    assert "window was closed" in waiting.result(10).text
    other.call("annotate_open")


def test_a_client_that_quits_with_a_batch_shows_at_once(visit, agent, start_agent):
    reviewer, other = visit(BUTTONS), start_agent(project=agent.project)
    mark = reviewer.pin("#save", "Hello")
    reviewer.send()
    other.call("annotate_wait")
    agent.call("annotate_screenshot", mark_id=mark["id"])
    assert agent.store["batches"][0]["state"] == "offered"
    other.process().kill()
    expect(reviewer.button("Resend")).to_be_visible()
    expect(reviewer.open_list()).not_to_contain_text("working")
    assert "repeat" in agent.call("annotate_wait").text


def test_each_batch_goes_to_one_of_two_agents(start_agent):
    agents = start_agent(), start_agent()
    waits = {agent.park(): agent for agent in agents}
    for note in ("first", "second"):
        stores.send(agents[0].folder, note)
        [done], _ = wait(waits, 10, FIRST_COMPLETED)
        assert notes_in(done.result().text) == [note]
        del waits[done]


def test_an_agent_neither_sees_nor_acknowledges_the_batch_of_another(start_agent):
    one, other = start_agent(), start_agent()
    stores.send(one.folder, "Theirs")
    assert "annotate_wait takes it" in other.call("annotate_inbox").text
    one.call("annotate_wait")
    assert "Still open" not in other.call("annotate_wait", ack=1, timeout_seconds=0).text
    assert "inbox is empty" in other.call("annotate_inbox").text
    assert one.store["batches"][0]["state"] == "offered"


def test_changed_words_that_went_to_another_agent_are_not_closed_unread(start_agent):
    one, other = start_agent(), start_agent()
    stores.send(one.folder, "Blue")
    one.call("annotate_wait")
    stores.reword_and_send(one.folder, 1, "Blue", "Green")
    assert notes_in(other.call("annotate_wait").text) == ["Green"]
    assert "Left open" in one.call("annotate_resolve", ids=[1]).text
    assert "Resolved 1" in other.call("annotate_resolve", ids=[1]).text


def test_an_agent_is_seen_again_after_the_folder_was_deleted(start_agent):
    agent = start_agent()
    stores.pin(stores.editor_of(agent.folder), "Old")
    agent.park()
    until(lambda: roster.Roster(agent.folder).others())
    agent.folder.rename(agent.folder.with_name("bin"))
    stores.pin(stores.editor_of(agent.folder), "New")
    until(lambda: roster.Roster(agent.folder).others())


def test_two_projects_never_mix(visit, start_agent):
    two = start_agent()
    waiting = two.park()
    two.call("annotate_open")
    reviewer = visit(BUTTONS)
    reviewer.pin("#save", "Mine")
    reviewer.send()
    assert notes_in(reviewer.agent.call("annotate_wait").text) == ["Mine"]
    assert (waiting.done(), two.marks) == (False, [])


@pytest.mark.parametrize("killed", ["the server", "all its processes"])
def test_after_a_kill_the_next_start_takes_over(start_agent, join, killed):
    first, second = start_agent(), start_agent()
    reviewer = join(first, BUTTONS)
    reviewer.pin("#save", "Kept")
    reviewer.send()
    server = first.process()
    descendants = server.children(recursive=True)
    for process in [server, *(descendants if killed != "the server" else [])]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    # Its other threads, and so its locks, outlast its turning into a zombie.
    until(lambda: not server.is_running())
    assert len(join(second, BUTTONS).page.context.pages) == 1
    until(lambda: not any(map(is_alive, descendants)), 20)
    assert notes_in(second.call("annotate_wait").text) == ["Kept"]


def test_an_agent_that_never_returns_stops_counting_as_working(tmp_path, monkeypatch):
    clock = SimpleNamespace(now=0)
    for module in (presence, roster):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: clock.now))

    async def scenario():
        async with open_session(Settings(project=tmp_path, dir=None)) as session:
            batch = stores.send(session.store.folder, "Hello")
            await session.wait(0)
            assert (session.presence.state, session.handoff.unconfirmed()) == ("working", [])
            clock.now = 601
            with anyio.fail_after(10):
                while session.presence.state != "asleep":
                    await session.changes.upcoming().wait()
            assert session.handoff.unconfirmed() == [batch]

    run(scenario)


class Model:
    """Two servers on one project, whose clients do all that clients do."""

    def __init__(self, project, tasks, seed):
        self.settings = Settings(project=project, dir=None, tools="review")
        self.tasks, self.chance = tasks, random.Random(seed)
        self.servers = []
        self.sent, self.read = [], set()

    async def start(self):
        async def serve(task_status):
            async with AsyncExitStack() as stack:
                session = await stack.enter_async_context(open_session(self.settings))
                client = await stack.enter_async_context(Client(server_for(session, self.settings)))
                server = SimpleNamespace(session=session, client=client, ack=None)
                server.stop, server.stopped = anyio.Event(), anyio.Event()
                task_status.started(server)
                await server.stop.wait()
            server.stopped.set()

        self.servers.append(await self.tasks.start(serve))

    async def stop(self, server):
        self.servers.remove(server)
        server.stop.set()
        await server.stopped.wait()

    async def restart(self, server):
        await self.stop(server)
        await self.start()

    async def send(self, _server):
        names = [f"n{len(self.sent) + offset}" for offset in range(self.chance.randint(1, 4))]
        padding = "x" * self.chance.choice([0, 0, 9000])
        stores.send(self.settings.marks_folder, *(f"{name} {padding}" for name in names))
        self.sent += names

    async def call_wait(self, server, seconds=0):
        result = await server.client.call_tool(
            "annotate_wait", {"timeout_seconds": seconds, "ack": server.ack}
        )
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    async def wait(self, server):
        text = await self.call_wait(server)
        notes = notes_in(text)
        assert " · repeat" in text or self.read.isdisjoint(notes), "came twice with no label"
        self.read.update(notes)
        server.ack = batch_in(text) or server.ack
        return notes

    async def abandon(self, server):
        await self.call_wait(server)

    async def cancel(self, server):
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self.call_wait, server, 60)
            if self.chance.random() < 0.5:
                await self.send(server)
            for _ in range(self.chance.randrange(30)):
                await anyio.lowlevel.checkpoint()
            tasks.cancel_scope.cancel()

    async def resend(self, server):
        server.session.presence.refresh()
        server.session.handoff.resend(server.session.handoff.unconfirmed())

    def check(self):
        state = self.servers[0].session.review.state
        names = {mark.id: mark.note.split()[0] for mark in state.marks}
        assert [names[each] for batch in state.batches for each in batch.marks] == self.sent
        receipts = {
            names[each] for batch in state.batches if batch.state == "acknowledged" for each in batch.marks
        }
        assert receipts <= self.read, "a receipt covers a note that nobody read"

    async def run(self):
        for _ in range(2):
            await self.start()
        steps = [self.send, self.wait, self.abandon, self.cancel, self.restart, self.resend]
        for step in self.chance.choices(steps, weights=[3, 4, 2, 2, 1, 1], k=60):
            await step(self.chance.choice(self.servers))
            self.check()
        await self.stop(self.servers[1])
        [last] = self.servers
        await self.resend(last)
        while await self.wait(last):
            self.check()
        assert self.read == set(self.sent)
        await self.stop(last)


@pytest.mark.parametrize("seed", range(12))
def test_no_order_of_sends_waits_cancels_and_restarts_loses_a_note(tmp_path, seed):
    async def scenario():
        async with anyio.create_task_group() as tasks:
            await Model(tmp_path, tasks, seed).run()

    run(scenario)
