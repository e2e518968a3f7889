"""The child process with the real ddgs, whose only engine is its DuckDuckGo one, pointed at the given address."""

import sys

from ddgs.engines import ENGINES

from app.conversation.web.child import main

if __name__ == "__main__":
    engine = ENGINES["text"]["duckduckgo"]
    engine.search_url = sys.argv[1]
    ENGINES["text"] = dict.fromkeys(["wikipedia", "grokipedia"]) | {"duckduckgo": engine}
    main()
