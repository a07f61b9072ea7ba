"""Let a saved lesson reopen with its pictures. This is an extension of Jupyter's server.

A widget lives in the kernel, and a notebook stores only a reference to it. Once that kernel has
gone, JupyterLab shows an error for the reference, and hides the picture that is stored beside it.
So the references are taken out of a notebook whenever it is saved or opened. Installing the
package installs ``reopening.json``, which switches this on however Jupyter is started.
"""

import re
from typing import Any

from nbformat import v4

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PROGRESS_BAR = re.compile(r" \d+%\|")
NOTE = "*Below is a saved copy. To make it live again, choose **Run ▸ Run All Cells**.*"


def remove_widgets(notebook: dict[str, Any]) -> None:
    """Change a notebook that uses lecturekit so that its outputs need no kernel."""
    cells = [cell for cell in notebook.get("cells", []) if "outputs" in cell]
    if any("lecturekit" in "".join(cell.get("source", "")) for cell in cells):
        for cell in cells:
            cell["outputs"] = [kept for output in cell["outputs"] for kept in _at_rest(output)]


def _at_rest(output: dict[str, Any]) -> list[dict[str, Any]]:
    data = output.get("data", {})
    if WIDGET_VIEW in data and ("image/png" in data or "text/html" in data):
        del data[WIDGET_VIEW]
        return [v4.new_output("display_data", {"text/markdown": NOTE}), output]
    if WIDGET_VIEW in data and PROGRESS_BAR.search("".join(data.get("text/plain", ""))):
        return []
    return [output]


def _load_jupyter_server_extension(server: Any) -> None:
    contents = server.contents_manager
    mark_trusted_cells = contents.mark_trusted_cells

    def before_saving(model: dict[str, Any], **_: Any) -> None:
        if model.get("type") == "notebook":
            remove_widgets(model["content"])

    def after_reading(notebook: dict[str, Any], path: str = "") -> None:
        mark_trusted_cells(notebook, path)  # first, since trust is a signature of what was saved
        remove_widgets(notebook)

    contents.register_pre_save_hook(before_saving)
    # Jupyter has no hook for reading, but it calls this on every notebook that it has read.
    contents.mark_trusted_cells = after_reading


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
