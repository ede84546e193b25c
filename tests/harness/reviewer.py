import base64
import io
import math
import re
from contextlib import suppress

from PIL import Image
from playwright.sync_api import Error, expect

from tests.harness.messages import let_hear
from tests.harness.waiting import until

_BOX_OF_ONLY_MATCH = """(selector) => {
    try {
        const matches = document.querySelectorAll(selector);
        return matches.length === 1 && matches[0].checkVisibility() && matches[0].getBoundingClientRect().toJSON();
    } catch {}
}"""
_IS_IN_NOTE = "document.hasFocus() && document.activeElement.ariaLabel === 'Note'"


class Reviewer:
    """A person at one tab of the review window. All they do is trusted mouse and key input."""

    def __init__(self, page, agent):
        self.page, self.agent = page, agent
        self.mouse, self.keyboard = page.mouse, page.keyboard
        self.devtools = page.context.new_cdp_session(page)
        self._panel = self._root = None

    def until(self, condition, seconds=10):
        """Like `until`, but lets Playwright take in events meanwhile."""

        def pumped():
            with suppress(Error):
                self.page.title()
            return condition()

        return until(pumped, seconds)

    @property
    def panel(self):
        return self.until(self._panel_now)

    def _panel_now(self):
        if not self._panel or self._panel.is_detached():
            self._panel = None
            with suppress(Error):
                frames = self.page.main_frame.child_frames
                self._panel = next((each for each in frames if each.title() == "Annotate"), None)
        return self._panel

    def _until_in_panel(self, expression):
        """For the steps of every test. Playwright would load 340 KB of script into the panel to search it."""

        def holds():
            with suppress(Error):
                return (self._panel_now() or self.panel).evaluate(expression)

        until(holds)

    @property
    def may_be_writing(self):
        with suppress(Error):
            self.page.title()
            if panel := self._panel_now():
                return panel.evaluate("document.querySelector('textarea') !== null")
            return self.url != "about:blank"
        return True

    @property
    def url(self):
        return self.page.evaluate("location.href")

    @property
    def note(self):
        return self.panel.get_by_role("textbox", name="Note")

    @property
    def reply(self):
        return self.panel.get_by_role("textbox", name="Reply")

    @property
    def tool(self):
        """The one in hand, as the page side has it."""
        return self.on_page("function () { return this.firstChild.dataset.tool }")

    def button(self, name):
        return self.panel.get_by_role("button", name=re.compile(f"^{name}"))

    def alert(self, words):
        return self.panel.get_by_role("alert").filter(has_text=words)

    def box(self, target):
        # Playwright loads 340 KB of script into each document that it is asked to search.
        plain = isinstance(target, str) and self.page.evaluate(_BOX_OF_ONLY_MATCH, target)
        # An element that is replaced while it is measured has none.
        box = plain or until((self.page.locator(target) if isinstance(target, str) else target).bounding_box)
        return box["x"], box["y"], box["width"], box["height"]

    def point(self, target, across=0.5, down=0.5):
        x, y, width, height = self.box(target)
        return round(x + width * across), round(y + height * down)

    def click(self, target, **place):
        if not isinstance(target, str):
            expect(target).to_be_visible()
        self.mouse.move(*self.point(target, **place), steps=2)
        self.mouse.down()
        self.mouse.up()

    def press(self, control, **place):
        """Something in the panel, or a button by its name. It takes the pointer a moment after it shows."""
        control = self.button(control) if isinstance(control, str) else control
        expect(control).to_be_visible()

        def is_pointed_at():
            self.mouse.move(*self.point(control, **place), steps=2)
            return control.evaluate(
                "(control) => control.matches(`${control.localName}:hover:not(:disabled)`)"
            )

        until(is_pointed_at)
        self.mouse.down()
        self.mouse.up()

    def take(self, tool):
        self.keyboard.press("Alt+X" if tool == "Erase" else f"Alt+{tool[0]}")
        self._until_in_panel(f"!!document.querySelector('[aria-label={tool}][aria-pressed=true]')")
        until(lambda: self.tool == tool.lower())

    def let_panel_hear(self):
        """The browser puts a key ahead of the page side's messages. No hand is quick enough for that to show."""
        with suppress(Error):
            if panel := self._panel_now():
                let_hear(panel)

    def put_down(self):
        self.keyboard.press("Escape")
        self.until(lambda: not self.tool)

    def write(self, words):
        self._until_in_panel(_IS_IN_NOTE)
        self.keyboard.insert_text(words)

    def save(self, key="Enter"):
        """Close the note box, and return the mark as stored once it has its source, shot and number."""
        known = {mark["id"] for mark in self.agent.marks}
        self.let_panel_hear()
        self.keyboard.press(key)

        def new_mark():
            new = [mark for mark in self.agent.marks if mark["id"] not in known]
            return new and all("styles" in mark["elements"][0] for mark in new) and new[0]

        mark = until(new_mark, 20)
        until((self.agent.folder / "shots" / f"{mark['id']}.png").exists, 20)
        until(lambda: "+" not in self.shown())
        return mark

    def begin_pin(self, target, words="", **place):
        self.take("Comment")
        self.click(target, **place)
        self.write(words)

    def pin(self, target, words="Change this", **place):
        self.begin_pin(target, words, **place)
        return self.save()

    def forget(self, *marks):
        """Have the agent delete marks, so that they are not in the way of the next."""
        ids = [mark["id"] for mark in marks]
        self.agent.call("annotate_clear", ids=ids)
        self.until(lambda: not {*map(str, ids), "+"} & self.shown().keys())

    def drag(self, points):
        self.mouse.move(*points[0])
        self.mouse.down()
        for point in points[1:]:
            self.mouse.move(*point)
        self.mouse.up()

    def stroke(self, points):
        self.drag(points)
        self.let_panel_hear()
        self._until_in_panel(_IS_IN_NOTE)

    def reopen(self, mark, field=None):
        """Click a stored mark's number."""
        self.mouse.move(*self.number_of(mark), steps=2)
        self.mouse.down()
        self.mouse.up()
        expect(field or self.note).to_be_focused()
        # The box goes to the mark once the page side has heard which is open, and has said where that is.
        let_hear(self.page)
        self.let_panel_hear()

    def open_thread(self, mark):
        self.agent.current(mark)  # A survey reaches the panel after what the agent last said.
        self.reopen(mark, self.reply)

    def number_of(self, mark):
        badge = self.look_of(mark)["badge"]
        return badge["x"] + badge["width"] / 2, badge["y"] + badge["height"] / 2

    def come_to_front(self):
        """A tab draws nothing in the background, and a person acts only on what it has drawn."""
        self.page.bring_to_front()
        self.page.evaluate(
            "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))"
        )

    def new_tab(self, url=None):
        page = self.page.context.new_page()
        page.goto(url or self.url)
        there = Reviewer(page, self.agent)
        expect(there.button("Comment")).to_be_visible()
        there.come_to_front()
        return there

    def leave_all(self):
        """Until the server too knows that the window is one blank tab again."""
        self.page.goto("about:blank")
        for page in self.page.context.pages[1:]:
            page.close()
        until(lambda: "blank tab" in self.agent.start("annotate_open").result(60).text)

    def draw(self, points, words="", tool="Pencil"):
        self.take(tool)
        self.stroke(points)
        self.write(words)
        return self.save()

    def ring_around(self, *targets, slack=1.15):
        boxes = [self.box(target) for target in targets]
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
        across, down = (right - left) / 2 * min(slack, 1 + 60 / (right - left)), (bottom - top) / 2 * slack
        angles = (math.tau * step / 24 for step in range(25))
        return [
            ((left + right) / 2 + across * math.cos(angle), (top + bottom) / 2 + down * math.sin(angle))
            for angle in angles
        ]

    def send(self):
        """Send what is ticked, and return the batch's number."""
        known = self.agent.store.get("last_batch_id", 0)
        let_hear(self.page)
        self.keyboard.press("Control+Enter")
        until(lambda: self.agent.store.get("last_batch_id", 0) > known)
        return known + 1

    def open_list(self, tab=None):
        if self.button("Review").get_attribute("aria-expanded") != "true":
            self.press("Review")
        if tab:
            self.press(self.panel.get_by_role("tab", name=tab))
        return self.panel.get_by_role("region", name="Marks")

    def refuse_all(self):
        """A request for access stays in every tab until it is answered."""
        expect(self.button("Review")).to_be_visible()
        self.come_to_front()
        requests = self.panel.get_by_role("alert").locator("b")
        while origins := requests.all_inner_texts():
            self.press("Refuse")
            expect(requests.get_by_text(origins[0], exact=True)).to_have_count(0)
        self.agent.has_asked_for_access = False

    def screen(self):
        data = self.devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]
        return Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")

    def on_page(self, script):
        """Run a function on the overlay's closed root, which only the debugger can reach."""
        call = {
            "functionDeclaration": f"function () {{ if (this.host.isConnected) return [({script}).call(this)] }}",
            "returnByValue": True,
        }

        def on(root):
            return self.devtools.send("Runtime.callFunctionOn", call | {"objectId": root})["result"].get(
                "value"
            )

        with suppress(Error):
            if self._root and (result := on(self._root)):
                return result[0]
        self._root = self._find_root()
        return (on(self._root) or [None])[0]

    def _find_root(self):
        finding = """[document, ...[...document.querySelectorAll('*')].flatMap((each) => each.shadowRoot ?? [])]
            .map((root) => root.querySelector('div[popover=manual]')).find(Boolean)"""
        host = self.devtools.send("Runtime.evaluate", {"expression": finding})
        node = self.devtools.send(
            "DOM.describeNode", {"objectId": host["result"]["objectId"], "pierce": True}
        )
        root = self.devtools.send(
            "DOM.resolveNode", {"backendNodeId": node["node"]["shadowRoots"][0]["backendNodeId"]}
        )
        return root["object"]["objectId"]

    def shown(self):
        """How each mark looks on screen, by the label on its badge."""
        return self.on_page("""function () {
            return Object.fromEntries([...this.querySelectorAll('.mark')].filter((mark) => mark.checkVisibility()).map((mark) => {
                const badge = mark.querySelector('.badge'), look = getComputedStyle(badge);
                const { x, y, width, height } = (mark.querySelector('.tip') ?? mark.querySelector('.line')).getBoundingClientRect();
                return [badge.textContent, {
                    centre: [x + width / 2, y + height / 2], size: [width, height],
                    badge: badge.getBoundingClientRect().toJSON(), fill: look.backgroundColor, border: look.borderStyle,
                    opacity: +getComputedStyle(mark).opacity,
                }];
            }));
        }""")

    def look_of(self, mark):
        return self.until(lambda: self.shown().get(str(mark["id"])))

    def sees_at(self, mark, point):
        self.until(lambda: math.dist(self.look_of(mark)["centre"], point) <= 2)
