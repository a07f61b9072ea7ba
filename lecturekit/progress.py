"""A progress bar that appears only once work has lasted a second."""

import os
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Yield ``items``. Set the environment variable ``TQDM_DISABLE=1`` to hide the bar."""
    # tqdm's notebook bar ignores this variable.
    hidden = os.environ.get("TQDM_DISABLE")
    # tqdm's own delay would still build a notebook widget for every quick call.
    start, remaining = monotonic(), iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if monotonic() - start > 1 and done < total and not hidden:
            from tqdm.auto import tqdm

            yield from tqdm(remaining, desc=label, total=total, initial=done, leave=False)
