"""Seeded, awkward HTML."""

import random

_PIECES = 12
_HREFS = [
    "a", "./b/../c", "/d//e", "..\\f", "//other.test", "?q=1&amp;r=2", "?x&copy=1&lt;&notit;&#x41", "#top", "",
    " g ", "h\ni\tj", "k l?m n#o p", "é?é#é", "%7e%zz", "HTTP://SITE.test:80/m", "http:n", "http:/o", "https:p",
    "///q.test/r", "/%2e%2E/s", "t;u=1", "http://bücher.test/", "http://0x7f.1/", "v&#10;w", "&#x80;&#0;", "x #y",
    "http://[::1]:8/", "http://a:b/", "?'", "☃?☃", "z`{}", ".", "..", "?",
]  # fmt: skip
_WRAPPERS = [
    "{}", "{}", "<div>{}</div>", "<p><b>{}</p>", "<!-- {} -->", "<!-->{}", "<!-- --!>{}", "<!x {}", "<?x {}",
    "<template>{}</template>", "<TEMPLATE><template></template>{}</TEMPLATE >", "<textarea>{}</textarea>",
    "<title>{}</title>", "<script>'{}'</script>", "<script/>{}</script >", "<style>/*{}*/</style>",
    "<script><!--<script></script>{}--></script>", "<script><!--</script>{}", "<xmp>{}</xmp>",
    "<iframe>{}</iframe>", "<noembed>{}</noembed>", "<noframes>{}</noframes>", "<noscript>{}</noscript>",
    "<table><tr><td>{}</td></tr></table>", "</body></html>{}", "<i title='>'>{}</i>", "a < b {}", "</ x>{}",
    "<svg><title/></svg>{}", "<svg><![CDATA[ > <a href=no> ]]></svg>{}", "<svg/>{}", "<svg><g><p>{}",
    "<svg><foreignObject><div>{}</div></foreignObject></svg>", "<br><div><svg><g></div>{}",
    "<math><mtext><i>{}</i></mtext></math>", '<b x="<a href=no>">{}</b>', "</b x='>'>{}",
]  # fmt: skip
_TAGS = [
    '<a href="{}">x</a>', "<A\nHREF = '{}'>x</A>", '<a class="c" href="{}"><span class="d">x</span></a>',
    '<a/href="{}"/href="second">x</a>', '<a title="a>b"href="{}">x</a>', '<a =x href="{}">x</a>',
    '<area href="{}">', '<img alt src="{}x">', '<image src="{}x">', '<a data-href="no" href="{}"></a>',
]  # fmt: skip


def awkward_page(seed):
    rng = random.Random(seed)
    parts = ["<!doctype html><body>"]
    for n in range(_PIECES):
        markup = rng.choice(_TAGS).format(rng.choice(_HREFS))
        markup += rng.choice(
            ["", f'<span id="i{n}"></span>', f"<q ID=j{n}></q>", f"<a name=k{n}></a>"]
        )
        for _ in range(rng.randint(1, 2)):
            markup = rng.choice(_WRAPPERS).format(markup)
        parts.append(markup)
    if rng.random() < 0.3:
        parts.insert(
            rng.randint(1, _PIECES), f'<base href="{rng.choice(["/b/", "c/d?e", "//cdn.test"])}">'
        )
    return "\n".join(parts)
