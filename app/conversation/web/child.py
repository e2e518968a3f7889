"""The process that extracts one page's text, or makes one search with ddgs, and then exits."""

import json
import sys

from app.base.errors import KithError
from app.base.text import one_line
from app.conversation.web.encoding import page_text

MAX_TEXT = 50_000
MAX_TITLE = 200
RESULTS = 8
ENGINE_SECONDS = 6


def readable(body: bytes, charset: str) -> tuple[str, str]:
    """The title and the main text. One character more than `MAX_TEXT` shows that there was more."""
    import trafilatura

    html = page_text(body, charset)
    # trafilatura takes a fragment for something other than HTML.
    tree = trafilatura.load_html(html if "<html" in html[:2000].lower() else f"<html><body>{html}</body></html>")
    if tree is None:
        return "", ""
    title = one_line(tree.findtext(".//title") or "", width=MAX_TITLE)
    text = trafilatura.extract(tree, output_format="markdown", include_comments=False) or trafilatura.html2txt(html)
    return title, text[: MAX_TEXT + 1]


def searched(query: str) -> list[dict[str, str]]:
    """In the form that SearXNG gives them."""
    from urllib.request import getproxies

    from ddgs.ddgs import DDGS
    from ddgs.exceptions import DDGSException, TimeoutException

    remedy = "Try again later. A SearXNG server can be set in Settings, under Tools."
    try:
        found = DDGS(proxy=getproxies().get("https"), timeout=ENGINE_SECONDS).text(query, max_results=RESULTS)
    except TimeoutException:
        raise KithError("The search failed: the search engines did not answer in time.", remedy) from None
    except DDGSException as error:
        # ddgs says "No results found" also when every engine has refused it.
        refused = isinstance(error.args[0], str)
        cause = "gave nothing, and may be refusing this machine" if refused else "could not be reached"
        raise KithError(f"The search failed: the search engines {cause}.", remedy) from None
    return [{"title": each["title"], "url": each["href"], "content": each["body"]} for each in found]


def main() -> None:
    job, argument = json.loads(sys.stdin.buffer.readline())
    answer: dict[str, object]
    try:
        answer = {"result": searched(argument) if job == "search" else readable(sys.stdin.buffer.read(), argument)}
    except KithError as error:
        answer = {"error": [error.title, error.remedy]}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
