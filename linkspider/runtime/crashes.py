"""Tells a failure in a user's spider or middleware from one of ours."""

import traceback

_FRAMEWORKS = ("linkspider", "scrapy", "twisted", "asyncio")


def users_code(error: BaseException) -> str | None:
    """Return the name of the user's function that Scrapy or the spider called, if one failed."""
    caller = ""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        module = str(frame.f_globals.get("__name__"))
        is_called_back = caller.startswith(("scrapy.", "linkspider.crawl.extending.callbacks"))
        if is_called_back and module.partition(".")[0] not in _FRAMEWORKS:
            return f"{module}.{frame.f_code.co_qualname}"
        caller = module
    return None
