"""Settings of the site. Build it with ``python -m tools.site``."""

import re

from docutils import nodes
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml
from sphinx.util import logging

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
napoleon_use_ivar = True
napoleon_use_param = napoleon_use_rtype = False

html_title = "lecturekit"
html_theme = "sphinx_book_theme"
html_show_copyright = False
html_math_renderer = "mathml"
html_context = {"default_mode": "light"}
html_theme_options = {
    "navbar_persistent": [],
    "footer_content_items": ["extra-footer.html"],
    "extra_footer": "Explorers are pictures here. Open the course in JupyterLab to move them.",
}

STYLE = """<style>
.cell_input pre { white-space: pre-wrap }
.cell_output details { margin: 0.2em 0 0.2em 1em }
.formula { overflow-x: auto; padding: 0.3em 0; margin-bottom: 1em }
</style>"""

# LaTeX that JupyterLab reads and docutils does not, and what to put in its place.
SYNONYMS = {
    r"\\dots\b": r"\\ldots",
    r"\\[bB]igg?\b": "",
    r"\\textbf\b": r"\\mathbf",
    r"\\stackrel\b": r"\\overset",
    r"\\lt\b": "<",
    r"\\gt\b": ">",
    r"frac ?(\d)(\d)": r"frac{\1}{\2}",
}


def write_mathml(writer, node):
    """Browsers draw MathML themselves, so the maths needs no script and no network."""
    is_block = isinstance(node, nodes.math_block)
    latex = node.astext()
    for pattern, synonym in SYNONYMS.items():
        latex = re.sub(pattern, synonym, latex)
    try:
        mathml = tex2mathml(latex, as_block=is_block)
    except MathError as error:
        logging.getLogger(__name__).warning("%s in %s", error, node.astext(), location=node)
        raise nodes.SkipNode from None
    mathml = re.sub(r">\n\s*<", "><", mathml)
    writer.body.append(f'<div class="formula">{mathml}</div>' if is_block else mathml)
    raise nodes.SkipNode


def add_style(app, page, template, context, doctree):
    context["metatags"] = context.get("metatags", "") + STYLE


def setup(app):
    app.connect("html-page-context", add_style)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
