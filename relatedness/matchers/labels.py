"""Labels as words."""

import re
from unicodedata import normalize

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W_]+(?:(?<=\d)\.\d+)*(?:[+#]+(?![^\W\d_]))?")


def label_words(label: str) -> list[str]:
    """The words of a label, in lower case.

    >>> label_words("hasXMLParser_for-C++")
    ['has', 'xml', 'parser', 'for', 'c++']
    """
    return _WORD.findall(_HUMP.sub(" ", normalize("NFKC", label)).casefold())
