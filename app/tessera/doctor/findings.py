"""What a check reports."""

from typing import Literal, NamedTuple

# A problem can lose, leak or refuse data now. A warning deserves a look.
Level = Literal["problem", "warning"]


class Finding(NamedTuple):
    level: Level
    what: str
    fix: str
