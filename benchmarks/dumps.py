"""Reading a MediaWiki dump into abstracts and links, beside gensim's WikiCorpus."""

import bz2
import multiprocessing
import os
import tempfile
from pathlib import Path

from gensim.corpora import WikiCorpus

from benchmarks.harness import data_folder, table, timed
from indexing.article import Article
from indexing.sources.mediawiki import open_dump

COPIES = 10
CORES = os.cpu_count()


def main(data, copies=COPIES):
    sample = data / "formats/mediawiki/enwiki-gensim-shortened.xml.bz2"
    header, start, rest = bz2.decompress(sample.read_bytes()).partition(b"<page>")
    pages, end, _ = (start + rest).rpartition(b"</mediawiki>")
    megabytes = copies * len(pages) / 1e6
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dump.xml.bz2")
        path.write_bytes(bz2.compress(header) + bz2.compress(pages) * copies + bz2.compress(end))
        runs = {
            "gensim WikiCorpus (tokens of the full text)": timed(lambda: with_gensim(path)),
            "abstracts and links": timed(lambda: with_ours(path, "abstract")),
            "full text and links": timed(lambda: with_ours(path, "full")),
        }
    peer, _ = next(iter(runs.values()))
    table(
        f"Reading {megabytes:.0f} MB of XML from bzip2, on {CORES} cores",
        ["reader", "articles", "seconds", "MB/s", "times gensim's speed"],
        [
            [name, count, time, megabytes / time, peer / time]
            for name, (time, count) in runs.items()
        ],
    )


def with_gensim(path):
    return sum(1 for _ in WikiCorpus(str(path), processes=CORES, dictionary={}).get_texts())


def with_ours(path, text):
    # As in a build, and unlike gensim's tokens, articles stay in the worker that parsed them.
    with multiprocessing.Pool(CORES) as pool:
        return sum(pool.imap(count_articles, open_dump([path], "dump", text).batches()))


def count_articles(batch):
    return sum(isinstance(record, Article) for record in batch())


if __name__ == "__main__":
    main(data_folder())
