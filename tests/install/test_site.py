"""The site builds without a warning, and is whole with no network."""

import re
from functools import cache
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest

pytest.importorskip("myst_nb")
pytest.importorskip("playwright")
from tools.browser import chromium
from tools.site import ROOT, build, public_names

pytestmark = [pytest.mark.install, pytest.mark.filterwarnings("ignore:.*(Sphinx 11|Sphinx API)")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    assert build(folder) == 0
    return folder


@cache
class Page(HTMLParser):
    """A page's anchors, its links, and the files that it loads."""

    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads = set(), set(), set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name == "id":
                self.ids.add(value)
            elif name in ("href", "src"):
                (self.links if tag == "a" else self.loads).add(value)


def pages(site):
    return [path for path in site.rglob("*.html") if "_static" not in path.parts]


def test_every_link_and_anchor_exists_and_nothing_is_loaded_from_elsewhere(site):
    dead = []
    for path in pages(site):
        page = Page(path)
        assert [url for url in page.loads if urlsplit(url).netloc] == []
        for url in map(urlsplit, page.links | page.loads):
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if url.scheme:
                continue
            if (
                not target.is_file()
                or url.fragment
                and unquote(url.fragment) not in Page(target).ids
            ):
                dead.append(f"{path.relative_to(site)}: {url.geturl()}")
    assert dead == []


def test_every_page_and_public_name_is_there(site):
    for pattern in ("docs/**/*.md", "notebooks/*.ipynb", "exercises/*.ipynb", "solutions/*.ipynb"):
        for source in ROOT.glob(pattern):
            assert (site / source.relative_to(ROOT)).with_suffix(".html").is_file()
    for area, names in public_names().items():
        assert set(names) <= Page(site / "api" / f"{area}.html").ids


def test_no_formula_is_left_as_source(site):
    for path in site.glob("notebooks/*.html"):
        prose = re.sub(r"<(pre|code|script)\b.*?</\1>", "", path.read_text("utf-8"), flags=re.S)
        assert re.findall(r".{0,30}\$.{0,30}", prose) == [], path.name


def test_a_lesson_shows_pictures_maths_and_its_quiz_offline(site):
    with chromium() as browser:
        page, failures = browser.new_page(offline=True), []
        page.on("requestfailed", lambda request: failures.append(request.url))
        page.on("pageerror", failures.append)
        page.goto((site / "notebooks/08_jackstraw.html").as_uri())
        widths = page.locator("article img").evaluate_all("all => all.map(i => i.naturalWidth)")
        assert len(widths) >= 3
        assert min(widths) > 300
        page.evaluate("MathJax.startup.promise.then(() => null)")
        assert page.locator(".math > mjx-container").count() == page.locator(".math").count() > 10
        assert page.locator("[data-mjx-error]").count() == 0
        option = page.locator("article details", has_text="Not quite.").first
        assert option.get_by_text("Not quite.").is_hidden()
        option.locator("summary").click()
        assert option.get_by_text("Not quite.").is_visible()
        assert failures == []
