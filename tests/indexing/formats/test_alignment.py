import pyoxigraph as ox
import pytest

from indexing.errors import InputError
from indexing.formats.alignment import alignment_xml, read_alignment

PAIRS = {("http://a.test/?x=1&y=é", "GO:1"), ('<7> "a"\x01', "50%")}
DOCUMENT = "".join(alignment_xml([(*pair, 0.9) for pair in PAIRS], [["a --> b"], []], False))


@pytest.mark.parametrize("ending", ['alignment#"', 'alignment"'])
def test_any_ids_come_back(tmp_path, ending):
    (tmp_path / "a.rdf").write_text(DOCUMENT.replace('alignment#"', ending), "utf-8")
    assert read_alignment(tmp_path / "a.rdf") == PAIRS


def test_the_document_is_strict_rdf():
    triples = ox.parse(DOCUMENT, ox.RdfFormat.RDF_XML)
    assert sum(one.predicate.value.endswith("#entity1") for one in triples) == 2


def test_only_equivalences_count(tmp_path):
    (tmp_path / "a.rdf").write_text(DOCUMENT.replace(">=<", ">&lt;<"), "utf-8")
    (tmp_path / "a.tsv").write_text("entity1\tentity2\trelation\n1\t2\t=\n3\t4\t<\n5\t\t\n")
    assert read_alignment(tmp_path / "a.rdf") == set()
    assert read_alignment(tmp_path / "a.tsv") == {("1", "2")}


@pytest.mark.parametrize("text", ["<a/>", "<a><Alignment><Cell/></Alignment></a>", "<a"])
def test_other_xml_is_refused(tmp_path, text):
    (tmp_path / "a.rdf").write_text(text)
    with pytest.raises(InputError, match=r"a\.rdf"):
        read_alignment(tmp_path / "a.rdf")
