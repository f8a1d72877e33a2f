from concurrent.futures import Future

from elmbench.runner import progress as progress_module
from elmbench.runner.dispatch import dispatch
from elmbench.runner.progress import Progress


class Instant:
    def capacity(self):
        return 3

    def submit(self, task, progress):
        future = Future()
        future.set_result(task)
        return future


def test_the_plan_is_drawn_no_faster_than_records_are_saved():
    saved, ahead = [], []

    def plan():
        for task in range(100):
            ahead.append(task + 1 - len(saved))
            yield task

    dispatch(plan(), Instant(), saved.append, Progress(100, shown=False))
    assert saved == list(range(100))
    assert max(ahead) == 3


def test_progress_moves_inside_a_task_and_gives_the_time_left(capsys, monkeypatch):
    monkeypatch.setattr(progress_module, "LOG_SECONDS", 0)
    progress = Progress(2)
    progress.advance(0, 0.5)
    progress.draw()
    line = capsys.readouterr().err
    assert line.startswith(" 25%") and "0/2 tasks" in line and "00:00 left" in line
