"""What the hooks add to the load of a page that does little but make elements, which is their worst case.

Run: uv run python -m benchmarks.sources.large
"""

import tempfile
from pathlib import Path

from benchmarks.rig import heading, reviewing, row
from benchmarks.sources.apps import create_vite
from benchmarks.sources.timing import load_times
from tests.harness.dev_server import dev_server

COUNTS = (500, 5_000, 20_000)
ROWS = "Array.from({ length: location.search.slice(1) / 2 }, (_, n) => n)"
REACT = f"export default () => {ROWS}.map((n) => <p key={{n}}><b>{{n}}</b></p>);"
SCRIPT = f"""<!doctype html><body><script>
for (const n of {ROWS}) {{
    document.body.appendChild(document.createElement("p")).appendChild(document.createElement("b")).append(n);
}}
</script>"""


def main():
    heading("Page", "Elements", "Load, ms", "Hooks add", "Load's CPU, ms", "Hooks add")
    with tempfile.TemporaryDirectory() as scratch, reviewing() as reviewer:
        project = Path(scratch)
        app = create_vite("react")(project)
        (project / "src/App.jsx").write_text(REACT)
        (project / "script.html").write_text(SCRIPT)
        with dev_server(app.command, project) as address:
            for name, page in (("React 19", "index.html"), ("Plain script", "script.html")):
                for count in COUNTS:
                    url = f"{address}/{page}?{count}"
                    row(name, f"{count:,}", *load_times(reviewer.page.context.browser, url, "p > b"))


if __name__ == "__main__":
    main()
