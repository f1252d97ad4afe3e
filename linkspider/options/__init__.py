"""One definition of the options, which serves -a, flags and the environment."""

from linkspider.options.definition import SPECS, Options
from linkspider.options.loading import load

__all__ = ["SPECS", "Options", "load"]
