import pytest

from app.voice.spoken import MAX_SPOKEN_CHARACTERS, speakable


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("**Call** _Sam_ ~~today~~ ***now***", "Call Sam today now"),
        ("**Call *Sam* now**", "Call Sam now"),
        ("Read [the notes](https://example.org/a_(b)) and ![a map](map.png)", "Read the notes and a map"),
        ("Join at https://example.org/j?id=1&x=2.", "Join at."),
        ("Pay (www.example.org), then <https://example.org> rest", "Pay, then rest"),
        ("Pay the bill (https://example.org/pay) today", "Pay the bill today"),
        ("# Shopping\n- milk\n- [ ] eggs\n> and bread", "Shopping. milk. eggs. and bread"),
        ("Run `make test`\n```sh\nls\n```", "Run make test. ls"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a, b. 1, 2"),
        ("https://example.org", ""),
        ("***", ""),
    ],
)
def test_marks_and_addresses_are_not_read_out(written, spoken):
    assert speakable(written) == spoken


@pytest.mark.parametrize(
    "text",
    ["2 * 3 * 4 is 24", "rename my_old_file", "ticket #12 at 9:30", "-5 degrees", "mail sam@example.org", "你好"],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert speakable(text) == text


@pytest.mark.parametrize("filler", ["word ", "*a ", "[", "_", "> ", "(a "])
def test_a_long_text_is_cut(filler):
    assert 0 < len(speakable("Start " + filler * 100_000)) <= MAX_SPOKEN_CHARACTERS
