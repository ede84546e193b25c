"""Picks the rule that wins each style that reviews are about. The browser lists rules, and names none."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_SIDES = ("top", "right", "bottom", "left")
_CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")
_INHERITED = ("font-family", "font-size", "font-weight", "line-height", "color")
_PARTS = {
    **{name: [name] for name in (*_INHERITED, "background-color", "width", "height")},
    **{name: [f"{name}-{side}" for side in _SIDES] for name in ("margin", "padding")},
    "gap": ["row-gap", "column-gap"],
    "border-radius": [f"border-{corner}-radius" for corner in _CORNERS],
}
_NOTHING = ("0px", "normal", "rgba(0, 0, 0, 0)")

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
    physical = _physical_names(computed)
    levels = [_winners(level, physical) for level in (matched, *matched.get("inherited", []))]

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
            if rule or computed[each] not in _NOTHING:
                yield each, computed[each], rule


def _winners(level: dict[str, Any], physical: dict[str, str]) -> dict[str, tuple[str, Winner | None]]:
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
        physical.get(part["name"], part["name"]): (declaration["value"], _winner(rule, declaration["name"]))
        for rule, declaration in sorted(declared, key=lambda pair: pair[1].get("important", False))
        for part in declaration.get("longhandProperties") or [declaration]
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


def _physical_names(computed: dict[str, str]) -> dict[str, str]:
    """`padding-left` for `padding-inline-start`, and so on."""
    mode = computed["writing-mode"]
    is_horizontal = mode.startswith("horizontal")
    block = (
        ["top", "bottom"]
        if is_horizontal
        else ["left", "right"]
        if mode.endswith("lr")
        else ["right", "left"]
    )
    inline = ["left", "right"] if is_horizontal else ["top", "bottom"]
    if computed["direction"] == "rtl":
        inline.reverse()
    sides = zip(("block-start", "block-end", "inline-start", "inline-end"), block + inline, strict=True)
    sizes = ("width", "height") if is_horizontal else ("height", "width")
    return {
        **{f"{box}-{logical}": f"{box}-{side}" for logical, side in sides for box in ("margin", "padding")},
        **dict(zip(("inline-size", "block-size"), sizes, strict=True)),
    }
