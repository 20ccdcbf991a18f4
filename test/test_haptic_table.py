"""Tables give the same trials however they were saved, or an error that names the cause."""

import gzip
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devrobo.errors import BadInputError
from devrobo.perception import csv_cells
from devrobo.perception.haptic_recording import MAX_TRIALS, Recording
from devrobo.perception.haptic_table import read_table

HEADER = "trial,label,t,fx,fy\n"
TABLE = HEADER + "a,spine,0,1.5,-2\na,spine,0.1,2.5,3e2\nb,pages,0,0.25,4\n"
TRACES = [[[1.5, -2], [2.5, 300]], [[0.25, 4]]]

SAVED_AS: dict[str, Callable[[str], str]] = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "capitals": str.upper,
    "Windows lines": lambda text: text.replace("\n", "\r\n"),
    "empty rows": lambda text: text.replace("\n", "\n\n,,,,\n"),
    "title": lambda text: '"Slides; second trial\n\n' + text,
    "spaces": lambda text: text.replace(",", " , "),
    "trailing commas": lambda text: text.replace("\n", ",\n"),
    "remarks": lambda text: text.replace("fy\n", "fy,Remarks\n").replace("-2\n", "-2,shaky\n"),
    "row index": lambda text: "," + text.strip().replace("\n", "\n7,"),
    "joined files": lambda text: text.replace("b,pages", HEADER + "b,pages"),
    "numbered by class": lambda text: text.replace("b,pages", "a,pages"),
    "rows out of order": lambda text: "".join(np.array(text.splitlines(True))[[0, 2, 3, 1]]),
}


def read(folder: Path, text: str) -> Recording:
    path = folder / "table.csv"
    path.write_bytes(text.encode())
    return read_table(path)


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_way_of_saving_changes_nothing(tmp_path: Path, form: str) -> None:
    recording = read(tmp_path, SAVED_AS[form](TABLE))
    assert (recording.channels, recording.labels) == (["fx", "fy"], ["spine", "pages"])
    assert [trace.tolist() for trace in recording.traces] == TRACES


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.floats(-1e15, 1e15), min_size=1, max_size=8), st.booleans())
def test_numbers_are_read_exactly(
    tmp_path_factory: pytest.TempPathFactory, values: list[float], semicolons: bool
) -> None:
    text = HEADER + "".join(f"a,b,{t},{value!r},0.5\n" for t, value in enumerate(values))
    text = SAVED_AS["semicolons"](text) if semicolons else text
    assert read(tmp_path_factory.mktemp("table"), text).traces[0][:, 0].tolist() == values


def test_times_and_names_are_kept_and_labels_may_be_optional(tmp_path: Path) -> None:
    first = read(tmp_path, TABLE).trials[0]
    assert (first.name, first.trace.times.tolist()) == ("a", [0, 0.1])
    bare = TABLE.replace("label,", "").replace("spine,", "").replace("pages,", "")
    for text, labels in ((bare, ["", ""]), (TABLE.replace("spine", ""), ["", "pages"])):
        (tmp_path / "table.csv").write_text(text)
        assert read_table(tmp_path / "table.csv", labelled=False).labels == labels


@pytest.mark.parametrize(
    ("columns", "wanted", "found"),
    [
        ("fx,fy", ["fy", "fx"], [-2, 1.5]),
        ("Left FX,right.fx", ["right_fx", "/left/fx"], [-2, 1.5]),
        ("fx,fy", ["/wrist/fy"], [-2]),
        ("wrist_fx,wrist_fy", ["fy"], [-2]),
        ("left_fx,right_fx", ["fx"], None),
        ("fx,fy", ["left_fx", "right_fx"], None),
        ("left_fx,left_fy", ["right_fx"], None),
    ],
)
def test_channels_are_found_by_name_and_never_guessed(tmp_path, columns, wanted, found) -> None:
    recording = read(tmp_path, TABLE.replace("fx,fy", columns))
    if found:
        assert recording.select(wanted).traces[0][0].tolist() == found
    else:
        with pytest.raises(BadInputError, match="no channel"):
            recording.select(wanted)


def test_a_running_clock_gives_the_order_of_trials(tmp_path: Path) -> None:
    assert read(tmp_path, TABLE.replace("pages,0,", "pages,-5,")).labels == ["pages", "spine"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        (HEADER, "no rows"),
        (TABLE.replace("label", "class"), "no column 'label'"),
        (TABLE.replace("fy", "FX"), "'fx' twice"),
        ("trial,label,t\na,b,0\n", "no channel"),
        (TABLE.replace("2.5", ""), "Line 3, column 'fx' is empty"),
        ("Title\n" + TABLE.replace(",4\n", "\n"), "Line 5, column 'fy' is empty"),
        (TABLE.replace("2.5", "2.5 N"), "Line 3, column 'fx': '2.5 N'"),
        (TABLE.replace("2.5", "NaN"), "Line 3, column 'fx': 'NaN'"),
        (TABLE.replace("2.5", "2,5"), "Line 3 has '3e2' in a column without a name"),
        (TABLE.replace("2.5", '"2,5"'), "'1.5' on line 2 and '2,5' on line 3"),
        (HEADER + 'a,b,0,"1,234",5\n', "'1,234' on line 2.*decimals or thousands"),
        ("trial;label;t;fx\na;b;0;1.234\n", "'1.234' on line 2.*decimals or thousands"),
        (TABLE.replace("spine,0.1", "spin,0.1"), "Line 3 labels trial 'a' as 'spin'"),
        (TABLE + "a,spine,0,1,1\n", "Trial 'a', from line 2, goes back"),
        (TABLE + "trial,label,t,fy,fx\n", "header on line 5 differs"),
    ],
)
def test_unusable_tables_are_explained(tmp_path: Path, text: str, cause: str) -> None:
    with pytest.raises(BadInputError, match=cause):
        read(tmp_path, text)


def test_reads_gzip_and_explains_unreadable_files(tmp_path: Path) -> None:
    path = tmp_path / "table.csv.gz"
    with pytest.raises(BadInputError, match=r"table\.csv\.gz.*No such file"):
        read_table(path)
    path.write_bytes(gzip.compress(TABLE.encode()))
    assert [trace.tolist() for trace in read_table(path).traces] == TRACES
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(BadInputError, match="ended before"):
        read_table(path)
    path.write_bytes(gzip.compress(TABLE.replace("pages", "Rücken").encode("latin-1")))
    with pytest.raises(BadInputError, match="Line 4 is not UTF-8"):
        read_table(path)


def test_limits_are_stated(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    rows = "".join(f"{trial},a,0,1,2\n" for trial in range(MAX_TRIALS + 1))
    with pytest.raises(BadInputError, match=f"limit of {MAX_TRIALS} trials"):
        read(tmp_path, HEADER + rows)
    monkeypatch.setattr(csv_cells, "MAX_BYTES", 2**20)
    with pytest.raises(BadInputError, match="over 1 MiB"):
        read(tmp_path, TABLE + "\n" * 2**20)
