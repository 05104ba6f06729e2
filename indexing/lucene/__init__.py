"""One Lucene index for each community. Java starts on first use, never on import."""

TERMS, NUMBER, TEXT = "terms", "number", "text"  # the fields of a document
