import shutil
import subprocess
from functools import partial


def _output_of(program, *arguments, cwd):
    found = shutil.which(program)
    assert found, "Install Node.js 26."
    done = subprocess.run([found, *arguments], cwd=cwd, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


node = partial(_output_of, "node")
npm = partial(_output_of, "npm")
