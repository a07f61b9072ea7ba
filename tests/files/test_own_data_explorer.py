import numpy as np
import pandas as pd
import pytest

import lecturekit as lk


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=["$a$", "b", "c"])
    table["<b>x</b>"] = "text"
    table["group"] = ["u", "v"] * 5 + ["u", None]
    table.iloc[0, 0] = table.iloc[:6, 1] = np.nan
    lk.save_table(table, "mine.xlsx")
    (tmp_path / "broken.csv").write_text("id,a,b\nx,1,2\ny,<i>,3\nz,4,5\n")
    return table


def choose(view, **labels):
    for name, label in labels.items():
        view.controls[name].label = label
    return bytes(view.image.value)


def test_the_examples_and_their_targets_draw(folder):
    view = lk.explore.own_data()
    assert (view.X.shape, view.y.name) == ((40, 119), "genotype")
    pictures = {bytes(view.image.value), choose(view, target="diet"), choose(view, target="(none)")}
    assert view.y is None
    pictures.add(choose(view, path="example: prostate.tsv"))
    assert (view.X.shape, view.y.name) == ((97, 8), "lpsa")
    pictures.add(choose(view, transpose="a feature"))
    assert view.X.shape == (9, 97)
    assert len(pictures) == 5 and view.error.value == ""


def test_what_was_done_to_a_students_file_is_said(folder):
    view = lk.explore.own_data("mine.xlsx")
    assert view.X.columns.tolist() == ["$a$", "c"] and len(view.y) == 11
    assert view.X.iloc[0, 0] == pytest.approx(folder.iloc[:11, 0].median())
    for words in ("missing target: 1", "text: &lt;b&gt;x", "20% missing: b", "median: 1"):
        assert words in view.notes.value


def test_a_bad_file_shows_its_message_and_leaves_no_stale_data(folder):
    view = lk.explore.own_data()
    choose(view, path="broken.csv")
    assert "line 3 holds &#x27;&lt;i&gt;" in view.error.value
    assert view.image.layout.display == "none"
    with pytest.raises(ValueError, match="gave no data"):
        _ = view.X
    choose(view, path="mine.xlsx")
    assert view.error.value == "" and view.y.name == "group"


def test_arguments_are_where_the_controls_start(folder):
    view = lk.explore.own_data("mine.xlsx", target="c", skip_lines=[2, 3, 4, 5, 6, 7])
    assert (view.X.shape, view.controls["target"].value) == ((6, 2), "c")
    with pytest.raises(ValueError, match="target must be a column"):
        lk.explore.own_data(target="absent")


def test_a_feature_absent_from_one_class_is_found_and_not_just_dropped(folder):
    view = lk.explore.own_data()
    assert "MDR1" not in view.X and "at q ≤ 0.05: MDR1 (present)." in view.notes.value
    assert view.presence.statistic["MDR1 (present)"] == pytest.approx(40)  # χ² of a perfect table
    assert lk.explore.own_data(target="").presence is None
    lk.save_table(folder.assign(d=folder["c"] ** 2), "more.csv")
    by_number = lk.explore.own_data("more.csv", target="c").presence
    r = folder["b"].notna().corr(folder["c"])
    assert by_number.statistic["b (present)"] == pytest.approx(r)


def test_the_same_call_starts_from_the_last_choices(folder):
    choose(lk.explore.own_data(remember="choice.json"), path="mine.xlsx", target="b")
    for _ in range(2):
        view = lk.explore.own_data(remember="choice.json")
        assert (view.source, view.y.name, len(view.X)) == ("mine.xlsx", "b", 6)
        assert "mine.xlsx" in repr(view)
    assert lk.explore.own_data(target="diet", remember="choice.json").y.name == "diet"
    assert lk.explore.own_data().source == "example: mice.csv"


def test_the_example_never_stands_in_for_a_remembered_file(folder, tmp_path):
    choose(lk.explore.own_data(remember="choice.json"), path="broken.csv")
    assert "line 3 holds" in lk.explore.own_data(remember="choice.json").error.value
    (tmp_path / "broken.csv").unlink()
    view = lk.explore.own_data(remember="choice.json")
    assert "There is no file" in view.error.value
    with pytest.raises(ValueError, match="gave no data"):
        _ = view.X
    lk.save_table(folder, "broken.csv")
    assert lk.explore.own_data(remember="choice.json").y.name == "group"


@pytest.mark.parametrize("content", ["", "[1]", '{"other call": {}}'])
def test_a_damaged_memory_starts_anew(folder, tmp_path, content):
    (tmp_path / "choice.json").write_text(content)
    assert lk.explore.own_data(remember="choice.json").source == "example: mice.csv"


def test_a_memory_that_cannot_be_written_is_said(folder):
    view = lk.explore.own_data(remember="absent/choice.json")
    choose(view, path="mine.xlsx")
    assert "cannot be written" in view.notes.value and view.y.name == "group"


def test_two_spellings_of_a_class_and_raw_counts_are_pointed_out(folder):
    counts = lk.simulate.sequenced_genes(300, rng=0).Y.T
    lk.save_table(counts.assign(arm=["Control", "drug", "control", "drug"] * 2), "counts.csv")
    warning, _ = lk.explore.own_data("counts.csv").notes.value.split("</b>")
    assert "Control&#x27;, &#x27;control" in warning and "log_counts" in warning
    assert "</b>" not in lk.explore.own_data().notes.value
