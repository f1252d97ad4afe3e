"""What becomes of a user's Scrapy settings: each is an option, a warning or a refusal."""

from collections.abc import Iterator
from dataclasses import replace

from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.misc import load_object

from linkspider.core import urls
from linkspider.core.errors import UsageError
from linkspider.crawl import addon
from linkspider.crawl.addon import is_set
from linkspider.options import Options
from linkspider.options.loading import Given
from linkspider.options.secrets import CONNECTION_HEADERS

_OPTION_OF_SETTING = {
    "CONCURRENT_REQUESTS": "concurrency",
    "CONCURRENT_REQUESTS_PER_DOMAIN": "per_host",
    "DEFAULT_REQUEST_HEADERS": "header",
    "DEPTH_LIMIT": "max_depth",
    "DOWNLOAD_DELAY": "delay",
    "DOWNLOAD_TIMEOUT": "timeout",
    "RETRY_TIMES": "retries",
    "USER_AGENT": "user_agent",
}
_ZERO_IS_NO_LIMIT = ("CONCURRENT_REQUESTS", "DEPTH_LIMIT")
# These are the starts of the names of settings that do nothing here. Each has the module of the
# stock middleware that reads it, which a user may switch on, and what to do in its place.
_IDLE = {
    "COMPRESSION_": ("", "responses are always decompressed"),
    "CONCURRENT_REQUESTS_PER_IP": ("", "limits are for each host; see per_host"),
    "COOKIES_": ("", "the audit keeps cookies as a browser does"),
    "DEPTH_PRIORITY": ("", "pages are crawled one depth at a time"),
    "DEPTH_STATS": ("depth", "the report has each URL's depth"),
    "DNS": ("", "the audit resolves names itself"),
    "DOWNLOAD_DELAY_JITTER": ("", "see the option jitter"),
    "DOWNLOAD_SLOTS": ("", "set a host's limits in linkspider.toml"),
    "HTTPCACHE_": ("httpcache", "see the options revalidate and external_cache"),
    "HTTPPROXY_": ("httpproxy", "see the option proxy"),
    "JOBDIR": ("", "a run resumes from its store"),
    "METAREFRESH_": ("", "a refresh is followed as a link"),
    "RANDOMIZE_DOWNLOAD_DELAY": ("", "see the option jitter"),
    "REFERER_": ("referer", "no Referer is sent"),
    "REFERRER_": ("referer", "no Referer is sent"),
    "RETRY_EXCEPTIONS": ("retry", "the audit knows which failures may pass"),
    "RETRY_HTTP_CODES": ("retry", "the audit knows which failures may pass"),
    "SCHEDULER_": ("", "the queue is in the store"),
    "URLLENGTH_LIMIT": ("urllength", "every link is checked; see the option exclude"),
}
# These stock middlewares do not do here what a user who names them expects.
_MIDDLEWARES = {
    "CookiesMiddleware": "has no effect: the audit keeps its own cookies",
    "DefaultHeadersMiddleware": "sends DEFAULT_REQUEST_HEADERS to external hosts too",
    "MetaRefreshMiddleware": "has no effect: a refresh is followed as a link",
    "OffsiteMiddleware": "has no effect: see the option external",
    "RedirectMiddleware": "has no effect: the audit follows redirects itself",
}
# Only another download handler reads these.
_OF_HANDLERS = {
    "DOWNLOAD_BIND_ADDRESS": "the system chooses the address",
    "DOWNLOAD_FAIL_ON_DATALOSS": "a page that is cut short is reported as such",
    "DOWNLOAD_MAXSIZE": "the audit has its own limit for each kind of document",
    "DOWNLOAD_TLS_": "see the options ca_file and insecure",
    "DOWNLOAD_VERIFY_CERTIFICATES": "see the options ca_file and insecure",
    "DOWNLOAD_WARNSIZE": "the audit has its own limit for each kind of document",
    "DOWNLOADER_CLIENT": "see the options ca_file and insecure",
}


def as_options(settings: BaseSettings) -> list[Given]:
    """Return Scrapy's usual settings as defaults for the options that mean the same."""
    given = [
        Given(option, name, _default_headers(settings) if option == "header" else settings[name])
        for name, option in _OPTION_OF_SETTING.items()
        if is_set(settings, name)
        and settings[name] is not None
        and not (name in _ZERO_IS_NO_LIMIT and str(settings[name]) == "0")
    ]
    if str(settings["CONCURRENT_REQUESTS_PER_DOMAIN"]) == "1":
        given.append(Given("per_external_host", "CONCURRENT_REQUESTS_PER_DOMAIN", 1))
    if not settings.getbool("RETRY_ENABLED"):
        given.append(Given("retries", "RETRY_ENABLED", 0))
    return given


def with_http_auth(settings: BaseSettings, options: Options) -> Options:
    """Make HTTPAUTH_USER the default for `auth`, unless HTTPAUTH_DOMAIN keeps it from a seed."""
    user, domain = settings.get("HTTPAUTH_USER"), settings.get("HTTPAUTH_DOMAIN")
    seeds = options.seed_urls
    if not user or options.auth or (domain and not all(_is_in(url, domain) for url in seeds)):
        return options
    return replace(options, auth=(user, settings.get("HTTPAUTH_PASS") or ""))


def _is_in(url: str, domain: str) -> bool:
    name, end = urls.split_host(urls.host(url))[0], f".{domain.lower()}"
    return f".{name}".endswith(end) or f".{urls.host(url)}".endswith(end)


def _default_headers(settings: BaseSettings) -> dict[str, str]:
    """Leave out those of the connection, which people copy from a browser with the rest."""
    headers = settings.getdict("DEFAULT_REQUEST_HEADERS").items()
    return {
        name: value
        for name, value in headers
        if value is not None and name.lower() not in CONNECTION_HEADERS
    }


def check(settings: BaseSettings, options: Options) -> None:
    """Raise UsageError for a setting with which no audit can work."""
    for name in ("SCHEDULER", "DOWNLOADER"):
        ours = addon.SETTINGS[name]
        if is_set(settings, name) and load_object(ours) not in _load(settings, name).__mro__:
            raise UsageError(f"{name}: an audit needs {ours}, or a subclass of it")
    is_chosen = is_set(settings, "DUPEFILTER_CLASS")
    if is_chosen and not hasattr(_load(settings, "DUPEFILTER_CLASS"), "request_seen"):
        raise UsageError(f"DUPEFILTER_CLASS: {settings['DUPEFILTER_CLASS']} has no request_seen")
    for pipeline in addon.COMPONENTS["ITEM_PIPELINES"]:
        if settings.getdict("ITEM_PIPELINES").get(pipeline, 0) is None:
            raise UsageError(f"ITEM_PIPELINES: an audit needs {pipeline}")
    has_reactor = settings.getbool("TWISTED_REACTOR_ENABLED")
    if has_reactor and "AsyncioSelectorReactor" not in str(settings["TWISTED_REACTOR"]):
        raise UsageError("TWISTED_REACTOR: an audit needs the asyncio reactor, Scrapy's default")
    if options.proxy and addon.foreign_handlers(settings):
        raise UsageError("proxy: another download handler would not use it; set that one's own")


def warnings(settings: BaseSettings, options: Options) -> Iterator[str]:
    """Yield a line for each setting that does less than its user expects."""
    middlewares = [
        str(name)
        for kind in ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES")
        for name, order in settings.getdict(kind).items()
        if order is not None
    ]
    handlers = addon.foreign_handlers(settings)
    idle = {
        start: advice
        for start, (module, advice) in _IDLE.items()
        if not (module and any(f"middlewares.{module}." in name for name in middlewares))
    } | ({} if handlers else _OF_HANDLERS)
    for name in sorted(str(name) for name in settings if _is_changed(settings, str(name))):
        if advice := next((idle[start] for start in idle if name.startswith(start)), None):
            yield f"The setting {name} has no effect: {advice}."
    for name, effect in _MIDDLEWARES.items():
        if any(path.startswith("scrapy.") and path.endswith(name) for path in middlewares):
            yield f"{name} {effect}."
    if settings.get("HTTPAUTH_USER") and not options.auth:
        yield "HTTPAUTH_USER is not sent to the site, as HTTPAUTH_DOMAIN does not cover the seed."
    is_off = is_set(settings, "ROBOTSTXT_OBEY") and not settings.getbool("ROBOTSTXT_OBEY")
    if is_off and options.robots != "ignore":
        yield "The setting ROBOTSTXT_OBEY has no effect: only robots=ignore switches that off."
    for handler in sorted(set(handlers.values())):
        yield (
            f"{handler} makes its own connections, so private addresses are not guarded, and"
            " ca_file and insecure have no effect."
        )
    if options.redis and (middlewares or handlers):
        yield "With redis, the workers fetch the links, so they need your middlewares and handlers."


def _is_changed(settings: BaseSettings, name: str) -> bool:
    default = getattr(default_settings, name, None)
    return (
        is_set(settings, name)
        and str(settings[name]) != str(default)
        and (hasattr(default_settings, name) or name == "RANDOMIZE_DOWNLOAD_DELAY")
    )


def _load(settings: BaseSettings, name: str) -> type:
    try:
        loaded: type = load_object(settings[name])
    except (ImportError, NameError, TypeError, ValueError) as error:
        raise UsageError(f"{name}: {settings[name]} cannot be loaded ({error})") from None
    return loaded
