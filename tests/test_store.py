"""The store through damage, editors, full disks and kills."""

import codecs
import json
import multiprocessing
import random
import re
import sys
from functools import partial
lazy import resource

import pytest
from playwright.sync_api import expect

from tests.harness import stores
from tests.harness.agent import command_line
from tests.harness.forks import forked
from tests.samples import BUTTONS


def notes_in(text):
    return re.findall("^> (.*)", text, re.MULTILINE)


@pytest.fixture
def store(tmp_path):
    (tmp_path / ".annotations").mkdir()
    return tmp_path / ".annotations" / "store.json"


@pytest.mark.parametrize(
    "resave",
    [
        lambda saved: saved,
        lambda saved: codecs.BOM_UTF8 + saved.replace(b"\n", b"\r\n"),
        lambda saved: json.dumps(json.loads(saved), sort_keys=True, indent="\t").encode(),
        lambda saved: saved.decode().encode("utf-16"),
    ],
    ids=["as written", "by Notepad", "reformatted", "by PowerShell"],
)
def test_a_store_of_format_1_opens_whole(store, tmp_path, resave):
    sample = json.loads(stores.FORMAT_1.read_bytes())
    store.write_bytes(resave(stores.FORMAT_1.read_bytes()))
    listing = command_line("list", cwd=tmp_path).stdout
    assert all(mark["note"] in notes_in(listing) for mark in sample["marks"])
    assert '`button` "Refund" in row "#1045"' in listing

    stores.send(store.parent, "One more")
    rewritten = json.loads(store.read_bytes())
    for records in ("marks", "batches"):
        for was, now in zip(sample[records], rewritten[records][:-1], strict=True):
            assert is_part_of(was, now)


def is_part_of(was, now):
    """Fields that came later are written with their defaults."""
    if not isinstance(was, dict):
        return was == now
    return all(name in now and is_part_of(value, now[name]) for name, value in was.items())


def test_an_editors_changes_are_taken_up_and_unknown_fields_kept(start_agent):
    agent = start_agent()
    stores.send(agent.folder, "First", "Second")
    agent.call("annotate_list")
    path = agent.folder / "store.json"
    path.write_text(path.read_text().replace('"note":"Second"', '"ticket":"T-7","note":"Edited"'))
    assert notes_in(agent.call("annotate_list").text) == ["First", "Edited"]
    agent.call("annotate_resolve", ids=[2])
    assert agent.field("ticket") == [None, "T-7"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved[: len(saved) // 2],
        lambda saved: b"",
        lambda saved: bytes(len(saved)),
        lambda saved: saved.decode().encode("cp1252"),
        lambda saved: saved.replace(b'"kind":"pin"', b'"kind":7'),
        lambda saved: saved.replace(b'"id":2,"status"', b'"id":1,"status"'),
        lambda saved: saved.replace(b'"batches"', b'"batch"'),
        lambda saved: saved.replace(b"http://localhost", b"http://[localhost"),
    ],
    ids=[
        "cut short",
        "empty",
        "zeros",
        "another encoding",
        "a wrong value",
        "one id twice",
        "a part missing",
        "no address",
    ],
)
def test_a_damaged_store_is_set_aside_and_the_last_good_copy_used(store, tmp_path, damage):
    stores.send(store.parent, "Café", "Second")
    store.write_bytes(damaged := damage(store.read_bytes()))
    done = command_line("list", cwd=tmp_path)
    [aside] = store.parent.glob("store.damaged-*")
    assert aside.read_bytes() == damaged
    assert f"is kept as {aside.name}. The last good copy is in use, with 2 marks." in done.stderr
    assert notes_in(done.stdout) == ["Café", "Second"]
    again = command_line("wait", cwd=tmp_path)
    assert (notes_in(again.stdout), again.stderr) == (["Café", "Second"], "")


def test_damage_with_no_good_copy_reuses_no_number(store, tmp_path):
    store.write_text('{"version": 1, "marks": [{"id"')
    (store.parent / "shots").mkdir()
    (store.parent / "shots" / "7.png").touch()
    assert "the review starts empty" in command_line("list", cwd=tmp_path).stderr
    assert stores.pin(stores.editor_of(store.parent), "New") == 8


def test_the_copy_of_a_deleted_store_is_not_overwritten(store):
    stores.send(store.parent, "Precious")
    saved = store.read_bytes()
    store.unlink()
    stores.send(store.parent, "Afresh")
    assert [path.read_bytes() for path in store.parent.glob("store.deleted-*")] == [saved]


def test_reviewer_and_agent_both_hear_of_damage(visit, agent):
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save")
    (agent.folder / "store.json").write_text("{")
    expect(reviewer.alert("store.json was damaged")).to_be_visible()
    assert "store.json was damaged" in agent.call("annotate_list").text
    assert agent.marks == [mark]


def test_a_store_that_is_not_ours_is_left_untouched(start_agent):
    agent = start_agent()
    agent.folder.mkdir()
    for content, said in [
        ('{"version": 2, "marks": [], "batches": []}', "format 2, of a newer release"),
        ('{"version": 1, "annotations": [{"id": 1}]}', "another program's"),
        ("[]", "another program's"),
    ]:
        (whole := agent.project / "whole.json").write_text(content)
        whole.replace(agent.folder / "store.json")
        for tool in ("annotate_open", "annotate_wait", "annotate_clear"):
            assert said in agent.refused(tool)
        assert [path.read_text() for path in agent.folder.iterdir()] == [content]
    (agent.folder / "store.json").unlink()
    assert agent.call("annotate_list").text == "No marks."


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
def test_a_full_disk_is_shown_with_the_words_kept_and_the_store_whole(visit, agent, resources):
    reviewer = visit(BUTTONS)
    first = reviewer.pin("#save")
    limit = partial(resource.prlimit, agent.process().pid, resource.RLIMIT_FSIZE)
    resources.callback(limit, limit((500, resource.RLIM_INFINITY)))
    reviewer.begin_pin("#cancel", "Precious")
    reviewer.keyboard.press("Control+Enter")
    expect(reviewer.alert("Not saved. Cannot write to")).to_be_visible()
    expect(reviewer.note).to_have_value("Precious")
    assert agent.marks == [first]
    resources.close()
    assert reviewer.save()["note"] == "Precious"


def test_a_mark_past_the_limit_is_refused_with_its_words_kept(start_agent, join):
    agent = start_agent()
    stores.fill(agent.folder, 10_000, status="resolved", elements=stores.PIN["elements"][:1])
    reviewer = join(agent, BUTTONS)
    reviewer.begin_pin("#save", "One too many")
    reviewer.keyboard.press("Enter")
    expect(reviewer.alert("at most 10,000 marks")).to_be_visible(timeout=30_000)
    agent.call("annotate_clear")
    assert reviewer.save()["note"] == "One too many"


@pytest.mark.skipif(sys.platform == "win32", reason="forks, so that 200 starts are quick")
def test_200_kills_at_random_moments_lose_nothing_confirmed(tmp_path):
    chance = random.Random(4)
    for kill in range(200):
        folder = tmp_path / str(kill // 10)
        heard, confirmations = multiprocessing.Pipe(duplex=False)
        with forked(stores.write_until_killed, folder, confirmations) as writer:
            confirmed = dict([heard.recv()])
            writer.join(chance.uniform(0, 0.02))
        while heard.poll():
            confirmed.update([heard.recv()])

        stored = json.loads((folder / "store.json").read_bytes())
        statuses = {mark["id"]: mark["status"] for mark in stored["marks"]}
        assert all(statuses[mark_id] in (status, "sent") for mark_id, status in confirmed.items())
        sent = [mark_id for mark_id, status in statuses.items() if status == "sent"]
        assert [mark_id for batch in stored["batches"] for mark_id in batch["marks"]] == sent
