"""A table as LaTeX that needs no package. All text stays text."""

import re
import unicodedata

from pqflow.reports.document import Cell, Table

# A longer first column wraps, so that the figures stay on the page.
_WIDEST = 30

_SPECIAL = {
    **{char: f"\\{char}" for char in "&%#_${}"},
    # After a row's end, LaTeX would take these as its options.
    **{char: f"{{{char}}}" for char in "[*"},
    # The default font has other glyphs in these places, and babel makes the quote a command.
    **{char: f"\\texttt{{\\char{ord(char)}}}" for char in '"^~'},
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
    "\N{EN DASH}": "{--}",
    "\N{EM DASH}": "{---}",
}
_MATH = {"×": "times", "±": "pm", "≤": "leq", "≥": "geq", "→": "rightarrow", "·": "cdot", "µ": "mu"}
# LaTeX has a command of the same name for each, but for the omicron.
_MATH |= {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in map(chr, range(0x3B1, 0x3CA))
    if letter != "\N{GREEK SMALL LETTER OMICRON}"
}
# The combining marks that the default font can put on a letter, with their commands.
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def escape(text: str) -> str:
    # Two of these in a row would become a dash or a quotation mark.
    pieces = re.split(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)", " ".join(text.split()))
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def _character(char: str) -> str:
    if char in _SPECIAL:
        return _SPECIAL[char]
    if char in _MATH:
        return f"$\\{_MATH[char]}$"
    if char.isascii() and char.isprintable():
        return char
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    # pdfLaTeX stops at a character that no package has set up, so it gets the code point.
    code = f"{{[U+{ord(char):04X}]}}"
    return f"\\ifdefined\\Umathcode{{{char}}}\\else{code}\\fi{{}}" if char.isprintable() else code


def table(content: Table) -> str:
    """A float, to \\input into a document."""
    columns = ["r" if content.is_numeric(i) else "l" for i in range(len(content.headings))]
    is_wide = any(len(row[0]) > _WIDEST for row in content.rows)
    columns[0] = r"p{0.3\linewidth}" if is_wide else "l"
    headings, *rows = (
        " & ".join(map(_cell, row)) + r" \\" for row in (content.headings, *content.rows)
    )
    notes = [rf"{{\footnotesize\raggedright {escape(note)}\par}}" for note in content.notes]
    lines = [
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\begin{{tabular}}{{{''.join(columns)}}}",
        *(r"\hline", headings, r"\hline", *rows, r"\hline"),
        r"\end{tabular}",
        rf"\caption{{{escape(content.caption)}}}",
        *notes,
        r"\end{table}",
    ]
    return "\n".join(lines)


def _cell(cell: str) -> str:
    detail = cell.detail if isinstance(cell, Cell) else ""
    return escape(cell) + (rf"\textsuperscript{{{escape(detail)}}}" if detail else "")
