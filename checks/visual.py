"""Build the figures, the report's screenshots and the compiled LaTeX tables under build/visual.

Also follows docs/experiments.md, which needs the benchmark data. Fails on a LaTeX error, on a table that
leaves its page or column, and on a report that scrolls sideways.
The rest is for the eye. Needs chromium, pdflatex with booktabs, and pdftoppm.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from elmbench.report.tables.characters import latex_character

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "build" / "visual"
PHONE, DESKTOP, HEIGHT = 375, 1200, 1500
PAGES_SHOWN = 6  # of each PDF, as PNG
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
BROWSER_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *("--hide-scrollbars", "--allow-file-access-from-files"),
)
# Chromium's window cannot be as narrow as a phone, so the report is shown in frames.
FRAME = """<iframe src="report/index.html" width="{width}" height="{height}" onload="
  const page = this.contentDocument;
  const closed = page.querySelectorAll('details:not([open])');
  page.querySelectorAll('img').forEach(image => image.loading = 'eager');
  closed.forEach(part => part.open = true);
  this.dataset.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  closed.forEach(part => part.open = false);
  this.contentWindow.scrollTo(0, {top} ? 0 : page.getElementById('{section}').offsetTop);
"></iframe>"""
FRAMES = (
    "<!DOCTYPE html><style>body {margin: 0; display: flex; gap: 10px} iframe {border: 0; flex: none}</style>"
)
COLUMNS = ("onecolumn", "twocolumn")
DOCUMENT = "\\documentclass[%s]{article}\n\\usepackage{booktabs}\n\\begin{document}\n%s\\end{document}\n"


def program(*names: str) -> str:
    return next(filter(None, map(shutil.which, names)), None) or sys.exit(f"error: {names[0]} is not on PATH")


def call(*command: str | Path, cwd: Path = ROOT) -> str:
    done = subprocess.run(
        command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace", timeout=900
    )
    if done.returncode:
        sys.exit(f"error: {' '.join(map(str, command))}\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def elmbench(*arguments: str | Path) -> str:
    return call(sys.executable, "-m", "elmbench", *arguments)


def screenshot(folder: Path, name: str, width: int, sections: list[str]) -> list[int]:
    """The sections side by side. Returns by how many pixels each overflows."""
    frames = (FRAME.format(width=width, height=HEIGHT, section=s, top=int(s == "summary")) for s in sections)
    page = folder / "frames.html"
    page.write_text(FRAMES + "".join(frames), encoding="utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = [f"--user-data-dir={profile}", f"--window-size={(width + 10) * len(sections)},{HEIGHT}"]
        options += [f"--screenshot={folder / name}.png", "--dump-dom"]
        dom = call(program(*BROWSERS), *BROWSER_FLAGS, *as_root, *options, page.as_uri())
    page.unlink()
    return [int(pixels) for pixels in re.findall(r'data-overflow="(\d+)"', dom)]


def check_report(results: Path, folder: Path) -> Iterator[str]:
    elmbench("report", results, "--out", folder / "report")
    sections = re.findall(
        r'<section id="(\w+)"', (folder / "report" / "index.html").read_text(encoding="utf-8")
    )
    shots = {"phone": (PHONE, sections)} | {
        f"desktop-{section}": (DESKTOP, [section]) for section in sections
    }
    for name, (width, shown) in shots.items():
        overflows = screenshot(folder, name, width, shown)
        if len(overflows) != len(shown):
            yield f"{folder / name}.png: the report did not load"
        elif any(overflows):
            yield f"{folder / name}.png: the page is {max(overflows)} pixels too wide"


def compile_latex(source: Path, passes: int = 1) -> Iterator[str]:
    for _ in range(passes):
        log = call(
            program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", source.name, cwd=source.parent
        )
    for fault in re.findall(
        r"Overfull \\[hv]box.*|Float too large.*|.*(?:undefined|multiply.defined).*", log
    ):
        yield f"{source}: {fault}"
    pages = ("-png", "-r", "90", "-l", str(PAGES_SHOWN))
    call(program("pdftoppm"), *pages, f"{source.stem}.pdf", source.stem, cwd=source.parent)


def check_latex(folder: Path, name: str, *command: str | Path, in_two_columns: bool = False) -> Iterator[str]:
    tables = elmbench(*command, "--format", "latex")
    for columns in COLUMNS if in_two_columns else COLUMNS[:1]:
        source = folder / f"{name}-{columns}.tex"
        source.write_text(DOCUMENT % (columns, tables), encoding="utf-8")
        yield from compile_latex(source)


def check_characters(folder: Path) -> Iterator[str]:
    """Compile every character that the tables do not show by its code point, plain and in bold."""
    settable = [source for code in range(32, 0x20000) if (source := latex_character(chr(code)))]
    lines = (f"x{source}x \\textbf{{{source}}}\n" for source in dict.fromkeys(settable))
    (source := folder / "characters.tex").write_text(
        DOCUMENT % (COLUMNS[0], "\\raggedright\n" + "".join(lines)), encoding="utf-8"
    )
    yield from compile_latex(source)


def check(results: Path, folder: Path, with_verdicts: bool) -> Iterator[str]:
    latex = folder / "latex"
    latex.mkdir(parents=True)
    yield from check_report(results, folder)
    yield from check_latex(latex, "tables", "table", results)
    yield from check_latex(latex, "labelled", "table", results, "--latex-label", "tab:x", in_two_columns=True)
    if with_verdicts:
        yield from check_latex(latex, "verify", "verify", results)
    for run in sorted(manifest.parent for manifest in results.rglob("run.json")):
        yield from check_latex(latex, f"compare-{run.name}", "compare", run)
        yield from check_latex(latex, f"summary-{run.name}", "compare", run, "--summary", in_two_columns=True)


def check_section(folder: Path) -> Iterator[str]:
    """Does what docs/experiments.md says, and compiles its paper in one column and in two."""
    folder.mkdir(parents=True)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    page = (ROOT / "docs" / "experiments.md").read_text(encoding="utf-8")
    for block in re.findall(r"```\w+\n(.*?)```", page, re.DOTALL):
        if named := re.match(r"[#%] (\S+)\n", block):
            (folder / named[1]).write_text(block, encoding="utf-8")
        else:
            call("sh", "-ec", block, cwd=folder)
    for columns in COLUMNS:
        source = folder / f"{columns}.tex"
        source.write_text((folder / "paper.tex").read_text().replace("twocolumn", columns))
        yield from compile_latex(source, passes=2)


def main() -> None:
    reference = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "results" / "reference"
    shutil.rmtree(OUT, ignore_errors=True)
    awkward = OUT / "awkward" / "run"
    elmbench("run", ROOT / "checks" / "awkward.yaml", "--out", awkward, "--jobs", "1")
    faults = [*check(awkward, awkward.parent, False), *check(reference, OUT / "reference", True)]
    faults += [*check_section(OUT / "section"), *check_characters(OUT)]
    print(*faults, f"{len(faults)} faults. Now look through {OUT}", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
