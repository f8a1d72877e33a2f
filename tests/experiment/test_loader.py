import sys

from elmbench.experiment.loader import load_part


def test_a_neighbour_package_with_no_init_file_stays_with_its_own_folder(tmp_path, monkeypatch):
    for folder, value in (("elsewhere", 0), ("old", 1), ("new", 2)):
        (tmp_path / folder / "toolbox").mkdir(parents=True)
        (tmp_path / folder / "toolbox" / "constants.py").write_text(f"VALUE = {value}")
        (tmp_path / folder / "mine.py").write_text(
            "from toolbox.constants import VALUE\ndef f(z): return VALUE"
        )
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    assert [
        load_part("activation", f"{folder}/mine.py:f", tmp_path).load()(0) for folder in ("old", "new")
    ] == [1, 2]
    assert "toolbox" not in sys.modules
