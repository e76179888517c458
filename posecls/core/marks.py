"""The mark by which posecls knows a picture, video or page for its own."""

import re

MARK = re.compile(rb"made by posecls \(([a-z ]+)\)")
REVIEW_SHEET = "review sheet"


def mark_of(kind: str) -> str:
    return f"made by posecls ({kind})"
