"""Reference pages that end in a generated part."""

from tests.support import ROOT

MARK = "<!-- `make generated` writes the rest of this page. -->\n"


def with_generated_part(relative_path, text):
    written, mark, _ = (ROOT / relative_path).read_text("utf-8").partition(MARK)
    assert mark, f"{relative_path} has lost its mark"
    return f"{written}{MARK}\n{text}"


def markdown_table(headings, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(str(cell).split()).replace("|", "\\|") for cell in cells) + " |\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))
