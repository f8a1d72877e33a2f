import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from elmbench.data import limits
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.errors import DataError

TEXT = b"x,y\n1,2\n3,4\n"


def zipped(name, content, *others):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in (name, *others):
            archive.writestr(each, content)
    return stream.getvalue()


@pytest.mark.parametrize("file", ["data", "data.XLS", "data.mat", "data.arff"])
def test_the_content_decides_the_format(read, file):
    assert read(TEXT, file=file).target.tolist() == [2, 4]


NOT_TABLES = {
    "the file is empty": b"",
    "a web page": b"<!DOCTYPE html><html>Sign in</html>",
    "is JSON": b'[{"x": 1, "y": 2}]',
    "Git LFS pointer": b"version https://git-lfs.example/spec/v1\nsize 12\n",
    "is not text": bytes(range(256)) * 4,
    "gzip file is damaged": gzip.compress(TEXT)[:-9],
    "format 'excel'; it may be damaged": b"PK\x03\x04 cut short",
    "format 'parquet'; it may be damaged": b"PAR1\x15 cut short",
    "format 'matlab'; it may be damaged": b"MATLAB 5.0 MAT-file cut short",
    "save(..., '-v7')": b"MATLAB 7.3 MAT-file",
}


@pytest.mark.parametrize("message", NOT_TABLES)
def test_what_is_no_table_is_named(refusal, message):
    assert message in refusal(NOT_TABLES[message])


@pytest.mark.parametrize(("path", "message"), [("absent.csv", "no such file"), (".", "is a folder")])
def test_a_wrong_path(tmp_path, path, message):
    with pytest.raises(DataError, match=message):
        load_dataset(DataSpec(name="data", path=path), tmp_path)


def test_a_key_of_another_format_gets_a_warning(read):
    assert "`sheet` has no effect" in read(TEXT, sheet=2).warnings[0]


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(DataError, match="limit of 512 MB"):
        load_dataset(DataSpec(name="data", path="huge.csv"), tmp_path)


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped("xl/workbook.xml", content)])
def test_the_size_limit_counts_unpacked_bytes(refusal, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    assert "limit of 1 MB" in refusal(pack(TEXT * 100_000))


def test_the_limits_on_cells_and_columns(refusal, monkeypatch):
    assert "50,000 columns" in refusal("1 1:2 900000000:1\n2 1:3\n")
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    assert "limit of 5 cells" in refusal(TEXT)


@pytest.mark.parametrize(
    "content",
    [bz2.compress(TEXT), lzma.compress(TEXT), zipped("d/a.csv", TEXT, "__MACOSX/d/._a.csv", "d/README.txt")],
    ids=["bz2", "xz", "zip"],
)
def test_a_packed_table_is_read(read, content):
    assert read(content).target.tolist() == [2, 4]


def test_a_zip_of_several_tables_lists_them(refusal):
    assert "train.csv, test.csv" in refusal(zipped("train.csv", TEXT, "test.csv"))
