import pytest

from indexing.errors import InputError
from indexing.formats.ontology import Entity, read_ontology

PREFIXES = """@prefix : <http://x.test/#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix obo: <http://www.geneontology.org/formats/oboInOwl#> .
"""
XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:base="http://x.test/"
 xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
 <owl:Class rdf:ID="C1"><rdfs:label>%s</rdfs:label></owl:Class></rdf:RDF>"""
X = "http://x.test/#"


@pytest.fixture
def read(tmp_path):
    def call(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_text(text, encoding)
        return read_ontology(tmp_path / name, **options)

    return call


def test_owl(read):
    text = """<http://x.test/> owl:imports <missing.owl> .
    :Car a owl:Class; rdfs:subClassOf :Vehicle, owl:Thing, [a owl:Restriction];
        obo:hasExactSynonym "auto"; obo:hasNarrowSynonym "taxi" .
    :Old a owl:Class; owl:deprecated true .
    :drives a owl:ObjectProperty; rdfs:domain [owl:unionOf (:Man :Robot)]; rdfs:range :Car .
    :herbie a :Car ."""
    assert read("a.owl", PREFIXES + text) == [
        Entity(X + "Car", "Car", ("auto",), parents=(X + "Vehicle",)),
        Entity(X + "Vehicle", "Vehicle"),
        Entity(
            X + "drives",
            "drives",
            (),
            "object_property",
            (),
            (X + "Man", X + "Robot"),
            (X + "Car",),
        ),
        Entity(X + "herbie", "herbie", kind="individual", parents=(X + "Car",)),
    ]


def test_skos_in_one_language(read):
    text = (
        PREFIXES
        + """:c1 a skos:Concept; skos:prefLabel "poison"@en-GB, "Gift"@de; skos:narrower :c2 .
    :c2 skos:prefLabel "venom"@en; skos:altLabel "toxin"@en ."""
    )
    assert read("a.ttl", text) == [
        Entity(X + "c1", "poison"),
        Entity(X + "c2", "venom", ("toxin",), parents=(X + "c1",)),
    ]
    assert [one.label for one in read("a.ttl", text, language="DE")] == ["Gift", ""]
    with pytest.raises(InputError, match=r"'fr'.*'de', 'en'"):
        read("a.ttl", text, language="fr")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_xml_with_entities_in_its_declared_encoding(read, encoding):
    head = f"<?xml version='1.0' encoding='{encoding}'?><!DOCTYPE r [<!ENTITY c 'café'>]>"
    assert read("a.rdf", head + XML % "&c;", encoding) == [Entity(X + "C1", "café")]


def test_an_external_entity_is_not_read(read, tmp_path):
    (tmp_path / "note").write_text("private")
    head = f'<!DOCTYPE r [<!ENTITY c SYSTEM "{(tmp_path / "note").as_uri()}">]>'
    with pytest.raises(InputError, match="never read"):
        read("a.owl", head + XML % "&c;")


def test_entities_may_not_expand_without_measure(read):
    steps = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    with pytest.raises(InputError, match="not valid XML"):
        read("a.owl", f'<!DOCTYPE r [<!ENTITY e0 "text">{steps}]>' + XML % "&e8;")


def test_table(read):
    assert read("a.csv", "ID;Name;Synonyms;Parent\n1;car;auto | motor car;2\n\n2;vehicle\n") == [
        Entity("1", "car", ("auto", "motor car"), parents=("2",)),
        Entity("2", "vehicle"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,label\n1,a\n1,b\n", "line 3: the id '1'"),
        ("a.csv", "id,label,kind\n1,a,verb\n", "'verb' is none of"),
        ("a.owl", "", "no classes"),
        ("a.owl", "Ontology(<http://x.test/>)", "not valid Turtle"),
        ("a.owl", '<html lang="en"/>', "not RDF/XML"),
        ("a.owl", XML[:-20], "not valid XML"),
        ("a.owl", XML % ("<a>" * 5000 + "</a>" * 5000), "too deeply"),
    ],
    ids=range(7),
)
def test_bad_files(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)
