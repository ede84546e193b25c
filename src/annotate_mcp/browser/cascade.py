"""Picks the rule that wins each style that reviews are about. The browser lists rules, and names none."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

_SIDES = ("top", "right", "bottom", "left")
_CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")
_ENDS = ("start", "end")
_FONT = ("font-family", "font-size", "font-weight", "line-height")
_INHERITED = (*_FONT, "color", "text-align")
_PARTS = {
    **{name: [name] for name in (*_INHERITED, "background-color", "width", "height")},
    **{name: [f"{name}-{side}" for side in _SIDES] for name in ("margin", "padding")},
    "gap": ["row-gap", "column-gap"],
    "border-radius": [f"border-{corner}-radius" for corner in _CORNERS],
}
_NOTHING = ("0px", "normal", "start", "rgba(0, 0, 0, 0)")

PROPERTIES = sorted(
    {*_PARTS, *(part for parts in _PARTS.values() for part in parts), "direction", "writing-mode"}
)
"""Those whose computed values are needed."""


@dataclass(frozen=True)
class Winner:
    selector: str
    declares: str
    sheet: str | None = None
    line: int = 0
    column: int = 0


def reviewed_styles(
    computed: dict[str, str], matched: dict[str, Any]
) -> Iterator[tuple[str, str, Winner | None]]:
    """Each with its value. `matched` is the answer to `CSS.getMatchedStylesForNode`."""
    sets = _parts_by_property(computed)
    levels = [_winners(level, sets) for level in (matched, *matched.get("inherited", []))]

    def winner(name: str) -> Winner | None:
        for level in levels:
            value, rule = level.get(name, ("inherit" if name in _INHERITED else "", None))
            if value != "inherit":
                return rule
        return None

    for name, parts in _PARTS.items():
        winners = {part: winner(part) for part in parts}
        rules = {rule and (rule.sheet, rule.line, rule.column, rule.selector) for rule in winners.values()}
        for each, rule in ({name: winners[parts[0]]} if len(rules) == 1 else winners).items():
            is_chosen = rule and not rule.selector.startswith("*,")  # As opposed to reset.
            if is_chosen or computed[each] not in _NOTHING:
                yield each, computed[each], rule


def _winners(level: dict[str, Any], sets: dict[str, list[str]]) -> dict[str, tuple[str, Winner | None]]:
    """For one element. Rules come weakest first, and what is important beats all that is not."""
    rules = [each["rule"] for each in level.get("matchedCSSRules", [])]
    if inline := level.get("inlineStyle"):
        rules.append({"origin": "inline", "style": inline})
    declared = (
        (rule, declaration)
        for rule in rules
        for declaration in rule["style"]["cssProperties"]
        if declaration.get("parsedOk", True) and not declaration.get("disabled")
        # What was written has a range, and is listed once more without one.
        if "range" in declaration or "range" not in rule["style"]
    )
    return {
        part: (declaration["value"], _winner(rule, declaration["name"]))
        for rule, declaration in sorted(declared, key=lambda pair: pair[1].get("important", False))
        for part in sets.get(declaration["name"], [declaration["name"]])
    }


def _winner(rule: dict[str, Any], declares: str) -> Winner | None:
    if rule["origin"] != "regular":
        return Winner("style attribute", declares) if rule["origin"] == "inline" else None
    # Declarations after a nested rule have no selector of their own.
    text = rule["selectorList"]["text"] or next(iter(rule.get("nestingSelectors", [])), "")
    start = [*rule["selectorList"]["selectors"], rule["style"]][0].get("range")
    if not start:
        return Winner(text, declares)
    return Winner(text, declares, rule.get("styleSheetId"), start["startLine"], start["startColumn"])


def _parts_by_property(computed: dict[str, str]) -> dict[str, list[str]]:
    """What each shorthand and logical property sets. The browser does not say, where one has a `var()`."""
    mode = computed["writing-mode"]
    block, inline, sizes = ["top", "bottom"], ["left", "right"], ["height", "width"]
    if not mode.startswith("horizontal"):
        block, inline, sizes = inline if mode.endswith("lr") else inline[::-1], block, sizes[::-1]
    if computed["direction"] == "rtl":
        inline = inline[::-1]
    parts = _PARTS | {
        "all": PROPERTIES,
        "font": list(_FONT),
        "background": ["background-color"],
        "block-size": sizes[:1],
        "inline-size": sizes[1:],
    }
    for box, (axis, sides) in product(("margin", "padding"), (("block", block), ("inline", inline))):
        start, end = parts[f"{box}-{axis}"] = [f"{box}-{side}" for side in sides]
        parts |= {f"{box}-{axis}-start": [start], f"{box}-{axis}-end": [end]}
    for (down, one), (across, other) in product(
        *(zip(_ENDS, sides, strict=True) for sides in (block, inline))
    ):
        corner = f"{one}-{other}" if f"{one}-{other}" in _CORNERS else f"{other}-{one}"
        parts[f"border-{down}-{across}-radius"] = [f"border-{corner}-radius"]
    return parts
