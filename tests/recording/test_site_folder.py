"""What `kmeot site` does to a folder. The browser's tests look at its pages."""

import pytest

from kmeot_ui.cli import main, site
from kmeot_ui.course import shelf
from kmeot_ui.engine.runner import Inline

LESSON = '+++\npage = "by-hand"\ncontrols = ["task"]\ncolumns = [["points"]]\n+++\n# A claim'
ON_TRANSPORT = (
    '+++\npage = "transport"\ncontrols = {}\ncolumns = []\nsettings.data = "{}"\n+++\n# A'
)


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Two small lessons, recorded without workers."""
    (folder := tmp_path / "course").mkdir()
    for name in ("1-One", "2-Two"):
        (folder / f"{name}.md").write_text(LESSON)
    monkeypatch.setattr(shelf, "COURSE", folder)
    monkeypatch.setattr(site, "POOL", Inline())
    monkeypatch.setattr("kmeot_ui.recording.site._TO_EXPLORE", {})
    monkeypatch.setattr("kmeot_ui.recording.site.lesson_document", lambda _, name, **rest: name)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(arguments, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["site", *map(str, arguments)])
    assert stopped.value.code == 2
    return capsys.readouterr().err.splitlines()[-1]


def test_a_second_run_replaces_its_own_files_and_leaves_all_others(course, tmp_path):
    main(["site", str(out := tmp_path / "new" / "site")])
    for mine in ("notes.html", "lessons/mine.html"):
        (out / mine).write_text("mine")
    (course / "2-Two.md").rename(course / "3-Three.md")
    main(["site", str(out)])
    names = {path.relative_to(out).as_posix() for path in contents(out)}
    assert names == {
        "index.html",
        "notes.html",
        *(f"lessons/{n}.html" for n in ("1-One", "3-Three", "mine")),
    }
    assert "3-Three.html" in (out / "index.html").read_text(encoding="utf-8")


def test_a_lesson_that_has_moved_leaves_a_page_that_leads_on(course, tmp_path, monkeypatch):
    main(["site", str(out := tmp_path / "site")])
    (course / "2-Two.md").rename(course / "3-Two.md")
    monkeypatch.setitem(shelf.syllabus()["former_names"], "2-Two", "3-Two")
    for _ in range(2):
        main(["site", str(out)])
        assert 'content="0; 3-Two.html"' in (out / "lessons" / "2-Two.html").read_text()


def test_lesser_mistakes_are_named_before_the_wait(course, tmp_path, capsys):
    text = LESSON.replace("# A claim", r"![](a.png) $\alpah$ [a](#plna)")
    (course / "3-Odd.md").write_text(text)
    main(["site", str(tmp_path / "site")])
    said = capsys.readouterr().err.partition("[1/3]")[0]
    assert all(each in said for each in ("3-Odd.md", "heading", "a.png", "alpah", "#plan"))


@pytest.mark.parametrize("name", ["index.html", "lessons/2-Two.html"])
@pytest.mark.parametrize("change", ["edited", "foreign", "link"])
def test_a_file_that_is_not_its_own_stops_it_before_anything_is_written(
    course, tmp_path, capsys, name, change
):
    main(["site", str(out := tmp_path / "site")])
    path = out / name
    if change == "link":
        path.symlink_to(path.rename(tmp_path / "elsewhere.html"))
    else:
        path.write_bytes(b"Mine. " + (path.read_bytes() if change == "edited" else b""))
    (course / "0-New.md").write_text(LESSON)
    before = contents(tmp_path)
    assert f"{path} is in the way" in refusal([out], capsys)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("text", "flags", "says"),
    [
        (LESSON.replace("by-hand", "by-foot"), [], "3-Bad.md: "),
        (ON_TRANSPORT.format('["data", "sigma", "lam"]', "moons"), [], "3-Bad.md: These controls"),
        (ON_TRANSPORT.format("[]", "own"), [], "own files"),
        (LESSON, ["--live", "javascript:alert(1)"], "Begin it with https://"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(course, tmp_path, capsys, text, flags, says):
    (course / "3-Bad.md").write_text(text)
    assert says in refusal([tmp_path / "site", *flags], capsys)
    assert not (tmp_path / "site").exists()


def test_a_folder_that_is_a_file_is_named(course, capsys):
    assert "cannot be written" in refusal([course / "1-One.md"], capsys)
