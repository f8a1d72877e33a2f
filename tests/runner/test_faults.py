"""Each fault is a real one, in real processes."""

import ctypes
import gzip
import os
import signal
import sys

import pytest

import elmbench
from checks.kill_and_resume import kill_and_resume
from tests.helpers import cli, cli_process, run_here
from tests.processes import descendants, is_running, started, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux signals and limits")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda n: n.name)
def test_a_stopped_run_keeps_what_finished_and_leaves_no_process(space, number):
    config = space.config("mine.py:Line", space.faulty("hang"))
    with started("run", config, "--out", space.out, "--jobs", 2) as run:
        wait_for(lambda: space.lines() and space.switch.with_suffix(".hanging").exists())
        children = descendants(run)
        assert len(children) >= 3  # two workers, and what the model started
        run.send_signal(number)
        run.wait(30)  # the model would hang for 120 s
        wait_for(lambda: not any(map(is_running, children)), 30)
        if number != signal.SIGKILL:
            assert run.returncode == 130
            assert "run the same command to go on" in run.stderr.read()
    kept = space.lines()
    space.switch.unlink()
    assert len(run_here(config, space.out).rows.query("error == ''")) == 4  # the dead run's lock is no bar
    assert space.lines()[: len(kept)] == kept
    assert len(space.lines()) == 4


def test_a_worker_that_dies_once_is_replaced(space, real_workers):
    cli("run", space.config(space.faulty("killed", once=True)), "--out", space.out, "--jobs", 1)
    assert not space.switch.exists()
    assert elmbench.load_results(space.out)["error"].tolist() == ["", ""]


def test_a_task_that_crashes_twice_or_times_out_fails_alone(space):
    config = space.config(space.faulty("segfault"), space.faulty("hang"), "mine.py:Line", repetitions=1)
    cli("run", config, "--out", space.out, "--timeout", 3, status=1)
    assert elmbench.load_results(space.out)["error"].tolist() == [
        "the worker died 2 times in this task (Segmentation fault)",
        "timed out after 3 s",
        "",
    ]


def test_a_second_run_is_refused_while_table_works(space):
    config = space.config("mine.py:Line", space.faulty("hang"))
    with started("run", config, "--out", space.out, "--jobs", 1):
        wait_for(space.lines)
        assert "another run is writing" in cli("run", config, "--out", space.out, status=2).stderr
        table = cli("table", space.out).stdout
    assert "[1]" in table and "Only n of the 2 repetitions" in table


def change_a_digit(content):
    at = content.index(b'"test_mae":0.') + 14
    return content[:at] + (b"1" if content[at : at + 1] != b"1" else b"2") + content[at + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda content: content[:-40], change_a_digit, lambda content: b"\0\xff" * 30 + content[60:]],
    ids=["torn", "one digit", "binary"],
)
def test_a_damaged_record_is_reported_and_computed_again(space, caplog, damage):
    config = space.config("mine.py:Line", repetitions=4)
    whole = run_here(config, space.out).rows["test_mae"]
    space.records.write_bytes(damage(space.records.read_bytes()))
    assert len(elmbench.load_results(space.out)) == 3
    assert "1 damaged or unfinished record" in caplog.text
    assert run_here(config, space.out).rows["test_mae"].equals(whole)
    assert len((space.out / "records.damaged").read_bytes().splitlines()) == 1
    caplog.clear()
    assert len(elmbench.load_results(space.out)) == 4
    assert not caplog.text


def test_a_cut_gzip_file_gives_up_what_it_still_holds(space, caplog):
    config = space.config("mine.py:Line", repetitions=30)
    run_here(config, space.out)
    packed = gzip.compress(space.records.read_bytes())
    (space.out / "records.jsonl.gz").write_bytes(packed[: len(packed) // 2])
    space.records.unlink()
    assert 5 < len(elmbench.load_results(space.out)) < 30
    assert "damaged" in caplog.text
    assert len(run_here(config, space.out).rows) == 30


def test_a_damaged_manifest_costs_no_record(space):
    config = space.config("mine.py:Line")
    run_here(config, space.out)
    saved = space.lines()
    (space.out / "run.json").write_text('{"format_vers')
    assert "run the config again" in cli("table", space.out, status=2).stderr
    assert len(run_here(config, space.out).rows) == 2
    assert space.lines() == saved


def test_a_full_disk_harms_nothing_saved(space):
    def limit_file_size():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    config = space.config("mine.py:Line", repetitions=40)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = cli_process(
        "run", config, "--out", space.out, status=1, preexec_fn=limit_file_size, env=environment
    )
    assert f"cannot write {space.records}" in done.stderr
    assert space.records.read_bytes().endswith(b"}\n")
    assert 5 < len(elmbench.load_results(space.out)) < 40
    assert len(run_here(config, space.out).rows) == len(space.lines()) == 40


def test_a_read_only_folder_is_refused_and_still_readable(space):
    def obey_permissions():
        drop_capability, override_permissions = 24, 1  # root would write regardless
        ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)

    run_here(space.config("mine.py:Line"), space.out)
    before = {path: path.read_bytes() for path in space.out.iterdir()}
    for path in [*before, space.out]:
        path.chmod(0o555)
    more = space.config("mine.py:Line", repetitions=3)
    done = cli_process("run", more, "--out", space.out, status=2, preexec_fn=obey_permissions)
    assert f"cannot write to {space.out}: Permission denied" in done.stderr
    assert "mine.py:Line" in cli_process("table", space.out, preexec_fn=obey_permissions).stdout
    assert {path: path.read_bytes() for path in space.out.iterdir()} == before
    space.out.chmod(0o755)


def test_a_run_killed_at_random_moments_exports_the_same_errors(tmp_path):
    undisturbed, disturbed, held_at_kills = kill_and_resume(tmp_path, kills=3)
    assert len(held_at_kills) == 3
    assert held_at_kills[-1] > 0
    assert disturbed.equals(undisturbed)
