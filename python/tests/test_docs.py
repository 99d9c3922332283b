"""The examples of docs/python.md run."""

import contextlib
import importlib.util
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import gnomon
import pytest

PAGE = Path(__file__).parents[2] / "docs/python.md"
BLOCKS = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
OPTIONAL = {"dask": "distributed", "trimesh": "trimesh"}


def lacks_module(block):
    return any(
        re.search(rf"^(import|from) {name}\b", block, re.MULTILINE) and not importlib.util.find_spec(module)
        for name, module in OPTIONAL.items()
    )


def test_the_examples_run_in_order(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(model, "model.glb")
    namespace = {"__name__": "examples"}
    runnable = [block for block in BLOCKS if not lacks_module(block)]
    for block in runnable:
        code = compile(block, f"{PAGE.name}, example {BLOCKS.index(block) + 1}", "exec")
        exec(code, namespace)  # noqa: S102
    assert Path("model.png").exists()


def test_the_dask_example_resumes_after_a_kill(model, tmp_path):
    (block,) = [block for block in BLOCKS if "dask" in block]
    if lacks_module(block):
        pytest.skip("no dask.distributed")
    (tmp_path / "job.py").write_text(block)
    (tmp_path / "models").mkdir()
    count = 12
    for i in range(count):
        shutil.copy(model, tmp_path / f"models/{i}.glb")
    (tmp_path / "models/broken.glb").write_text("no model")

    def pictures():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("pictures/[0-9]*")}

    # The job and its workers are a process group of their own.
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    start = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": paths, "TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, "job.py"], start_new_session=True, **start) as job:
        while job.poll() is None and not pictures():
            time.sleep(0.002)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(job.pid, signal.SIGKILL)
    kept = pictures()
    assert 0 < len(kept) < count

    done = subprocess.run(
        [sys.executable, "job.py"], capture_output=True, text=True, check=False, timeout=300, **start
    )
    assert done.returncode == 0 and "broken.glb" in done.stdout, done.stderr
    assert len(pictures()) == count and kept.items() <= pictures().items()
    gnomon.render(model, size=(128, 128), studio=True).save(tmp_path / "whole.png")
    assert {path.read_bytes() for path in pictures()} == {(tmp_path / "whole.png").read_bytes()}
