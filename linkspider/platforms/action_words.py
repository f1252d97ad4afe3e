"""The words by which web applications name actions, tokens and back ends.

`unsafe_urls.py` and `link_texts.py` have the rules that read these tables.
"""

from linkspider.core.wording import fold
from linkspider.platforms.action_languages import LANGUAGES


def _words(*texts: str) -> frozenset[str]:
    return frozenset(fold(" ".join(texts)).split())


_OTHERS = LANGUAGES.values()

# These verbs act for anyone who holds the link.
SELF_ACTING_VERBS = _words("unsubscribe optout confirm vote upvote downvote")
# Beside a number these often name a public record, such as a diploma, so they need a token.
SELF_ACTING_WITH_TOKEN = _words("verify activate confirmation")
CART_ACTIONS = (
    r"add[-_]?(?:product|item)?[-_]?to[-_]?(?:cart|basket|bag|wish[-_]?list)(?![-_]?[a-z])",
    r"\b(?:cart|basket)[/._-](?:add|change|update|remove|delete)(?![a-z-])",  # Shopify, Magento
    r"\b(?:cart|basket)(?:\.php)?/?\?(?:[^&]*&){0,9}(?:a=add|action=add|add=)",  # PrestaShop, WHMCS
    r"=buy_?now(?![a-z])",  # osCommerce
)

# Before an id, these delete whatever noun they are joined to: /delete-invoice/17.
DELETING_VERBS = _words("delete remove destroy")
CANCELLING_VERBS = _words("cancel", *(each.cancelling for each in _OTHERS))
# These verbs lose data. They count even beside a year or a name, and while signing in.
DESTRUCTIVE_VERBS = (
    DELETING_VERBS
    | CANCELLING_VERBS
    | _words(
        "del erase purge wipe discard revoke rollback revert truncate trash spam uninstall disable"
        " deactivate unpublish",
        *(each.destroying for each in _OTHERS),
    )
)
# To a stranger, these are more often the name of a tag or of a manual's page.
NAMES_OF_PAGES = _words("spam truncate remover")
# As the first word of a text, these are as likely to name something as to give an order.
ALSO_NOUNS = _words(
    "del wipe rollback truncate trash spam like complete follow ban vote confirmation duplicate"
    " flush decline promote remover subscribe"
)
# These verbs change something for a signed-in user, on either side of an id.
VERBS = (
    SELF_ACTING_VERBS
    | SELF_ACTING_WITH_TOKEN
    | DESTRUCTIVE_VERBS
    | _words(
        "like complete untrash undelete restore undo approve unapprove disapprove reject accept"
        " decline deny unspam publish enable reactivate suspend unsuspend ban unban unblock unlock"
        " toggle subscribe follow unfollow unwatch unlike unstar unpin unflag unarchive unhide"
        " unprotect unassign promote demote reopen dismiss duplicate moveup movedown"
        " reorder enrol unenrol enroll unenroll impersonate masquerade loginas regenerate flush"
        " resend markread unset uncheck untag unlink detach unmute unfriend"
        " rebuild reindex recalculate recount",
        *(each.changing for each in _OTHERS),
    )
)
# These are nouns too, so /archive/17 and /watch/17 are pages. They count only after an id.
NOUN_VERBS = _words(
    "archive watch star favorite favourite bookmark flag pin lock block hide mark close"
    " resolve assign move copy clone merge reset clear empty drop join leave send pay"
    " refund start stop restart run retry sync install upgrade bump protect rate set make"
)
# In a path these show a form, but as the value of an action parameter they often submit one.
SUBMITTING_VERBS = _words(
    "add create insert save set update submit rename import switch collapse expand sort take"
    " claim repair optimize generate execute kill apply convert"
)
# A link's text is an order if it begins with one of these, or in some languages ends with one.
PLAIN_ORDERS = VERBS - ALSO_NOUNS
FINAL_VERBS = _words(
    *(
        f"{each.destroying} {each.cancelling} {each.changing}"
        for each in _OTHERS
        if each.ends_with_verb
    )
)
# These begin an order only before a particle or a usual object: "Move to", "Close ticket".
AMBIGUOUS_ORDERS = ALSO_NOUNS | NOUN_VERBS | _words("save switch turn take claim")
ORDER_PARTICLES = _words("as to up down this all on off default primary it")
# These are orders on their own too.
BARE_ORDERS = _words(
    "like follow ban vote duplicate promote decline rollback remover lock pin hide resolve clone"
    " reset flag block retry restart bump star favorite favourite bookmark refund take claim"
)

# An action parameter only reads if its value has one of these verbs, which may be run together
# with its object.
READING_VERBS = _words(
    "view show display list get read browse search find lookup query filter print preview"
    " download export render open see compare diff edit track",
    *(each.reading for each in _OTHERS),
)
JOINED_READING_VERBS = _words("view show display list search browse print download detail")
READING_ENDS = _words("edit view show pdf epub mobi csv")
# Or it may name what is shown, in nothing but these words.
READING_NOUNS = _words(
    "index home main default page pages article articles post posts item items entry topic thread"
    " forum board category cat archive tag news blog content detail details info about help faq"
    " contact profile user member people person group product products gallery album photo image"
    " img thumb thumbnail avatar picture video file attachment doc document feed rss atom xml json"
    " pdf csv ical css js raw source history revision revisions version log changes recent latest"
    " summary overview report stats statistics status results result map calendar event day week"
    " month year tree blob plain commit commitdiff shortlog blame tags heads grid table full"
    " compact simple advanced threaded linear flat comments comment reply quote form new settings"
    " preferences credits backlink media sitemap all my by of amp embed fullscreen inline lightbox"
    " modal popup mobile noredirect share login signin signup register cal"
)

# The values of an action parameter are often run together, as in WordPress's "approvecomment".
COMPOUND_STARTS = (
    *(verb for verb in sorted(VERBS) if len(verb) > 3),
    "mark",
    "reset",
    "save",
    "sort",
)
COMPOUND_ENDS = ("delete", "remove", "undo", "restore", "draftdel")
# With one of these endings a verb describes a list or a page: "deleted", "followers".
INFLECTIONS = r"(?:e?d|l?ed|e?s|e?rs?|ing|ions?|l?ations?|als?|ments?|a?ble|ance|up)"

# A verb in a path may be joined to these. Any other word makes it a title: /17/remove-stains.
OBJECTS = _words(
    "id all as read unread up down item items entry record user member account post comment"
    " message topic thread page file image photo attachment status email cache default primary to"
    " this my ticket task order issue address cart basket list from wishlist watchlist"
    " favorites favourites bookmarks"
)
# A name after one of these, or after a plural, is an id: /users/ann/delete.
COLLECTIONS = _words("user member group project item product post article page category")
# Each user has one of these, so no id is needed: /cart/empty.
SINGLETONS = _words("account profile cart basket cache notifications")
WHOLES = SINGLETONS | {"all"}
CLEARING_VERBS = DESTRUCTIVE_VERBS | _words("clear empty flush reset mark")
# Under these folders, pages are named after what they describe.
MANUAL_FOLDERS = _words(
    "doc docs documentation manual reference guide guides help tutorial tutorials kb faq wiki"
    " tag tags t"
)

# A parameter whose name ends in one of these words has a value that says what to do.
ACTION_PARAMETERS = _words(
    "action subaction doaction fuseaction act do op operation cmd command task",
    *(each.action_parameters for each in _OTHERS),
)
# These say so too if their value is a word, but it may as well be an id or a setting.
VAGUE_ACTION_PARAMETERS = _words("a mode func function method sa what ajax")
# These parameters pick a page, which is an action only beside an id: ?page=delete&id=4.
PAGE_PARAMETERS = _words("page p view")
# In Drupal, Yii and OpenCart, these parameters hold a path within the application.
ROUTE_PARAMETERS = _words("q r route")
ID_NAMES = _words("id ids uid uuid token key")
# The number or code in these parameters names no record.
NOT_ID_PARAMETERS = _words(
    "page paged pg offset limit start step year month v ver version lang hl ref"
    " fbclid gclid msclkid"
)

# These parameters hold nothing but an anti-forgery token. Each row says who uses it.
TOKEN_NAMES = (
    r"(?:^|[\W_]|wp)nonce",  # WordPress and its plugins; not the French "annonce"
    r"[cx]srf",  # Django, Symfony, Spring, Gitea, Kanboard
    r"authenticity_?token",  # Rails
    r"^_token$",  # Laravel
    r"^sesskey$",  # Moodle
    r"^sectok$",  # DokuWiki
    r"form_?(?:key|token|hash)",  # Magento, Drupal, phpBB, Discuz
    r"(?:requestverification|antiforgery|^security_?|^_xf|^atl_)token",  # ASP.NET, forums, Jira
    r"^my_post_key$",  # MyBB
    r"^sesc$",  # Simple Machines
    r"^sessid$",  # Bitrix
    r"(?:^|-)crumb$",  # Jenkins
)

# A link with one of these is a signed download, and its token is the signature.
DOWNLOAD_WORDS = _words("download downloads dl attachment attachments dump")
FILE_PARAMETERS = _words("file filename name path")
SIGNATURE_PARAMETER = r"expir|^exp$|^sig(?:nature)?$|^x-(?:amz|goog)-"
FILE_EXTENSIONS = _words(
    "pdf zip gz tgz xz bz2 7z rar tar exe msi dmg deb rpm apk iso doc docx xls xlsx ppt pptx odt"
    " ods csv txt epub ics xml mkv tiff png jpg jpeg gif webp avif svg ico mp3 mp4 m4a m3u8 webm"
    " ogg wav mov css js mjs woff woff2 ttf"
)
SCRIPT_EXTENSIONS = _words("php asp aspx ashx jsp do action cgi pl cfm json")

# These pages write as they open, although nothing in their URL says so.
WRITING_PAGES = {
    r"/post-new\.php": "opening this editor makes a draft",  # WordPress
    r"/post\.php\?(?:.*&)?action=edit(?:&|$)": "opening this editor locks the post",  # WordPress
    r"/wp-admin/(?:index\.php)?\?welcome=": "it hides the welcome panel",  # WordPress
    r"[?&]do=edit(?:&|$)": "opening this editor locks the page",  # DokuWiki
    r"/(?:notifications?|inbox|pms?|private[-_]?messages?|(?:my|me|accounts?|users?)/messages?)"
    r"/(?:(?:view|read|show)/)?\d+/?(?:$|\?)": "opening it marks it as read",
}

BACK_ENDS = _words("wp-admin admin administrator")

_OUT = "|".join(
    fold(phrase).replace(" ", "[-_ ]?")
    for each in ("log out, log off, sign out, sign off", *(each.signing_out for each in _OTHERS))
    for phrase in each.split(", ")
)
# Both patterns are for a text that has been folded.
SIGN_OUT_URL = (
    rf"(?:[/=?&]|[/=:](?:wp|user|account|auth|session|customer|do)[-_.]?)(?:{_OUT})"
    r"(?:\.\w+)?/?(?:$|[?&;]|=(?!/))|/logout/\w+/?$|/sessions?/(?:destroy|end)\b(?!-)"
)
SIGN_OUT_TEXT = rf"\W*(?:{_OUT})(?: \(.*\))?\W*"
