"""Numbers in sentences."""

_MOST_IDS_NAMED = 30


def count_of(number: int, singular: str, plural: str = "") -> str:
    return f"{number} {singular if number == 1 else plural or singular + 's'}"


def name_ids(ids: list[int]) -> str:
    more = f" and {len(ids) - _MOST_IDS_NAMED} more" if len(ids) > _MOST_IDS_NAMED else ""
    return ", ".join(map(str, ids[:_MOST_IDS_NAMED])) + more
