"""The right answers, had without the look-up: tags are numbered, and the framework renders the numbers."""

import re
from dataclasses import dataclass, field
from pathlib import Path

_TAGS = """a article aside b button caption code dd details div dl dt em fieldset footer form h1 h2 h3 h4
h5 h6 header i img input label li main nav ol p pre section select small span strong summary svg table td
textarea th tr ul Image Link RouterLink"""
_PLACE = re.compile(
    rf"""<(?:{"|".join(_TAGS.split())})(?=[\s>{{/])|document\.createElement\(\s*["']\w+["']\s*\)"""
)
_ENDINGS = (".html", ".js", ".jsx", ".ts", ".tsx", ".vue", ".svelte")

# Where each numbered element is in the document, and its number.
NUMBERED = """() => [...document.querySelectorAll('body [data-truth]')].map((element) => {
    const steps = [];
    for (let each = element; each !== document.body; each = each.parentElement) {
        const alike = [...each.parentElement.children].filter((other) => other.localName === each.localName);
        steps.unshift(`${each.localName}:nth-of-type(${alike.indexOf(each) + 1})`);
    }
    return [['body', ...steps].join(' > '), +element.getAttribute('data-truth')];
})"""


@dataclass
class Truth:
    project: Path
    originals: dict[str, str] = field(default_factory=dict)
    places: list[tuple[str, int]] = field(default_factory=list)
    """By number: a file, and an offset in it."""

    def number_tags(self, folders):
        for folder in folders:
            for path in sorted((self.project / folder).rglob("*")):
                if path.suffix in _ENDINGS and ".min." not in path.name:
                    self._number(path)

    def restore(self):
        for file, text in self.originals.items():
            (self.project / file).write_text(text)

    def line(self, number, *, edited):
        file, offset = self.places[number]
        line = self.originals[file].count("\n", 0, offset) + 1
        return f"{file}:{2 * line + 1 if file in edited else line}"

    def edit(self, number):
        """Move every line of that tag's file, and give the tag an attribute by which the update shows."""
        file, offset = self.places[number]
        text = self.originals[file]
        match = _PLACE.match(text, offset)
        marked = text[:offset] + _with_attribute(match[0], file, "data-edited", number) + text[match.end() :]
        (self.project / file).write_text("\n\n" + marked.replace("\n", "\n\n"))

    def _number(self, path):
        file, text = path.relative_to(self.project).as_posix(), path.read_text()

        def numbered(match):
            self.places.append((file, match.start()))
            return _with_attribute(match[0], file, "data-truth", len(self.places) - 1)

        if (changed := _PLACE.sub(numbered, text)) != text:
            self.originals[file] = text
            path.write_text(changed)


def _with_attribute(code, file, name, number):
    if not code.startswith("<"):
        return f"Array.of({code}).map((made) => (made.setAttribute('{name}', {number}), made))[0]"
    # Quotes would end a script's string, and JSX demands them.
    return f'{code} {name}="{number}" ' if file.endswith("sx") else f"{code} {name}={number} "
