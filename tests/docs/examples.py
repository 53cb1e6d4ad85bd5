"""The examples of a Markdown page.

An `sh`, `sql` or `python` fence is an example, and a `text` or `json` fence directly after it is its
result. A comment before the fence may say `fails`, or `not run: <why>`.
"""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

LANGUAGES = {"sh": "sh", "bash": "sh", "shell": "sh", "sql": "sql", "python": "python"}
RESULTS = ("text", "json")


@dataclass(frozen=True)
class Example:
    line: int
    language: str
    code: str
    fails: bool
    result: str | None
    result_is_json: bool


def _is_fence(token, languages):
    return token is not None and token.type == "fence" and token.info.strip() in languages


def _mark(token):
    found = token and token.type == "html_block" and re.fullmatch(r"<!--(.*)-->", token.content.strip(), re.S)
    return found[1].strip() if found else ""


def examples_in(markdown):
    tokens = [None, *MarkdownIt().parse(markdown), None]
    examples = []
    for before, fence, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        assert not _is_fence(fence, ["console"]), f"line {fence.map[0] + 1}: split `console` into sh and text"
        if _is_fence(fence, LANGUAGES) and not re.match(r"not run: \S", _mark(before)):
            example = Example(
                line=fence.map[0] + 1,
                language=LANGUAGES[fence.info.strip()],
                code=fence.content,
                fails=_mark(before) == "fails",
                result=after.content if _is_fence(after, RESULTS) else None,
                result_is_json=_is_fence(after, ["json"]),
            )
            examples.append(example)
    return examples
