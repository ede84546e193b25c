import json
import re

# Long, so that a slow machine fails nothing. What is expected to fail waits for nothing.
PATIENT = {"timeout_ms": 30_000}
AT_ONCE = {"timeout_ms": 0}


class Driver:
    """An agent's use of the page tools."""

    def __init__(self, agent):
        self.agent, self.project, self.call, self.refused = agent, agent.project, agent.call, agent.refused

    def act(self, action, target=None, value=None, **options):
        return self.call("page_act", action=action, target=target, value=value, **PATIENT | options).text

    def cannot(self, action, target=None, value=None, **options):
        return self.refused("page_act", action=action, target=target, value=value, **AT_ONCE | options)

    def check(self, condition, target=None, value=None, **options):
        return self.call(
            "page_check", condition=condition, target=target, value=value, **PATIENT | options
        ).text

    def denies(self, condition, target=None, value=None, **options):
        return self.refused(
            "page_check", condition=condition, target=target, value=value, **AT_ONCE | options
        )

    def read(self, kind="elements", target=None, **options):
        """The lines under the title."""
        return self.call("page_inspect", kind=kind, target=target, **options).text.splitlines()[1:]

    def id_of(self, words, **options):
        return next(re.match(r"e\d+", line)[0] for line in self.read(**options) if words in line)

    def values(self, target="body"):
        return json.loads("{" + ",".join(self.read("form", target)) + "}")

    def picture(self, **options):
        [picture] = self.call("page_screenshot", **options).pictures
        return picture

    def flow(self, *steps):
        return self.agent.start("page_flow", flow_json=json.dumps(steps)).result(90)
