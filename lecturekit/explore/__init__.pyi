from .widget import Choice as Choice
from .widget import Explorer as Explorer
from .widget import Slider as Slider
from .widget import explorer as explorer
