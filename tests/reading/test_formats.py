import gzip
import pickle
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import mmwrite, savemat
from scipy.sparse import csc_array, save_npz

from kmeot_core import InputError, read_pair, read_points
from kmeot_core.reading.files import File

from files import text, workbook, written

POINTS = np.array([[1.5, -2], [3, 4.25], [0.5, 6]])
LABELS = [7, 3, 7]


ROWS = [
    ["Title"],
    [],
    [None, "x", "y", "Class"],
    *([None, *p, c] for p, c in zip(POINTS.tolist(), LABELS, strict=True)),
]
FILES = {
    "xlsx": workbook(data=ROWS),
    "parquet": written(
        "a.parquet", pd.DataFrame(POINTS, columns=["x", "y"]).assign(label=LABELS).to_parquet
    ),
    "gzip": File("a.csv.gz", gzip.compress(b"x,y,label\n1.5,-2,7\n3,4.25,3\n0.5,6,7\n")),
    "npz": written("a.npz", lambda f: np.savez_compressed(f, X=POINTS, y=LABELS)),
    "mat": written("a.mat", lambda f: savemat(f, {"fts": POINTS, "labels": LABELS, "k": 2})),
    "mat by columns": written("a.mat", lambda f: savemat(f, {"X": POINTS.T, "Y": np.c_[LABELS]})),
    "sparse mat": written(
        "a.MAT",
        lambda f: savemat(f, {"feas": csc_array(POINTS), "label": LABELS}, do_compression=True),
    ),
}


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
def test_every_format_reads_alike(file):
    table = read_points(file)
    assert_array_equal(table.points, POINTS)
    assert table.labels.tolist() == LABELS


def test_npy():
    file = written("a.npy", lambda f: np.save(f, POINTS.T.astype(np.float32)))
    assert_array_equal(read_points(file, transpose=True).points, POINTS)
    assert read_points(written("a.npy", lambda f: np.save(f, [1, 2, 3]))).points.shape == (3, 1)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (written("a.npy", lambda f: np.save(f, np.array([{}], object))), "pickled"),
        (written("a.npz", lambda f: np.savez(f, X=np.array([{}], object))), "pickled"),
        (File("a.csv", pickle.dumps(POINTS)), "pickle"),
        (written("a.npy", lambda f: np.save(f, [[1, 2], [3, np.nan]])), "row 2, column 2"),
        (written("a.npy", lambda f: np.save(f, np.ones((2, 2, 2)))), "shape"),
        (written("a.npz", lambda f: np.savez(f, A=POINTS, B=POINTS)), "it holds A, B. Say which"),
        (workbook(data=[["x", "y"], [1, 2], [], [3, "?"]]), r"a.xlsx: line 4, column 2 \(y\)"),
        (File("a.mat", b"MATLAB 7.3 MAT-file"), "-v7"),
    ],
)
def test_refusals(file, message):
    with pytest.raises(InputError, match=message):
        read_points(file)


@given(st.sampled_from(list(FILES.values())), st.floats(0, 0.9))
def test_a_file_cut_short_is_an_input_error_or_a_true_part(file, share):
    try:
        assert_array_equal(
            read_points(File(file.name, file.data[: int(share * len(file.data))])).points.size,
            POINTS.size,
        )
    except InputError as error:
        assert str(error).startswith(file.name)


@pytest.mark.parametrize(
    "file",
    [
        text("x,y,Set,label\n1,2,Source,5\n3,4,TARGET,\n"),
        workbook(Source=[["x", "y", "label"], [1, 2, 5]], Target=[["y", "x"], [4, 3]]),
    ],
)
def test_one_file_with_both_clouds(file):
    source, target = read_pair(file)
    assert (source.points.tolist(), target.points.tolist()) == ([[1, 2]], [[3, 4]])
    assert (source.labels.tolist(), target.labels) == ([5], None)


def test_variables_named_for_their_side():
    arrays = {"X_src": POINTS.T, "Y_src": LABELS, "X_tar": POINTS.T + 1, "Y_tar": [1, 2, 3]}
    source, target = read_pair(written("a.mat", lambda f: savemat(f, arrays)))
    assert_array_equal(target.points, source.points + 1)
    assert (source.labels.tolist(), target.labels.tolist()) == (LABELS, [1, 2, 3])


def test_columns_match_by_name_or_by_position_with_a_note():
    source = text("Leaf width,height\n1,2\n")
    by_name = read_pair(source, text("HEIGHT,leaf_width\n4,3\n"))[1]
    assert (by_name.points.tolist(), by_name.notes) == ([[3, 4]], [])
    assert "by position" in read_pair(source, text("u,v\n4,3\n"))[1].notes[0]
    with pytest.raises(InputError, match=r"b\.csv has 1 coordinates \(u\)"):
        read_pair(source, text("u\n4\n", "b.csv"))
    with pytest.raises(InputError, match="only one cloud"):
        read_pair(source)


def test_scaling():
    files = text("x,y,z\n3,4,0\n0,0,0\n"), text("x,y,z\n60,80,0\n")
    both = np.vstack([table.points for table in read_pair(*files, scale="standardise")])
    assert_allclose([both.mean(axis=0), both.std(axis=0)], [[0, 0, 0], [1, 1, 0]], atol=1e-12)
    assert_allclose(read_pair(*files, scale="unit")[0].points, [[0.6, 0.8, 0], [0, 0, 0]])


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("X.npy", bytes(201 * 2**20))


def lying_npy(path):
    with open(path, "wb") as stream:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**4)}
        np.lib.format.write_array_header_1_0(stream, header)


def mostly_empty(path):
    header = ",".join(f"c{column}" for column in range(3000))
    path.write_text(header + "\n" + "1," * 2999 + "1\n" + "1\n" * 8000)


OVERSIZED = {
    "empty.csv": (mostly_empty, "line 3 has 1 cell"),
    "big.csv": (lambda path: path.write_bytes(b"1,2\n" * (14 * 2**20)), "over 50 MB"),
    "long.csv": (lambda path: path.write_text("1,2\n" * 200_001), "200,000 rows"),
    "blank.csv": (lambda path: path.write_text("\n" * 40 * 2**20), "200,000 rows"),
    "wide.csv": (lambda path: path.write_text("1," * 10_001), "10,000 columns"),
    "one-line.csv": (lambda path: path.write_text("12," * 15 * 2**20), "10,000 columns"),
    "bomb.npz": (zip_bomb, "200 MB"),
    "bomb.xlsx": (zip_bomb, "200 MB"),
    "bomb.csv.gz": (lambda path: path.write_bytes(gzip.compress(bytes(201 * 2**20), 1)), "200 MB"),
    "long.parquet": (pd.DataFrame({"x": np.zeros(200_001)}).to_parquet, "200,000 rows"),
    "sparse.npz": (lambda path: save_npz(path, csc_array((10**5, 10**4))), "200 MB"),
    "sparse.mtx": (lambda path: mmwrite(path, csc_array((10**5, 10**4))), "200 MB"),
    "lying.npy": (lying_npy, "200 MB"),
    "sparse.mat": (lambda path: savemat(path, {"X": csc_array((10**5, 10**4))}), "200 MB"),
}
CAPPED = """
import resource, sys, psutil
from kmeot_core import *
cap = psutil.Process().memory_info().vms + 500 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
pairs = lambda: solve_sinkhorn(Problem(range(20_000), range(20_000)))
for attempt in [*(lambda path=path: read_points(path) for path in sys.argv[1:]), pairs]:
    try:
        print(attempt().points.shape)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap needs Linux")
def test_limits_are_refused_under_a_memory_cap(tmp_path):
    for name, (write, _) in OVERSIZED.items():
        write(tmp_path / name)
    (tmp_path / "fits.csv").write_text("x,y\n" + "1.5,2\n" * 200_000)
    paths = (tmp_path / name for name in [*OVERSIZED, "fits.csv"])
    said = subprocess.check_output([sys.executable, "-c", CAPPED, *paths], text=True).splitlines()
    expected = [*(words for _, words in OVERSIZED.values()), "(200000, 2)", "25 million"]
    for line, words in zip(said, expected, strict=True):
        assert words in line


LONG = "a" * 10**6


def repeating(text, rows, **options):
    table = pa.table(
        {"x": np.arange(rows) / 2, "label": pa.chunked_array([pa.array([text])] * rows)}
    )
    return written("a.parquet", lambda f: pq.write_table(table, f, compression="zstd", **options))


DELTA = {"use_dictionary": False, "column_encoding": {"label": "DELTA_BYTE_ARRAY"}}


@pytest.mark.parametrize("options", [{"dictionary_pagesize_limit": 2**24}, DELTA])
def test_a_repeated_text_counts_at_its_real_length(options):
    assert read_points(repeating("oak", 3, **options)).labels.tolist() == ["oak"] * 3
    with pytest.raises(InputError, match="200 MB"):
        read_points(repeating(LONG, 220, **options))


def test_a_long_label_takes_its_room_once():
    labels = np.array([LONG, *["b"] * 499], object)
    files = (
        written("a.mat", lambda f: savemat(f, {"X": np.ones((500, 2)), "labels": labels})),
        repeating(LONG, 100, dictionary_pagesize_limit=2**24),
    )
    tracemalloc.start()
    first_labels = [read_points(file).labels[0] for file in files]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert first_labels == [LONG, LONG]
    assert peak < 30 * len(LONG)


def test_a_wish_to_transpose_parquet_is_not_ignored_in_silence():
    plain, asked = (read_points(FILES["parquet"], transpose=wish) for wish in (False, True))
    assert_array_equal(asked.points, POINTS)
    assert len(asked.notes) == len(plain.notes) + 1
