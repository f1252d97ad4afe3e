"""Fills in a sign-in form as a browser would."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

import webencodings
from parsel import Selector
from urllib3 import encode_multipart_formdata

from linkspider.core import urls


class Submission(NamedTuple):
    """The request that submits a filled form."""

    url: str
    body: bytes | None  # None for a GET
    headers: tuple[tuple[str, str], ...]
    password_field: str  # by which the form is known again


def fill(url: str, text: str, fields: Mapping[str, str]) -> Submission:
    """Fill the form that best fits `fields`, or raise a ValueError that shows no field's value."""
    page = Selector(text, type="html")
    forms = [(form, _controls(page, form)) for form in page.css("form")]
    if not forms:
        raise ValueError("it has no form; if a script makes one, sign in by hand and pass cookie")

    def fit(pair: tuple[Selector, list[Selector]]) -> tuple[int, bool]:
        names = {control.attrib["name"] for control in pair[1]}
        # A form to sign up has the same fields, and a second password.
        return len(names & fields.keys()), len(_passwords(pair[1])) == 1

    form, controls = max(forms, key=fit)
    names = [control.attrib["name"] for control in controls]
    if not fields.keys() & set(names):
        listed = ", ".join(dict.fromkeys(names)) or "none"
        raise ValueError(f"no form has the fields that login_fields names; its own are {listed}")
    button = next(filter(_submits, controls), None)
    pairs = [
        (control.attrib["name"], value)
        for control in controls
        if control.attrib["name"] not in fields
        and (_kind(control) != "submit" or control is button)
        and (value := _default(control)) is not None
    ]
    first_button = next(filter(_submits, form.css("input, button")), None)

    def declared(name: str) -> str:
        of_button = first_button.attrib.get(f"form{name}") if first_button is not None else None
        return (of_button or form.attrib.get(name, "")).strip()

    base = urls.resolve(url, page.css("base::attr(href)").get("")) or url
    action = urls.resolve(base, declared("action")) if declared("action") else url
    if not action or not action.startswith(urls.WEB):
        raise ValueError("its form is sent by a script; sign in by hand and pass cookie")
    action, password_field = action.partition("#")[0], next(iter(_passwords(controls)), "")
    encoded = [(name, _encoded(value, form)) for name, value in (*pairs, *fields.items())]
    # A form that names no method is meant for a script, and its password belongs in no URL.
    if declared("method").lower() == "get":
        query = urlencode(encoded)
        return Submission(f"{action.partition('?')[0]}?{query}", None, (), password_field)
    body, media_type = _body(encoded, declared("enctype").lower())
    return Submission(action, body, (("Content-Type", media_type),), password_field)


def _encoded(value: str, form: Selector) -> bytes:
    labels = form.attrib.get("accept-charset", "").replace(",", " ").split()
    encoding = next(filter(None, map(webencodings.lookup, labels)), webencodings.UTF8)
    if encoding.name.startswith("utf-"):  # A form is never sent as UTF-16.
        return value.encode(errors="surrogateescape")
    return bytes(webencodings.encode(value, encoding, "xmlcharrefreplace"))


def _body(pairs: list[tuple[str, bytes]], enctype: str) -> tuple[bytes, str]:
    if enctype == "multipart/form-data":
        return encode_multipart_formdata(pairs)
    if enctype == "text/plain":
        return b"".join(b"%b=%b\r\n" % (name.encode(), value) for name, value in pairs), enctype
    return urlencode(pairs).encode(), "application/x-www-form-urlencoded"


def _submits(control: Selector) -> bool:
    return _kind(control) == "submit" and "disabled" not in control.attrib


def _controls(page: Selector, form: Selector) -> list[Selector]:
    found = list(form.css("input, select, textarea, button"))
    if "id" in form.attrib:
        found += page.xpath("//*[@form=$id][not(ancestor::form)]", id=form.attrib["id"])
    return [each for each in found if each.attrib.get("name") and "disabled" not in each.attrib]


def _passwords(controls: list[Selector]) -> list[str]:
    return [control.attrib["name"] for control in controls if _kind(control) == "password"]


def _kind(control: Selector) -> str:
    tag = str(control.root.tag)
    return control.attrib.get("type", "submit" if tag == "button" else tag).lower()


def _default(control: Selector) -> str | None:
    kind, attributes = _kind(control), control.attrib
    if kind in ("checkbox", "radio"):
        return attributes.get("value", "on") if "checked" in attributes else None
    if kind == "select":
        options = control.css("option[selected]") or control.css("option")
        return options[0].attrib.get("value", options[0].css("::text").get("")) if options else None
    if kind == "textarea":
        return control.css("::text").get("")
    return None if kind in ("button", "reset", "file", "image") else attributes.get("value", "")
