"""The codes that values and claims use."""

from tessera.http.structs.common import Shape


class NewCode(Shape):
    """`earned` and `may_be_negative` are for income types."""

    code: str
    label: str | None = None
    earned: bool | None = None
    may_be_negative: bool | None = None


class VocabularyCode(Shape):
    vocabulary: str
    code: str
    label: str | None
    earned: bool | None
    may_be_negative: bool | None
    retired: bool
