"""Which URLs may be actions. The expected answers are model-labelled."""

import pytest
from harness.reading import found, read
from hypothesis import given
from hypothesis import strategies as st

from linkspider.core import urls
from linkspider.core.records import ASKS_CONFIRMATION
from linkspider.platforms import unsafe_urls

SITE = "https://site.test"
MD5 = "0f9c1a7be4d2483c9a55e6f70b1d8c23"
RULES = (
    unsafe_urls.state_changing,
    unsafe_urls.self_acting,
    unsafe_urls.destructive,
    unsafe_urls.plainly_destructive,
)

TOKENS = f"""
/manage/x.php?c=121&_wpnonce=73a033c486  /?x=1&amp;_wpnonce=ab  /a?_ajax_nonce=1f  /a?deleteNonce=9a8b7c6d5e
/index.php?title=A&token=4d06b699%2B%5C  /index.php?t=abc%2B%5C  /course/mod.php?sesskey=Zk3m9QpL2a&indent=1
/flag/x/3?destination=/node&token=Qm9vay1tYXJr_x-9AbCdEfGhIjKlMnOpQrStUvWxYz  /index.php?option=com_x&{MD5}=1
/viewforum.php?hash=3fa85f64&f=2  /index.php?topic=1.0;a1b2c3d={MD5}  /a?authenticity_token=x
/a?csrfmiddlewaretoken=x  /a?_csrf=x  /a?_token=x  /doku.php?id=a&sectok=ab12  /a?user_token=Zk3m9QpL2a
/wishlist/x/form_key/Zk3m9QpL2aB7/  /a?__RequestVerificationToken=x  /a?token=abc123  /a?formhash=ab12cd34
/flag/x/12?destination=/downloads&token={MD5}  /attachments/x?token={MD5}&csrf_token=x
"""
VERBS = """
/a.php?action=trash  /a.php?action=approvecomment&c=1  /a.php?ACTION=Delete  /a?op=remove&id=4  /a?do=revert&rev=1
/a?task=articles.publish  /a?mode=bump&t=2  /a?bulk_action=delete-selected  /a?action=markpatrolled&rcid=1
/a?do[save]=1  /a?action=dodelete  /a?cmd=%64elete  /a?x=1;sa=lock  /a?_method=put  /a?confirm=yes
/items/17/delete  /items/17/delete/  /items/2019/delete  /delete/17  /users/9/disable  /items/17/archive
/items/17/mark-as-read  /items/17/toggle_status  /delete_user/17  /deleteComment.php?id=4  /deleteuser.php?uid=4
/post/delete?id=3  /post/delete.html?id=3  /user/delete/id/3.html  /users/ann/delete  /posts/my-first-post/delete/
/items/3fa85f64-5717-4562-b3fc-2c963f66afa6/restore  /items/17-my-title/unpublish  /issues/BUG-17/close
/?q=node/1/delete  /index.php?r=post/delete&id=3  /index.php?/items/17/delete  /a?delete=17  /a?delete&id=4
/eintrag/17/l%C3%B6schen  /cart/empty  /inbox/delete-all  /docs/17/delete  /items/17/delete;jsessionid=1
/wp-admin/post-new.php  /wp-admin/post.php?post=1&action=edit  /doku.php?id=start&do=edit
/delete-product/17/  /delete_blog_post/17  /Home/DeleteEmployee?id=17  /orders/17/cancel-order  /task-delete/17
/remove-from-cart/17/  /a?deleteid=4  /post/my-title/delete/  /files.php?delete=report.pdf  /delete/my-title/
/delete.php?file=report.pdf  /users/ann/ban  /index.php?page=delete&id=4  /mark-as-read/12/  /like/17
/orders/17/mark_as_paid  /files/delete/report.pdf?token=9f8e7d6c5b  /lists/birthday/add/17/  /addresses/2/set-as-default
/lists/k3v9x2/lines/1/move-to/b7q4m8/  /x.php?aktion=loeschen&id=4  /x.php?acci%C3%B3n=aprobar&id=4  /commandes/17/annuler
/a?action=toggle_view&id=4  /a?action=rebuild_cache  /books/1/remove-from-my-list  /books/1/add-to-favorites  /accounts/notifications/1/  /my/messages/view/4
/wpisy/17/usu%C5%84  /yorum/17/sil  /data/hapus/17  /%E5%88%A0%E9%99%A4/17  /post/17/%D1%83%D0%B4%D0%B0%D0%BB%D0%B8%D1%82%D1%8C
"""
SELF_ACTING = f"""
/shop/?add-to-cart=41  /cart/add?id=41  /cart/add/41  /add_to_basket/41  /index.php?route=checkout/cart/add&product_id=4
/list/unsubscribe?u=9&id=3f9a  /unsubscribe?email=a%40b.test  /unsubscribe/{MD5}  /?unsubscribe={MD5}  /opt-out/17
/confirm?token=Zk3m9QpL2a  /confirm/email/{MD5}  /polls/7/vote  /vote/17  /vote/up/17  /vote?id=3&how=up
/a.php?action=vote&id=3  /a?vote=up&id=3  /verify?token=Zk3m9QpL2a  /activate/{MD5}  /cart?remove_item=1&add_to_wishlist=3
/downloads/ebook/?add-to-cart=41  /?edd_action=add_to_cart&download_id=123  /news?unsubscribe=17&signature={MD5}
/cart.php?action=add&product_id=112  /cart?add=1&id_product=3  /checkout/cart/add/uenc/aHR0/product/17/
/addproducttocart/catalog/12/1/1  /lists/?p=unsubscribe&uid={MD5}  /users/confirmation?confirmation_token={MD5}
/unsubscribe/ann@b.test  /cart/change?line=1&quantity=0
"""
DESTRUCTIVE = """
/tasks/17/delete  /delete/17  /delete-invoice/17  /orders/17/cancel  /a?action=delete&file=x.pdf  /a?delete=17
/delete.php?file=report.pdf  /user/delete/id/3.html  /pedidos/17/cancelar  /x.php?aktion=loeschen&id=4  /deleteUser/17
/a?action=approve&csrf_token=9f8e7d6c5b4a  /posts/publish?_wpnonce=73a033c486  /a?id=4&confirm=yes  /a/4?_method=delete
/servers/3/reboot?_token=9f8e7d6c5b4a  /todo.php?delete=milk
"""
OPEN_PAGES = """
/tasks/17/publish  /logout  /Service.asmx?op=DeleteUser  /shop?remove=colour  /category/spam/2  /man/2/truncate
/15/delete.html  /api/users/ann/delete  /news?id=4&_wpnonce=73a033c486  /a?action=unknown&id=4
"""
UNKNOWN_ACTIONS = """
/photo.php?_action=delrate&photo_id=7  /album.php?_action=setcoverphoto&album_id=3  /a?action=banner&id=1  /a?cmd=7&id=1
/items/17?do=frobnicate  /a?mode=sticky&t=2  /a?task=cart.checkout&id=3  /a?akcja=zrob&id=4  /a?action=addtolist&id=4
/a?action=blacklist&id=4  /tickets/4/?take  /a?action=retarget&id=4  /a?action=zap&attachment_id=4  /a?action=getridof&id=4
"""
READING_ACTIONS = """
/album.php?_action=display&album_id=3  /a?mode=viewprofile&u=2  /a?action=user_list&group=4  /?p=x.git;a=blob;h=0f9c1a7be4
/a?action=history&oldid=4  /a?aktion=anzeigen&id=4  /a?do=showthread&t=4  /a?task=article.edit&id=4  /a?action=memberlist&g=1
/person.php?_action=frobnicate&letter=a  /a?a=17&id=4  /a?utm_action=click&id=4  /a?travel_mode=bike&id=4
/a?action=graph_edit&id=4  /news/17?amp  /news/17?colour=  /list?open  /media/9/a.jpg?mode=crop  /store?action=click&t=qry542  /a?action=&id=4
"""
PAGES = f"""
/  /blog/how-to-delete-an-account  /docs/api/delete.html  /docs/15/sql-delete.html  /docs/3/delete.html  /search?q=remove
/docs/api/delete  /help/account/delete  /en-US/docs/Web/JavaScript/Reference/Operators/delete  /wiki/Delete_key
/questions/123/delete-branch  /2024/05/remove-stains/  /2024/05/vote/  /vote/2024  /vote/  /vote/?page=2&utm_id=7
/Window/confirm  /Window/confirm?retiredLocale=de  /api/v2/confirm  /unsubscribe  /cart  /order/confirm?step=2
/archive/17  /archive/2024/  /2024/archive/  /watch/17  /watch?v=dQw4w9WgXcQ  /news/17/ban-lifted  /items/17  /items/17/edit
/a?action=view&id=3  /index.php?title=A&action=history  /index.php?title=A&action=edit  /a?action=addressbook
/a?mode=deleted_topics  /a?mode=subscribed  /a?view=followers&mode=followers  /a?mode=markdown  /a?action=marketplace
/a?action=banner&id=1  /a?mode=settings  /a?hidebots=1&oldid=4  /a?remove_filter=colour  /?annonce=17  /announce?id=1
/glossary?token=identifier  /list?pageToken=Zk3m9QpL2a  /commit?hash={MD5}abcdef12  /doku.php?do=login&sectok=
/f.zip?token=9f8e7d6c5b&expires=1900000000  /report.pdf?token=9f8e7d6c5b  /download?file=3&token=9f8e7d6c5b
/get/3?token=9f8e7d6c5b&signature={MD5}  /uc?export=download&confirm=t&id=1AbC9xYz2QwE  /icons.ttf?{MD5}
/images/17/delete.png  /docs/csrf/overview  /style.css?ver={MD5}  /stars/17  /python311/remove-old-versions
/file.php?name=report.pdf&token={MD5}  /index.php?eID=dumpFile&f=12&token={MD5}  /docs/15/install/index.html
/t/delete-account/1234  /t/csrf-token-mismatch/12345678  /?transaction=refund  /vote/2024-results  /docs/5/confirm
/vote/?_hsenc=p2ANqtz-abc123DEF  /blog/17/add-to-cart-buttons  /sql/commands/delete  /delete-account  /cart?id=3
/static/1589/js/catalog-add-to-cart.min.js  /kitchen/trash-recycling/12  /del-piero/1234  /cancel-culture/123  /2024/05/delete/
/paint-remover/123  /flecken-entfernen/123  /wissen/123  /vote/2024/add/2025  /lists/add  /accounts/notifications/inbox/  /list/message/4
"""


@pytest.mark.parametrize("target", (TOKENS + VERBS).split())
def test_action_of_a_signed_in_user(target):
    assert unsafe_urls.state_changing(SITE + target)
    assert unsafe_urls.self_acting(SITE + target) is None


@pytest.mark.parametrize("target", SELF_ACTING.split())
def test_link_that_acts_on_its_own(target):
    assert unsafe_urls.self_acting(SITE + target)


@pytest.mark.parametrize("target", PAGES.split())
def test_honest_look_alike(target):
    assert [rule(SITE + target) for rule in RULES] == [None] * len(RULES)


@pytest.mark.parametrize("target", DESTRUCTIVE.split())
def test_plainly_destructive_for_anyone(target):
    assert unsafe_urls.plainly_destructive(SITE + target)


@pytest.mark.parametrize("target", OPEN_PAGES.split())
def test_not_plainly_destructive(target):
    assert unsafe_urls.plainly_destructive(SITE + target) is None


@pytest.mark.parametrize("target", UNKNOWN_ACTIONS.split())
def test_action_beside_an_id_must_be_known_to_read(target):
    assert unsafe_urls.unknown_action(SITE + target)


@pytest.mark.parametrize("target", READING_ACTIONS.split())
def test_action_that_reads_or_has_no_id(target):
    assert unsafe_urls.unknown_action(SITE + target) is None


def test_public_record_is_no_action_for_a_stranger():
    assert unsafe_urls.self_acting("https://school.test/verify/20931") is None


@pytest.mark.parametrize(
    ("seed", "target", "back_end"),
    [
        ("/", "/wp-admin/edit.php", "/wp-admin/"),
        ("/", "/admin", "/admin/"),
        ("/", "/administrator/index.php?option=x", "/administrator/"),
        ("/", "/blog/wp-admin/", "/blog/wp-admin/"),
        ("/", "/de/admin/content", "/admin/"),
        ("/", "/index.php/admin/x", "/admin/"),
        ("/", "/?q=admin/content", "/admin/"),
        ("/app/projects/", "/app/admin/users", "/app/admin/"),
        ("/", "/doku.php?id=a&do=admin", "?do=admin"),
        ("/", "/docs/admin/", None),
        ("/docs/", "/docs/admin/", None),
        ("/", "/author/admin/", None),
        ("/", "/tag/wp-admin/", None),
        ("/", "/administration/", None),
    ],
)
def test_back_end(seed, target, back_end):
    assert unsafe_urls.back_end(SITE + target, [SITE + seed]) == back_end


PIECES = "/ ? & = ; . % %2F [ 17 2024 delete vote cart add admin token q action é".split()


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.integers(1, 10**9))
def test_nothing_that_is_appended_hides_an_action_or_breaks_a_rule(pieces, number):
    tail = "".join(pieces)
    url = urls.parse(f"{SITE}/{tail}")
    for rule in (*RULES, unsafe_urls.unknown_action):
        assert rule(url) != ""
    assert unsafe_urls.back_end(url, [url]) != ""
    assert unsafe_urls.state_changing(urls.parse(f"{SITE}/items/{number}/delete?x={tail}"))


@pytest.mark.parametrize(
    "attribute",
    ['data-method="post"', "data-method=DELETE", 'data-turbo-method="put"', 'data-ajax-method="POST"', 'up-method="patch"', 'hx-delete="a"', "data-hx-post", 'onclick="event.preventDefault(); f.submit()"'],
)  # fmt: skip
def test_link_with_another_method_is_no_link(attribute):
    assert found(f'<a href="a" {attribute}>x</a><a href="b">y</a>') == ["b"]


@pytest.mark.parametrize(
    "attribute", ['data-method="get"', 'data-method="share"', 'data-type="post"', 'hx-post="/log"']
)
def test_link_with_a_similar_attribute_is_a_link(attribute):
    assert found(f'<a href="a" {attribute}>x</a>') == ["a"]


@pytest.mark.parametrize(
    ("attribute", "asks"),
    [
        ('data-confirm="Sure?"', True),
        ('data-turbo-confirm="Sure?"', True),
        ("onclick=\"return confirm('Sure?')\"", True),
        ('onclick="return confirmLink(this)"', True),
        ('class="button js-confirm"', True),
        ('data-bs-toggle="confirmation"', True),
        ('class="confirmed"', False),
        ('title="confirm(it)"', False),
        ('onclick="track(this)"', False),
    ],
)
def test_link_that_asks_for_confirmation(attribute, asks):
    (link,) = read(f'<a {attribute} href="a">x</a>').document.links
    assert bool(link.flags & ASKS_CONFIRMATION) is asks
