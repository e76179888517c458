"""Advice and errors as the app gives them: with its own controls, and not the command line's options."""

import re

_REWORDINGS = {
    r"add --exercise (\w+)": r"choose \1 beside Count again",
    r"Try without --exercise": "Choose “whatever is done” beside Count again",
    r"use --person all": "give each an athlete under People",
    r"run: posecls suggest VIDEO -o FOLDER": "drop this video on the Poses page",
    r"add --count .*": "keep an order for them on the Poses page.",
    r", or use `hold=True` for a held pose|\. For a movement, leave out `hold=True`": "",
    r": choose (with|another).* `\w+=\w+`": "",
    r": run bootstrap, or give `samples=PATH`": ": fill some classes first",
}


def in_app_words(text: str) -> str:
    for pattern, words in _REWORDINGS.items():
        text = re.sub(pattern, words, text)
    return text
