import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from elmbench.report.figures.gallery import Gallery
from elmbench.report.figures.painters import Painters
from elmbench.report.figures.spread import spread_charts
from tests.processes import descendants, is_running, started, wait_for
from tests.report.made_up import made_up_run, saved

# It has no main guard, and claims two cores on any machine.
SCRIPT = """import os, signal, sys, pathlib
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
os.sched_getaffinity = lambda _: {0, 1}
from elmbench.report.page import write_report
print("started", flush=True)
write_report(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]))
"""


def many(count):
    return made_up_run({f"d{number}": {"$a^$": [1.0, 9.0 + number]} for number in range(count)})


def test_other_processes_paint_the_same_files_and_then_end(tmp_path):
    before, files = psutil.Process().children(), []
    for cores in (1, 2):
        (folder := tmp_path / str(cores)).mkdir()
        with closing(Painters(cores)) as painters:
            Gallery(folder, painters).draw(spread_charts(many(4), "mae"))
            assert len(psutil.Process().children()) == len(before) + cores - 1
        files.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert files[0] == files[1] and len(files[0]) == 8
    assert psutil.Process().children() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_script_that_is_stopped_leaves_no_process(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    folder = saved(many(40), tmp_path / "run")
    command = [sys.executable, script]
    with started(folder, tmp_path / "out", command=command, stdout=subprocess.PIPE) as process:
        wait_for(lambda: len(list(tmp_path.glob("out/*.pdf"))) > 3)
        children = descendants(process)
        os.kill(process.pid, ending)
        output, _ = process.communicate(timeout=60)
    wait_for(lambda: not any(map(is_running, children)))
    assert children and output == "started\n" and not (tmp_path / "out" / "index.html").exists()
