"""A text file as its author sees it, however an editor or a shell saved it."""

import json

# Blanks and quotes of every kind, and marks that editors and web pages leave and do not show.
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\t\v\f\xa0", " "),
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d", '"'),
        "\r": "\n",
        **dict.fromkeys("\ufeff\u200b\x1a"),
    }
)


def as_text(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, in its plainest spelling.

    Lines end in a line feed. What does not decode becomes U+FFFD, which only a comment may hold.
    """
    # Like JSON, these files start with an ASCII character, whose zero bytes give the encoding away.
    text = data.decode(json.detect_encoding(data), errors="replace")
    return text.replace("\r\n", "\n").translate(_PLAIN)
