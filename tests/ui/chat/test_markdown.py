import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from app.base.text import unmasked
from app.voice.spoken import MAX_SPOKEN_CHARACTERS
from ui.chat.actions import spoken_parts
from ui.chat.markdown import Markdown
from ui.chat.markup import PIECE_LENGTH, READ_AT_ONCE, Growing, Piece, parser, pieces_of
from ui.widgets.text import Text, open_link


@pytest.fixture
def shown(theme, qtbot):
    def show(markdown):
        qtbot.addWidget(text := Text("Reply"))
        text.put_own_html("".join(piece.source for piece in pieces_of(markdown)))
        text.resize(500, 200)
        text.show()
        return text

    return show


def test_html_stays_text_and_no_image_is_ever_placed(shown):
    text = shown('<b>x</b> <img src="a.png">\n\n![cat](https://example.org/c.png) ![](a.png)\n\n| <i>a</i> |\n|-|')

    assert '<b>x</b> <img src="a.png">' in text.toPlainText()
    assert "Image: cat (example.org) Image" in text.toPlainText()
    assert "<i>a</i>" in text.toPlainText()
    assert "<img" not in text.toHtml()


@pytest.mark.parametrize("address", ["file:///tmp/a", "javascript:x", "smb://host/a", "/tmp/a", "http://"])
def test_only_the_web_and_mail_are_linked(shown, opened, address):
    assert "href" not in shown(f"[here]({address}) <{address}> {address}").toHtml()
    open_link(address)
    assert opened == []


def test_a_link_shows_where_it_leads_and_opens_on_a_click(shown, opened):
    text = shown("[https://bank.example](https://bank.example@other.example/a?b=1&c=2)")
    assert (text.toPlainText(), opened) == ("https://bank.example (other.example)", [])

    (cursor := QTextCursor(text.document())).setPosition(3)
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=text.cursorRect(cursor).center())
    assert opened == ["https://bank.example@other.example/a?b=1&c=2"]


def test_a_mail_link_cannot_attach_a_file(opened):
    open_link("mailto:jo@example.org?attach=/tmp/a&subject=Hi")
    assert opened == ["mailto:jo@example.org?subject=Hi"]


def test_quotations_within_quotations_make_one_table():
    assert pieces_of("> " * 15 + "deep")[0].source.count("<table") == 1


def test_code_in_a_list_gets_its_own_card_and_the_numbers_go_on():
    before, code, after = pieces_of("1. Run\n   ```sh\n   ls <a>\n   ```\n2. Look")

    assert code == Piece("ls <a>", "sh", 1)
    assert ('start="1"' in before.source, 'start="2"' in after.source) == (True, True)


BLOCKS = [
    "word " * (PIECE_LENGTH // 4),
    "- a",
    "10. b",
    "  more",
    "```",
    "# H",
    "a | b",
    "-|-",
    "> q",
    "",
    "===",
    "    c",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(BLOCKS), max_size=12))
def test_a_reply_read_as_it_grows_ends_as_it_would_read_whole(lines):
    growing, text = Growing(), ""
    for line in lines:
        for part in (line[:1], line[1:], "\n"):
            growing.pieces(text := text + part)

    assert growing.pieces(text) == pieces_of(text)


@pytest.mark.parametrize("mark", ["-", "{}.", "1."])
def test_a_long_list_is_read_in_parts_and_keeps_its_numbers(theme, qtbot, monkeypatch, mark):
    text = "".join(f"{mark.format(number)} item {number} of a list that goes on\n" for number in range(1, 500))
    whole, read, parse = pieces_of(text), [], parser().parse
    monkeypatch.setattr(parser(), "parse", lambda part: read.append(len(part)) or parse(part))
    qtbot.addWidget(reply := Markdown())
    reply.show()

    reply.put(text)
    qtbot.waitUntil(lambda: not reply.is_drawing, timeout=60_000)

    assert [reply._drawn[place] for place in range(len(reply.shown))] == whole
    # A list whose items all say "1." can only be counted from its start.
    assert max(read) == (len(text) if mark == "1." else READ_AT_ONCE)


def test_an_approval_hides_no_character():
    assert unmasked("a\u202eb\n\tc\u200b") == "a⟨U+202E⟩b\n\tc⟨U+200B⟩"


def test_a_long_reply_is_spoken_whole_without_its_code():
    parts = spoken_parts("It is so. " * 200 + "\n```\nsecret()\n```\n" + "on " * 300 + "End.")

    assert max(map(len, parts)) <= MAX_SPOKEN_CHARACTERS
    assert " ".join(parts).split() == ("It is so. " * 200 + "on " * 300 + "End.").split()
