"""Opens a line in the person's editor."""

import os
import re
import subprocess
import threading
from pathlib import Path

from annotate_mcp.errors import AnnotateError
from annotate_mcp.programs import find_program

_PLACE = "{file}:{line}"
# Those with a window of their own, since the server has no terminal to lend. The first that is there is used.
_ARGUMENTS = {
    **dict.fromkeys(("code", "cursor", "windsurf", "codium", "code-insiders"), ("--goto", _PLACE)),
    **dict.fromkeys(("zed", "subl"), (_PLACE,)),
    **dict.fromkeys(("webstorm", "pycharm", "idea", "phpstorm", "kate"), ("--line", "{line}", "{file}")),
    **dict.fromkeys(("gvim", "mvim"), ("+{line}", "{file}")),
}
_ACTIVE_IN_BATCH_FILES = re.compile(r'[&|<>^%!"\r\n]')


def open_line(command: list[str], file: Path, line: int) -> None:
    """`command` is the setting, which may be empty. `file` is absolute, so it cannot pass for an option."""
    name, *arguments = command or [_usual_editor()]
    if not (program := find_program(name)):
        raise AnnotateError(f"The editor {name} was not found. Check ANNOTATE_EDITOR.")
    if not any("{file}" in argument for argument in arguments):
        arguments += _ARGUMENTS.get(Path(program).stem.lower(), ("{file}",))
    # Windows hands a batch file's arguments to its shell, however it is started.
    if program.lower().endswith((".cmd", ".bat")) and _ACTIVE_IN_BATCH_FILES.search(str(file)):
        raise AnnotateError("That file's name is not safe to give to this editor. Open it yourself.")
    filled = [argument.replace("{line}", str(line)).replace("{file}", str(file)) for argument in arguments]
    try:
        # Our own streams carry the protocol.
        nowhere = subprocess.DEVNULL
        editor = subprocess.Popen(
            [program, *filled], stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
    except OSError as error:
        raise AnnotateError(
            f"The editor {name} did not start ({error.strerror}). Check ANNOTATE_EDITOR."
        ) from error
    threading.Thread(target=editor.wait, daemon=True).start()


def _usual_editor() -> str:
    preferred = (word for name in ("VISUAL", "EDITOR") for word in os.environ.get(name, "").split()[:1])
    for name in (*preferred, *_ARGUMENTS):
        if Path(name).stem.lower() in _ARGUMENTS and find_program(name):
            return name
    raise AnnotateError("No editor is known. Set ANNOTATE_EDITOR to its command, such as code or zed.")
