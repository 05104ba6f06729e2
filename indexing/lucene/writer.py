"""Write one community's index."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from indexing.lucene import NUMBER, TERMS, TEXT
from indexing.lucene.jvm import in_java_thread, java, lucene


class Document(NamedTuple):
    number: int  # the article's number in the store
    terms: str  # the analysed text: terms of at most 100 characters, joined by single spaces
    text: str


@in_java_thread
def write_index(folder: Path, documents: Iterable[Document]) -> None:
    config = lucene("index.IndexWriterConfig")(lucene("analysis.core.WhitespaceAnalyzer")())
    config.setOpenMode(lucene("index.IndexWriterConfig$OpenMode").CREATE)
    config.setRAMBufferSizeMB(256.0)
    directory = lucene("store.NIOFSDirectory")(
        java("java.io.File")(str(folder)).toPath(), lucene("store.NoLockFactory").INSTANCE
    )
    writer = lucene("index.IndexWriter")(directory, config)
    number = lucene("document.NumericDocValuesField")(NUMBER, 0, signature="(Ljava/lang/String;J)V")
    terms = lucene("document.TextField")(TERMS, "", lucene("document.Field$Store").NO)
    text = lucene("document.StoredField")(
        TEXT, "", signature="(Ljava/lang/String;Ljava/lang/String;)V"
    )
    fields = lucene("document.Document")()
    for field in (number, terms, text):
        fields.add(field)
    try:
        for document in documents:
            number.setLongValue(int(document.number))
            terms.setStringValue(document.terms)
            text.setStringValue(document.text)
            writer.addDocument(fields)
    except BaseException:
        writer.rollback()
        raise
    writer.close()
