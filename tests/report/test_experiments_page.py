"""docs/experiments.md does what it says. `make visual` also compiles its paper."""

import re
import shlex

from tests.report.made_up import ROOT, command

QUICKLY = ("--repetitions", "2", "--jobs", "1", "--debug")


def test_the_commands_make_every_file_that_the_paper_uses(shared_datasets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "experiments.md").read_text(encoding="utf-8")
    for block in re.findall(r"```\w+\n(.*?)```", page, re.DOTALL):
        if named := re.match(r"[#%] (\S+)\n", block):
            (tmp_path / named[1]).write_text(block, encoding="utf-8")
            continue
        for line in block.replace("\\\n", "").splitlines():
            words, _, target = line.partition(" > ")
            _, *arguments = shlex.split(words)
            printed = command(*arguments, *(QUICKLY if arguments[0] == "run" else ()))
            if target:
                (tmp_path / target).write_text(printed, encoding="utf-8")
    paper = (tmp_path / "paper.tex").read_text()
    tables = "".join((tmp_path / f"{name}.tex").read_text() for name in re.findall(r"\\input\{(\w+)", paper))
    figures = re.findall(r"(?:\\wide|in\])\{(\w+)\}", paper)
    assert set(re.findall(r"\\ref\{(tab:\w+)\}", paper)) == set(re.findall(r"\\label\{(.*?)\}", tables))
    assert len(figures) == 4 and all(
        (tmp_path / f"{f}.pdf").read_bytes().startswith(b"%PDF") for f in figures
    )
    assert "Damped ELM" in tables and "Iman" in tables and "failed" not in tables
