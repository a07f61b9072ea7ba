"""Every control of every explorer draws at both ends, and changes the picture."""

from importlib import import_module

import pytest

import lecturekit as lk
from lecturekit.classroom.exercises import lessons_with
from lecturekit.classroom.explorer import Choice, Slider, explorer

EXPLORERS = [
    (f"lesson{lesson}", name)
    for lesson in lessons_with("explorers.py")
    for name, value in vars(import_module(f"lecturekit.lessons.lesson{lesson}.explorers")).items()
    if getattr(getattr(value, "__code__", None), "co_name", "") == "open_explorer"
]


def picture_at(view, **positions):
    for name, position in positions.items():
        control = view.controls[name]
        control.index = position % len(control.options)
        assert view.error.value == ""
    assert bytes(view.image.value).startswith(b"\x89PNG")
    return bytes(view.image.value)


@pytest.mark.parametrize(("module", "name"), EXPLORERS)
def test_controls_draw_at_both_ends(module, name, require_lesson_data):
    require_lesson_data(module.removeprefix("lesson"))
    view = getattr(lk.explore, name)()
    for key, control in view.controls.items():
        start = control.index
        is_menu = type(control).__name__ == "Dropdown"
        positions = range(len(control.options)) if is_menu else (0, -1)
        pictures = {picture_at(view, **{key: position}) for position in positions}
        assert len(pictures) == len(positions), f"{key} does not change the picture"
        control.index = start


@explorer(x=Slider("x", [0, 1, 2]), word=Choice("word", ["a", "b"]))
def fragile(x=1, word="a"):
    if x == 0:
        raise ArithmeticError("<b>no</b>")
    return lk.plots.bars({word: x}, xlabel="x")


def test_an_error_in_a_callback_is_shown_and_then_cleared():
    view = fragile()
    view.controls["x"].value = 0
    assert "ArithmeticError: &lt;b&gt;no&lt;/b&gt;" in view.error.value
    assert view.error.layout.display is None
    view.controls["x"].value = 2
    assert view.error.value == ""


def test_one_bundle_serves_a_kernel_and_a_reader():
    assert set(fragile(x=2)._repr_mimebundle_()) == {
        "application/vnd.jupyter.widget-view+json",
        "image/png",
        "text/plain",
    }


def test_a_start_that_the_control_does_not_offer_is_explained():
    with pytest.raises(ValueError, match="x must be one of 0, 1, 2, not 7"):
        fragile(x=7)
