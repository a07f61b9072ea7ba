"""Real data for the lessons: each function returns one labelled data set with its credits.

Most come with the package. The case studies are downloaded once; see `download_all`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
