import os
import subprocess
import sys
import textwrap

import pytest
from models import write_model


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A small .glb with two boxes, an animation and two variants, and no camera or light."""
    return write_model(tmp_path_factory.mktemp("model") / "model.glb")


@pytest.fixture(scope="session")
def command():
    """Runs the command that comes with the package, and gives what it prints."""
    from gnomon._library import COMMAND

    def run(*words):
        done = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def script(model, tmp_path):
    """Runs a program in an interpreter of its own, with MODEL defined. The time limit only catches a hang."""

    def run(text, **environment):
        path = tmp_path / "program.py"
        # A shell starts a job in the background with Ctrl-C ignored, and its children inherit that.
        start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
        path.write_text(f"{start}\nMODEL = {str(model)!r}\n{textwrap.dedent(text)}")
        env = {**os.environ, **environment}
        done = subprocess.run(
            [sys.executable, path], capture_output=True, text=True, check=False, timeout=120, env=env
        )
        assert done.returncode == 0, done.stderr
        return done

    return run
