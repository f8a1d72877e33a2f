"""The advice in the readers' messages works when it is followed to the letter."""

import io
import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io

from elmbench.cli.reading import data_entry
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.errors import DataError
from elmbench.experiment.load import load_dataset_entries

Y = [4, 1, 8, 2, 9, 5]


def table(*cells, name="a", separator="\t"):
    """A sound column x, the given cells over and over, and the target Y."""
    rows = zip([3, 7, 7, 1, 2, 9], (cells * 6)[:6], Y, strict=True)
    return "".join(separator.join(map(str, row)) + "\n" for row in [("x", name, "y"), *rows])


def written(write):
    write(stream := io.BytesIO())
    return stream.getvalue()


def sheets(*names):
    def write(stream):
        with pd.ExcelWriter(stream) as book:
            for shift, name in enumerate(names):
                FRAME.assign(y=FRAME["y"] + shift).to_excel(book, sheet_name=name, index=False)

    return written(write)


def archive(stream):
    with zipfile.ZipFile(stream, "w") as files:
        files.writestr("one.csv", SOUND)
        files.writestr("two.csv", SOUND)


SOUND = table(5, 3, 3, 8, separator=",")
HEADER, _, BODY = SOUND.partition("\n")
FRAME = pd.read_csv(io.StringIO(SOUND))
KEEL = "@attribute x real\n@attribute a real\n@attribute y real\n@outputs y, a\n@data\n" + BODY
MATRICES = written(lambda stream: np.savez(stream, first=FRAME.to_numpy(), second=np.ones((6, 4))))
LISTS = FRAME.assign(a=[[1, 2]] * 6).to_parquet()
MARKS = ["lost", "-", "\u2013", "[x]", 'a, "b"', "no", "true", "inf", "1e999", "2024-01-31", "5more", "#REF!"]

# What the message says, the file, and the keys to try. A key may fill in a placeholder such as COLUMN.
# Each should make the message go, and give the target Y.
KEYS = [
    *(
        ("missing value set", table(1, 2, 6, 3, 7, mark), "missing_marks", {"missing": "impute"})
        for mark in MARKS
    ),
    ("missing value set", table(1, "lost", 6, "inf", 7, "?!"), "missing_marks", {"missing": "impute"}),
    ("lies far from", table(1, 2, 6, 3, 7, -999), "missing_marks", {"missing": "impute"}),
    *(
        ("holds categories", table(1, 2, 6, "5more", name=name), "text", {})
        for name in ("a, b", "on", "1.5 m")
    ),
    ("is read as text", table("golf", "polo", 504), "text", {}),
    ("with units or other marks", table("36 months", "60 months"), "numeric text", {}),
    ("To leave the column out", table("red", "green"), "drop", {"numeric": ["a"]}),
    ("times of day", table("10:15", "11:30"), "text", {}),
    ("negative number", table("(1)", "(2)"), "text", {}),
    ("the columns differ", table("1,5", "2,5").replace("7\t", "7.5\t"), "text=a", {}),
    ("between thousands", table("1,234", "2,345"), "decimal", {}),
    ("between thousands", table("1.234", "2.345", separator=";"), "decimal", {}),
    ("read as a whole number", table("1,234", "2,345").replace("7\t", "7.5\t"), "decimal=point", {}),
    ("is a date, and the target", table("2024-01-31", "2024-03-01"), "target=y", {"target": "a"}),
    ("column to predict", table(1, "2-3", "4-5", "6-7", "8-9", "2-3"), "target=y", {"target": "a"}),
    ("cannot be dropped", SOUND, "target=y", {"target": "a", "drop": ["2"]}),
    ("several outputs", KEEL, "target", {}),
    ("neither single numbers", LISTS, "drop", {}),
    ("read as categories", table(1, 2, "b"), "missing_marks text", {"missing": "impute"}),
    ("like a name or an id", table(*"pqrstu"), "drop", {"text": ["a"]}),
    ("like a row number", table(1, 2, 3, 4, 5, 6), "drop", {}),
    ("copy of the target", table(*(2.5 * y for y in Y)), "drop", {}),
    ("To fill the gaps", table(1, "", 3), "missing", {}),
    ("needs 2", table(1, *[""] * 5), "missing", {}),
    ("only one column", SOUND.replace(",", ":"), "separator=:", {}),
    ("was misjudged", table("p q", "p q", "p q r", separator=":"), "separator=:", {}),
    ("may be separated by commas", "".join(f"lot 1,{y}\n" for y in Y), "separator=comma", {}),
    ("both numbers and words", f"400,410,y\n{BODY}", "header=true", {}),
    ("both numbers and words", f"Rods,1,March\n{BODY}", "skip_rows=1", {}),
    ("counts up by one", f"0,1,2\n{BODY}", "header=true", {}),
    ("is read as the header", f"p,q,r\n{SOUND}", "skip_rows=1", {}),
    ("If it is a title", f"Rods,March,lab,two\n{BODY}", "skip_rows", {}),
    ("skipped as a title", f"Rods\n\n{BODY}", "skip_rows", {}),
    ("cut short", f"{SOUND}4\n", "skip_footer", {}),
    ("cut short", f"{SOUND}4\nEnd of export\n", "skip_footer", {}),
    ("sum of the others", f"{SOUND}29,27,29\n", "skip_footer", {}),
    ("sum of the others", f"{SOUND}29,27,29\nSource: our lab\n", "skip_footer", {}),
    ("is read as data", table("p", "q") + "NA\tTotal\t3\n", "skip_footer", {}),
    ("If that is data", "k,y\n" + "".join(f"p,{y}\n" for y in Y[:-1]) + "Mean,5\n", "skip_footer", {}),
    ("may have split a number", f"x,a,\n{BODY}", "decimal", {}),
    ("encoding is not certain", SOUND.replace("x", "вес").encode("cp1251"), "encoding=cp1251", {}),
    ("is JSON", SOUND.replace("x", "[[x]]"), "format", {}),
    ("any of the sheets", sheets("2", "1"), "sheet", {}),
    ("variables", MATRICES, "variables=first", {}),
]


def outcome(spec):
    """The messages, and the target if the file is read."""
    try:
        dataset = load_dataset(spec, Path())
    except DataError as error:
        return [str(error)], None
    return list(dataset.warnings), dataset.target.tolist()


def followed_in_a_config(keys, advice):
    kept = "".join(f"    {key}: {value}\n" for key, value in keys.items() if not advice.startswith(f"{key}:"))
    Path("study.yaml").write_text(f"datasets:\n  - path: data\n{kept}    {advice}\n", encoding="utf-8")
    return load_dataset_entries("study.yaml")[0]


def followed_on_the_command_line(keys, advice):
    option, value = shlex.split(advice)
    given = {option: [value]}
    entry = data_entry(
        "data",
        given.get("--target"),
        given.get("--drop"),
        *given.get("--missing", [None]),
        given.get("--read"),
    )
    return DataSpec(**keys | entry)


@pytest.fixture
def first_outcome(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def first_outcome(content, keys):
        Path("data").write_bytes(content.encode() if isinstance(content, str) else content)
        return outcome(DataSpec(name="data", path="data", **keys))

    return first_outcome


@pytest.mark.parametrize(("says", "content", "to_try", "keys"), KEYS, ids=[case[0] for case in KEYS])
def test_an_advised_key_settles_the_matter(first_outcome, says, content, to_try, keys):
    message = next(message for message in first_outcome(content, keys)[0] if says in message)
    for key, _, value in (each.partition("=") for each in to_try.split()):
        filled_in = re.sub(r"\b(COLUMN|CHARACTER|NAME|N|A, ?b)\b", value, message)
        filled_in = filled_in.replace("separator: :", "separator: ':'")
        offers = re.findall(rf"`({key}: [^`]*)` \((--\w+ (?:'[^']*'|\S+?))\)", filled_in)
        offers = [offer for offer in offers if value in offer[1]]
        assert offers, message
        for in_config, typed in offers:
            for spec in (followed_in_a_config(keys, in_config), followed_on_the_command_line(keys, typed)):
                messages, target = outcome(spec)
                assert target == Y, (in_config, messages)
                assert not any(says in each for each in messages), in_config


WRAPPED = "".join(f"{row[:3]}\n{row[4:]}\n" for row in (BODY * 2).replace(",", " ").splitlines())
EBCDIC = table(5, 3).encode("cp037")
OCTAVE = "# name: {}\n# type: matrix\n" + BODY.replace(",", " ")
SUM = "x,a,y\n" + "".join(f"{x},{y - x},{y}\n" for x, y in zip([3, 7, 7, 1, 2, 9], Y, strict=True))
# What the message says to do, and the file and its keys before and after that is done.
EDITS = [
    ("Correct it", (table(1, 2, 6, 3, 7, "about 5"), {}), (table(1, 2, 6, 3, 7, 5), {})),
    ("minus is put first", (table(1, 6, 3, "2-"), {}), (table(1, 6, 3, -2), {})),
    ("wrongly set", (table(1.5, 2.5), {"decimal": ","}), (table(1.5, 2.5), {"decimal": "."})),
    ("needs quotes", (table(1, 3, "2,5", separator=","), {}), (table(1, 3, '"2,5"', separator=","), {})),
    ("quotes around such", ("x,y,\n" + BODY, {}), ("x,y\n" + "".join(f'1,"{y},0"\n' for y in Y), {})),
    (
        "with ? or NA",
        (SOUND.replace("7,3,1", "7,1"), {}),
        (SOUND.replace("7,3,1", "7,?,1"), {"missing": "impute"}),
    ),
    ("join them into one", (WRAPPED, {}), (BODY.replace(",", " "), {})),
    ("remove each repeated header", (SOUND.replace("1,8,2", f"South\n{HEADER}\n1,8,2"), {}), (SOUND, {})),
    ("Remove the subtotals", (table("p").replace("1\tp", "17\tTotal\t13\n1\tp"), {}), (table("p"), {})),
    ("Give its number", (f"ab,AB,Ab\n{BODY}", {"target": "aB"}), (f"ab,AB,Ab\n{BODY}", {"target": 3})),
    ("drop them", (SUM + SUM[6:], {}), (SUM, {"drop": ["a"]})),
    (
        "Correct `encoding`",
        (b"\xe9" + SOUND.encode(), {"encoding": "utf-8"}),
        (b"\xe9" + SOUND.encode(), {"encoding": "cp1252"}),
    ),
    ("name its `encoding`", (EBCDIC, {}), (EBCDIC, {"encoding": "cp037"})),
    ("Save the data as CSV", (FRAME.to_json(), {}), (SOUND, {})),
    ("Unpack the one", (written(archive), {}), (SOUND, {})),
    ("Save one matrix alone", (OCTAVE.format("a") + OCTAVE.format("b"), {}), (OCTAVE.format("a"), {})),
    (
        "'-v7'",
        (b"MATLAB 7.3 MAT-file", {}),
        (written(lambda s: scipy.io.savemat(s, {"m": FRAME.to_numpy()})), {}),
    ),
    (
        "save an array of floats",
        (written(lambda s: np.save(s, FRAME.to_numpy(object))), {}),
        (written(lambda s: np.save(s, FRAME.to_numpy(float))), {}),
    ),
    (
        "transpose it",
        (written(lambda s: np.save(s, FRAME.to_numpy().T)), {}),
        (written(lambda s: np.save(s, FRAME.to_numpy())), {}),
    ),
]


@pytest.mark.parametrize(("says", "before", "after"), EDITS, ids=[case[0] for case in EDITS])
def test_an_advised_edit_settles_the_matter(first_outcome, says, before, after):
    assert any(says in message for message in first_outcome(*before)[0])
    assert first_outcome(*after) == ([], Y)
