"""Replies, the agent's own pins, questions, and accepting or reopening a fix."""

import pytest
from playwright.sync_api import expect

from tests.harness.waiting import until
from tests.samples import BUTTONS, PRODUCTS, table


@pytest.fixture
def taken(visit, agent):
    """A reviewer, and a mark of theirs that the agent has been given."""
    reviewer = visit(BUTTONS)
    mark = reviewer.pin("#save", "Bluer")
    reviewer.send()
    reviewer.put_down()
    agent.call("annotate_wait")
    return reviewer, mark


def answer(reviewer, mark, words, key="Enter"):
    reviewer.open_thread(mark)
    reviewer.keyboard.insert_text(words)
    reviewer.keyboard.press(key)


def test_a_reply_is_unread_until_opened_and_its_answer_reaches_the_wait(taken, agent):
    reviewer, mark = taken
    agent.call("annotate_reply", mark_id=mark["id"], text="<b>Which</b> blue?")
    unread = reviewer.panel.get_by_label("1 unread")
    expect(unread).to_be_visible()
    until(lambda: reviewer.on_page("function () { return this.querySelectorAll('.unread').length }") == 1)
    held = reviewer.pin("#cancel", "Not yet")
    waiting = agent.park()
    reviewer.open_thread(mark)
    expect(reviewer.panel.get_by_role("log")).to_have_text("Agent <b>Which</b> blue?")
    expect(unread).to_have_count(0)
    reviewer.keyboard.type("Navy")
    reviewer.keyboard.press("Enter")
    text = waiting.result(10).text
    assert "· the reviewer has answered\n> Bluer\n" in text
    assert "The reviewer answered:\n> Navy\n" in text
    assert agent.field("replies")[0][1:] == [{"author": "reviewer", "text": "Navy"}]
    assert agent.current(held)["status"] == "draft"


@pytest.mark.parametrize("leaving", ["Escape", "reload"])
def test_half_an_answer_is_kept_and_not_sent(taken, agent, leaving):
    reviewer, mark = taken
    agent.call("annotate_reply", mark_id=mark["id"], text="Which blue?")
    answer(reviewer, mark, "Nav", "y")
    if leaving == "reload":
        reviewer.page.reload()
    else:
        reviewer.keyboard.press("Escape")
        until(lambda: agent.field("answer") == ["Navy"])
        reviewer.open_thread(mark)
    expect(reviewer.reply).to_have_value("Navy")
    assert "Left open" in agent.call("annotate_resolve", ids=[mark["id"]]).text
    reviewer.send()
    assert "> Navy" in agent.call("annotate_wait").text


def test_an_unsent_answer_is_listed_with_its_mark(taken, agent):
    reviewer, mark = taken
    agent.call("annotate_resolve", ids=[mark["id"]])
    answer(reviewer, mark, "Still grey", "Escape")
    until(lambda: "The reviewer is answering:\n> Still grey" in agent.call("annotate_list").text)


def test_linking_keeps_the_thread_of_every_member(taken, agent):
    reviewer, first = taken
    second = reviewer.pin("#cancel", "Redder")
    reviewer.send()
    agent.call("annotate_wait")
    agent.call("annotate_reply", mark_id=second["id"], text="Which red?")
    answer(reviewer, second, "Crimson")
    until(lambda: len(agent.field("replies")[1]) == 2)
    reviewer.reopen(first)
    reviewer.press("Link")
    reviewer.mouse.click(*reviewer.number_of(second))
    reviewer.press("Done")
    until(lambda: all(agent.field("group")))
    reviewer.send()
    assert agent.call("annotate_wait").text.count("> Crimson") == 1


def test_a_question_that_is_reworded_after_its_answer_is_still_a_question(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "Why")
    reviewer.press("Question")
    mark = reviewer.save()
    reviewer.send()
    agent.call("annotate_wait")
    agent.call("annotate_reply", mark_id=mark["id"], text="Why what?")
    reviewer.open_thread(mark)
    reviewer.press(reviewer.note, across=0.9)
    reviewer.write(" grey?")
    reviewer.send()
    assert "a question: reply, and change nothing" in agent.call("annotate_wait").text


def test_a_resolved_mark_is_reopened_with_its_history_and_then_accepted(taken, agent):
    reviewer, mark = taken
    agent.call("annotate_resolve", ids=[mark["id"]], note="Now navy")
    answer(reviewer, mark, "Too dark")
    text = agent.call("annotate_wait").text
    assert '· reopened\n> Bluer\n\nThe agent replied "Now navy"\n\nThe reviewer answered:\n> Too dark' in text
    agent.call("annotate_resolve", ids=[mark["id"]], note="The brand forbids it", dismiss=True)
    reviewer.open_thread(mark)
    expect(reviewer.panel.locator(".thread")).to_contain_text("The brand forbids itDismissed")
    reviewer.press("Accept")
    reviewer.until(lambda: reviewer.shown() == {})
    assert (agent.field("status"), agent.field("accepted")) == (["dismissed"], [True])


def test_a_question_asks_for_a_reply_and_no_change(visit, agent):
    reviewer = visit(BUTTONS)
    reviewer.begin_pin("#save", "Why")
    reviewer.press("Question")
    reviewer.write(" grey?")
    question, change = reviewer.save(), reviewer.pin("#cancel")
    batch = reviewer.send()
    text = agent.call("annotate_wait").text
    assert "a question: reply, and change nothing\n> Why grey?" in text
    assert text.endswith(
        f"When done: annotate_reply(text, mark_id={question['id']}), "
        f"annotate_resolve(ids=[{change['id']}]), then annotate_wait(ack={batch})."
    )
    agent.call("annotate_reply", mark_id=question["id"], text="It is disabled")
    assert "Still open" not in agent.call("annotate_resolve", ids=[change["id"]]).text
    reviewer.open_thread(question)
    reviewer.press("Accept")
    until(lambda: agent.field("status") == ["resolved", "resolved"])


@pytest.mark.parametrize("by", ["tool", "shell"])
def test_the_agent_leaves_a_pin_of_its_own_and_is_answered(visit, agent, by):
    reviewer = visit(table(*PRODUCTS))
    reviewer.pin("h2", across=0.05)
    if by == "tool":
        said = agent.call("annotate_reply", target="text=Delete", text="Confirm first?").text
    else:
        said = agent.shell("reply", "--target", "text=Delete", "Confirm first?").stdout
    assert "the first of 5 visible matches" in said
    pin = agent.marks[-1]
    assert (pin["author"], pin["note"], pin["elements"][0]["within"]["name"]) == ("agent", "", "Kettle")
    reviewer.sees_at(pin, reviewer.point("button >> nth=0"))
    assert reviewer.look_of(pin)["fill"] == "rgb(36, 89, 214)"
    reviewer.open_thread(pin)
    reviewer.keyboard.press("Escape")
    expect(reviewer.reply).to_have_count(0)
    answer(reviewer, pin, "Yes")
    reply = agent.call("annotate_wait")
    assert [line for line in reply.text.splitlines() if line.startswith(">")] == ["> Yes"]
    assert len(reply.images) == 1


def test_the_agents_pin_on_a_wide_heading_is_on_its_words(visit, agent):
    reviewer = visit("<h1><span>Shop</span></h1>")
    agent.call("annotate_reply", target="h1", text="Rename it?")
    reviewer.sees_at(agent.marks[0], reviewer.point("span"))


def test_a_pin_out_of_view_scrolls_nothing(visit, agent):
    reviewer = visit(
        "<p style='height:3000px'></p><div><template shadowrootmode='open'><b>Far</b></template></div>"
    )
    agent.call("annotate_reply", target="text=Far", text="Here")
    assert (agent.marks[0]["elements"][0]["text"], reviewer.page.evaluate("scrollY")) == ("Far", 0)


def test_the_status_line_lasts_until_the_work_is_done(taken, agent):
    reviewer, mark = taken
    line = reviewer.panel.get_by_text("Editing the chart…")
    assert agent.shell("reply", "Editing the chart…").returncode == 0
    expect(line).to_be_visible()
    assert agent.shell("reply", mark["id"], "Nearly there").returncode == 0
    agent.call("annotate_resolve", ids=[mark["id"]])
    expect(line).to_have_count(0)
    assert agent.field("replies") == [[{"author": "agent", "text": "Nearly there"}]]


def test_a_reply_that_cannot_be_made_says_why(visit, agent):
    visit(BUTTONS)
    for arguments, said in [
        ({"mark_id": 999_999}, "No mark 999999"),
        ({"mark_id": 1, "target": "h1"}, "not both"),
        ({"target": "#nothing"}, "Nothing visible"),
        ({"target": "a[[b"}, "is not a selector"),
        ({"target": "h1", "text": " "}, "is empty"),
        ({"text": "x" * 1001}, "at most 1,000"),
    ]:
        assert said in agent.refused("annotate_reply", **{"text": "Hello"} | arguments)
    assert agent.marks == []


def test_a_target_tells_nothing_of_a_page_that_the_agent_may_not_read(visit, agent, site):
    visit(site.page(BUTTONS, host="private.test"))
    assert "is not allowed" in agent.refused("annotate_reply", target="text=Save", text="Hello")
