"""One folder for each lesson, with its explorers, its checks and its quiz."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
