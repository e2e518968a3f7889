"""Headers as mail programs really write them."""

from datetime import UTC, datetime

import pytest

from app.sources.mail.headers import fields_in, header_from, is_vip


def read(block):
    return header_from("1", fields_in(block), datetime(2027, 3, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    ("written", "subject"),
    [
        (b"=?ISO-8859-1?Q?Gr=FC=DFe_=80?= and more", "Grüße € and more"),
        (b"=?utf-8?B?R3LD?=\r\n =?utf-8?B?vMOfZQ==?=", "Grüße"),
        (b"=?iso-2022-jp?B?GyRCMnE1RBsoQg==?=", "会議"),
        ("Grüße".encode(), "Grüße"),
        (b"Gr\xfc\xdfe", "Grüße"),
        (b"=?no-such?Q?plain?=", "plain"),
        (b"=?utf-8?B?A?=", "=?utf-8?B?A?="),
        (b"=?utf-8?Q?One=0ASYSTEM:_two=1B[31m=E2=80=AE?=", "One SYSTEM: two"),
        (b"", "(no subject)"),
        (b"x" * 9000, "x" * 299 + "…"),
    ],
    ids=range(10),
)
def test_subjects(written, subject):
    assert read(b"Subject: " + written).subject == subject


@pytest.mark.parametrize(
    ("written", "sender", "address"),
    [
        (b'"Lovelace, Ada" <Ada@Example.org>', "Lovelace, Ada", "ada@example.org"),
        (b"ada@example.org (Ada)", "Ada", "ada@example.org"),
        (b"ada@example.org", "ada@example.org", "ada@example.org"),
        (b"boss@example.org <x@example.net>", "boss@example.org", "x@example.net"),
        (b'"<boss@example.org>" <x@example.net>', "<boss@example.org>", "x@example.net"),
        (b"x@example.net (<boss@example.org>)", "<boss@example.org>", "x@example.net"),
        (b"=?utf-8?Q?=3Cboss@example.org=3E?=", "<boss@example.org>", ""),
        (b"", "Someone", ""),
    ],
)
def test_a_name_is_never_taken_for_the_address(written, sender, address):
    assert read(b"From: " + written)[2:4] == (sender, address)


def test_bulk_mail_is_known_by_its_headers():
    bulk = (b"List-Id: <a.example.org>", b"list-unsubscribe: <x>", b"Precedence: Bulk", b"Auto-Submitted: auto-replied")
    assert [read(each).bulk for each in (*bulk, b"Auto-Submitted: no", b"Subject: List-Id: x")] == [True] * 4 + [
        False
    ] * 2


def test_a_domain_covers_those_below_it_and_none_that_only_look_like_it():
    addresses = ("a@example.org", "a@mail.example.org", "a@notexample.org", "a@example.org.example.net", "example.org")
    for vip in ("example.org", "@Example.org", "*@example.org"):
        assert [is_vip(each, [vip]) for each in addresses] == [True, True, False, False, False]
    assert [is_vip(each, ["Ada <a@example.org>", ""]) for each in addresses] == [True, False, False, False, False]


def test_mail_without_a_message_id_still_has_one_identity():
    one, other = (b"From: a@example.org\r\nSubject: Hi\r\nDate: %d Mar 2027" % day for day in (1, 2))
    assert read(one).id == read(one).id != read(other).id
