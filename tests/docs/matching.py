"""Whether what an example printed is what its page shows, apart from what differs on every run."""

import json
import re

ANYTHING = "..."
_MASKS = (
    (r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "<id>"),
    (r"\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:\d\d)?)", "<instant>"),
    (r"\b[0-9a-f]{32,}\b", "<digest>"),
    (r"-{3,}|─{3,}", "---"),
    (r"\s+", " "),
)


def _masked(text):
    for pattern, mask in _MASKS:
        text = re.sub(pattern, mask, text)
    return text.strip()


def text_matches(shown, printed):
    parts = (re.escape(_masked(part)) for part in shown.split(ANYTHING))
    return re.fullmatch(".*".join(parts), _masked(printed)) is not None


def json_matches(shown, printed):
    try:
        return _contains(json.loads(printed), json.loads(shown))
    except json.JSONDecodeError:
        return False


def _contains(actual, shown):
    if shown == ANYTHING:
        return True
    if type(actual) is not type(shown):
        return False
    if isinstance(shown, dict):
        return all(key in actual and _contains(actual[key], part) for key, part in shown.items())
    if isinstance(shown, list):
        return len(actual) == len(shown) and all(map(_contains, actual, shown))
    return text_matches(shown, actual) if isinstance(shown, str) else actual == shown
