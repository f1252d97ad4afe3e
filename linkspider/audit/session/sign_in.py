"""The flow that sends the sign-in form."""

from functools import partial

from linkspider.audit.decisions import Flow
from linkspider.audit.flows.follow_redirects import follow_redirects
from linkspider.audit.jobs import Step
from linkspider.audit.url_rules import UrlRules
from linkspider.core import failures, urls
from linkspider.core.public_suffixes import site_of
from linkspider.core.records import RequestKind
from linkspider.core.sign_in_pages import SignInPages
from linkspider.core.verdicts import Verdict

SIGN_IN = partial(Step, RequestKind.LOGIN, is_signing_in=True)


class SignInFailed(Exception):
    """Signing in did not work. The message says why, and shows no secret."""


class SignInForm:
    """The form at `login_url`, and what has been learned about it."""

    def __init__(self, rules: UrlRules, url: str) -> None:
        self._rules, self.url = rules, url
        self.pages = SignInPages([url])
        self.password_field = ""
        self.sent_at = 0.0

    def send(self) -> Flow[str]:
        """Sign in, and return the URL of the page that this lands on."""
        from linkspider.extract import forms

        rules = self._rules
        page, outcome, *_ = (yield from follow_redirects(rules, self.url, SIGN_IN))[-1]
        if outcome.verdict is not Verdict.OK and not failures.of(page).may_be_signed_out:
            raise SignInFailed(f"its page failed: {outcome.detail or outcome.reason}")
        if self.password_field and not page.asks_to_sign_in:
            return page.url  # The site takes us for signed in.
        real_url = rules.masking.real(page.url)
        try:
            form = forms.fill(real_url, page.text or "", dict(rules.options.login_fields))
        except ValueError as error:
            raise SignInFailed(str(error)) from None
        self.password_field = form.password_field
        if not any(seed in SignInPages([page.url]) for seed in rules.web_seeds):
            self.pages.add(page.url)
        headers = (("Origin", urls.origin(page.url)), ("Referer", real_url), *form.headers)
        if form.body is None:
            rules.masking.add_form(form.url.partition("?")[2])
        target = action = rules.masking.hide(form.url)
        for _ in range(3):
            self._check_receiver(target)
            step = SIGN_IN(target, once=True, headers=headers, body=form.body)
            result, outcome, *_ = yield step
            self.sent_at = step.started
            if result.status not in (307, 308) or not result.location:
                break
            target = rules.location(result)
        if outcome.verdict is Verdict.REDIRECT:
            answers = yield from follow_redirects(rules, rules.location(result), SIGN_IN)
            result = answers[-1].result
        elif outcome.verdict is not Verdict.OK:
            raise SignInFailed(f"the site refused it: {outcome.detail or outcome.reason}")
        if result.asks_to_sign_in:
            raise SignInFailed("the site showed the form again; check login_fields")
        return page.url if result.url == action else result.url

    def _check_receiver(self, url: str) -> None:
        """Refuse to send the fields to another site, or from https to http."""
        is_known = urls.is_web(url) and (
            any(urls.same_site(url, typed) for typed in (self.url, *self._rules.web_seeds))
            or (self._rules.is_internal(urls.host(url)) and _site(url) == _site(self.url))
        )
        if not is_known or (self.url.startswith("https:") and not url.startswith("https:")):
            where = url.partition("?")[0]
            raise SignInFailed(
                f"its form would send the fields to {where}; make login_url a page there"
            )


def _site(url: str) -> str:
    return site_of(urls.split_host(urls.host(url))[0])
