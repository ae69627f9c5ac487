import os
from contextlib import suppress
from pathlib import Path

import joblib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend
from intone.batch import convert_files
from intone.write.output_files import output_names

FILES = {
    "glad.txt": "I am so happy today! " * 40,
    "list.md": "# Liste\n\n- Das ist **wunderbar**.\n- Leider ist alles kaputt.",
    "one.txt": "Ceci est une très belle journée, et nous allons tous à la plage ensemble.",
    "two.txt": "Je ne sais pas pourquoi il est parti si tôt ce matin sans rien dire.",
}


@pytest.fixture
def files():
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    return list(FILES)


def contents(folder):
    return {file.name: file.read_text("utf-8") for file in Path(folder).iterdir()}


def test_a_bad_file_is_reported_and_does_not_stop_the_rest(intone, files):
    Path("bad.docx").write_bytes(b"PK\x03\x04")
    result = intone("bad.docx", *files[:2], "-o", "out/deep", "--to", "jsonl")
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert "bad.docx: it is damaged, or not a Word file" in result.err
    assert contents("out/deep") == {
        "glad.jsonl": intone("glad.txt", "--to", "jsonl").out,
        "list.jsonl": intone("list.md", "--to", "jsonl").out,
    }


def test_names_that_collide_are_told_apart():
    paths = ["a/x.txt", "a/x.md", "a/y.txt", "b/Y.txt", "z.txt", "c/d/w.txt", "e/d/w.txt"]
    assert output_names([*map(Path, paths)], ".ssml") == [
        f"{name}.ssml" for name in ("x.txt", "x.md", "a-y", "b-Y", "z", "w-1", "w-2")
    ]


@given(st.lists(st.from_regex(r"/([ab]/){0,2}(a-)?[xX](-1)?(\.txt|\.md){0,2}", fullmatch=True)))
def test_no_two_outputs_share_a_name(paths):
    assert len({name.lower() for name in output_names([*map(Path, paths)], ".ssml")}) == len(paths)


def test_an_input_in_the_output_folder_is_kept(intone, files):
    Path("a.ssml").write_text("<speak>Hi</speak>")
    result = intone("a.ssml", "glad.txt", "-o", ".")
    assert result.err == "intone: a.ssml is also an input: name another output\n"
    assert Path("a.ssml").read_text() == "<speak>Hi</speak>"
    assert Path("glad.ssml").exists()


def test_a_forgotten_folder_does_not_cost_the_first_input(intone, files):
    assert "glad.txt is a file" in intone("-o", *files).err
    assert Path("glad.txt").read_text() == FILES["glad.txt"]


def test_two_jobs_write_the_same_bytes_and_each_notice_once(intone, piped, files):
    Path("styles.toml").write_text("[positive]\nrate = 1.3")
    arguments = [*files, "lost.txt", "--styles", "styles.toml"]
    intone(*arguments, "-o", "one")
    process = piped(*arguments, "-o", "two", "--jobs", "2")
    assert sorted(process.communicate()[1].decode().splitlines()) == [
        "intone: lost.txt: No such file or directory",
        "intone: no models for language 'fr': it is read neutrally",
    ]
    assert process.returncode == 1
    assert contents("two") == contents("one")
    assert len(contents("two")) == 4


def test_a_dask_cluster_writes_the_same_bytes(files):
    distributed = pytest.importorskip("distributed", reason="needs dask[distributed]")
    frontend = Frontend()
    assert not any(outcome.error for outcome in convert_files(frontend, files, "one"))
    with (
        distributed.LocalCluster(
            host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        outcomes = list(convert_files(frontend, files, "dask", jobs=-1))
        loaded = client.run(lambda: "intone.batch" in __import__("sys").modules)
    assert any(loaded.values())
    assert sorted(str(each.source) for each in outcomes if not each.error) == files
    assert contents("dask") == contents("one")


def test_a_terminal_gets_a_progress_bar(piped, files):
    pty = pytest.importorskip("pty", reason="needs a terminal")
    ours, theirs = pty.openpty()
    process = piped(*files[:2], "-o", "out", stderr=theirs, TERM="xterm")
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # which is how a terminal ends
        while more := os.read(ours, 4096):
            shown += more
    os.close(ours)
    assert process.wait() == 0
    assert b"Converting" in shown
