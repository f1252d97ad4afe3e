"""A sign-in form is sent as it declares."""

from email import message_from_bytes
from urllib.parse import parse_qsl

import pytest
from harness.server import links, redirect

FIELDS = '<input type=hidden name="$ACTION_1"><input name=u><input type=password name=p>'
TYPED = {"$ACTION_1": "", "u": "ann", "p": "sésame&1"}


@pytest.fixture
def sign_in(serve, audit):
    """Returns the request that submitted the form."""

    def send(attributes, button="<button>In</button>"):
        sent = []

        def answer(request):
            if "s=1" in request.headers.get("cookie", ""):
                return links("/") if request.target == "/" else ""
            if request.target == "/enter" and request.method == "GET":
                return f"<form {attributes}>{FIELDS}{button}</form>"
            if not request.target.startswith(("/enter", "/session")):
                return redirect("/enter")
            sent.append(request)
            return redirect("/", 303, "s=1; Path=/")

        site = serve(otherwise=answer)
        result = audit(site.url, login_url=f"{site.url}/enter", login_fields="u=ann,p=sésame&1")
        assert result.run["state"] == "complete"
        (request,) = sent
        return request

    return send


def parts_of(request):
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    return {
        part.get_param("name", header="content-disposition"): part.get_payload(decode=True).decode()
        for part in message_from_bytes(head + request.body).get_payload()
    }


def test_multipart(sign_in):
    assert parts_of(sign_in('action="" encType="multipart/form-data" method=POST')) == TYPED


def test_the_first_button_overrides_its_form(sign_in):
    button = '<button formaction=/session formenctype="multipart/form-data">In</button>'
    request = sign_in("method=post action=/other", button + "<button formaction=/join>")
    assert request.target == "/session"
    assert parts_of(request) == TYPED


@pytest.mark.parametrize("attributes", ["", "method=post enctype=application/json"])
def test_form_that_declares_nothing_known_is_posted(sign_in, attributes):
    request = sign_in(attributes)
    assert request.headers["content-type"] == "application/x-www-form-urlencoded"
    assert dict(parse_qsl(request.body.decode(), keep_blank_values=True)) == TYPED


def test_plain_text(sign_in):
    request = sign_in("method=post enctype=text/plain")
    assert request.body.decode() == "$ACTION_1=\r\nu=ann\r\np=sésame&1\r\n"


def test_character_set(sign_in):
    request = sign_in('method=post accept-charset="unknown ISO-8859-1"')
    assert request.body.endswith(b"p=s%E9same%261")


def test_get(sign_in):
    request = sign_in('method=GET action="/session?dropped=1"')
    assert request.method == "GET"
    assert request.target == "/session?%24ACTION_1=&u=ann&p=s%C3%A9same%261"
