import subprocess

import pytest

from elmbench.errors import RunError
from elmbench.runner.pool import WorkerPool


def test_a_worker_starts_out_of_reach_of_ctrl_c_on_windows_too(monkeypatch):
    asked = {}

    def start(command, **options):
        asked.update(options)
        raise OSError(0, "not started")

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", start)
    with pytest.raises(RunError, match="not started"):
        WorkerPool({}, None).run(None)
    assert asked["start_new_session"] and asked["creationflags"] == 0x200
