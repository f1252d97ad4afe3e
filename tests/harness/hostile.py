"""A site whose links and texts try to be markup, formulas and terminal codes."""

from harness.server import links, redirect, status

TEXTS = [
    "=HYPERLINK(1)",
    "x;@SUM(1)",
    "&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;",
    "`` [a](javascript:alert(1)) @team | é",
    'q"\\ ]]&gt; {0} \x01\uffff\u202e $data',
]


def hostile_site(serve):
    page = "".join(f'<a href="/bad{n}">{text}</a>\n' for n, text in enumerate(TEXTS))
    page += "<a href='http://[\"><script>alert(1)</script>\x1b\\'>x</a>\n<a href='javascript:alert(1)'>y</a>"
    pages = {"/": links("/p[1]|", "/withheld", "/old"), "/p[1]|": page, "/withheld": status(401)}
    return serve(pages | {"/old": redirect("/p[1]|", 301)})
