"""Names, times and amounts as people read them."""

JOINERS = "\u200c\u200d"  # zero-width, and part of the spelling in Persian, Sinhala and emoji


def printable(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() or letter in JOINERS else "?" for letter in text)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def plural(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def spaced(name: str) -> str:
    """A name such as "hips_sag", for reading."""
    return name.replace("_", " ")
