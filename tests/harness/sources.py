def line_of(project, file, text):
    """The `file:line` of the one line that has that text."""
    [number] = (n for n, line in enumerate((project / file).read_text().splitlines(), 1) if text in line)
    return f"{file}:{number}"


def place_of(found):
    """Of an element or a style: `file:line`, with a question mark for a guess."""
    source = found.get("source")
    return source and f"{source['file']}:{source['line']}{'?' if source['is_guess'] else ''}"
