"""A recursive link auditor built on Scrapy.

The public surface is the commands, options, exit codes and reports in the manual. Every
module below this one is private.
"""

__version__ = "0.1.0"
