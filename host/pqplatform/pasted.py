"""What web pages and word processors leave in text that is copied from them."""

# Blanks and quotes of every kind, and marks that do not show.
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\t\v\f\xa0", " "),
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        **dict.fromkeys("\ufeff\u200b\x1a"),
    }
)


def tidy(text: str) -> str:
    return text.translate(_PLAIN)
