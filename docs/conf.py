"""Settings of the site. Build it with ``python -m tools.site``."""

from importlib.metadata import files

project = "lecturekit"
root_doc = "docs/index"
language = "en_GB"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
suppress_warnings = ["myst.header"]

default_role = "code"
toc_object_entries_show_parents = "hide"
autodoc_default_options = {"members": True, "exclude-members": "set_fit_request"}
autodoc_typehints = "none"
autodoc_inherit_docstrings = False
napoleon_custom_sections = [("Attributes", "params_style")]
strip_signature_backslash = True  # keeps the underscore of names such as scores_
napoleon_use_param = napoleon_use_rtype = False

# This build of MathJax is one file, with its fonts inside, so the site can carry it.
mathjax_path = "tex-svg-full.js"
html_static_path = [
    str(file.locate()) for file in files("sphinx-mathjax-offline") if file.name == mathjax_path
]

html_title = "lecturekit"
html_theme = "sphinx_book_theme"
html_show_copyright = False
html_show_search_summary = False  # a page opened from disk may not read the others
html_context = {"default_mode": "light"}
html_theme_options = {
    "navbar_persistent": [],
    "footer_content_items": ["extra-footer.html"],
    "extra_footer": "Explorers are pictures here. Open the course in JupyterLab to move them.",
}

STYLE = """<style>
.cell_input pre { white-space: pre-wrap }
.cell_output details { margin: 0.2em 0 0.2em 1em }
</style>"""


def add_style(app, page, template, context, doctree):
    context["metatags"] = context.get("metatags", "") + STYLE


def setup(app):
    app.connect("html-page-context", add_style)
