"""Articles from a SPARQL endpoint that uses DBpedia's predicates."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from http.client import HTTPException
from time import sleep
from urllib.error import HTTPError
from urllib.parse import parse_qsl, unquote, urlsplit
from urllib.request import Request

import msgspec
import xxhash
from SPARQLWrapper import JSON, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException, URITooLong

from indexing.article import Source
from indexing.download import user_agent
from indexing.errors import InputError, RelatednessError
from indexing.progress import note, progress
from indexing.settings import BuildSettings
from indexing.sources.dbpedia import PREDICATES, Fact, Kind, fact, has_abstracts, joined, spool

MAX_REPLY_BYTES = 256_000_000

_PAGE_ROWS = 10_000
_SUBJECTS_AT_ONCE = 40  # their IRIs must fit in a URL
_WAITS_SECONDS = (1, 2, 4, 8, 16, 32)
_LONGEST_WAIT_SECONDS = 300
_TIMEOUT_SECONDS = 150  # Virtuoso gives up at 120
_IRI = re.compile(r'[a-zA-Z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*')
_SKOS = "http://www.w3.org/2004/02/skos/core#"


def open_endpoint(url: str, settings: BuildSettings) -> Source:
    """Copy the articles to disk now, since only their content can tell whether they changed."""
    endpoint = _Endpoint(url)
    digest = xxhash.xxh3_128()

    def hashed() -> Iterator[Fact]:
        for found in _facts(endpoint, settings):
            digest.update(msgspec.json.encode(found))
            yield found

    database = spool(hashed())
    if not has_abstracts(database):
        database.close()
        where = f" under the category {settings.category!r}" if settings.category else ""
        raise InputError(
            f"{endpoint.name} has no abstracts in the language {settings.language!r}{where}. "
            "Build from DBpedia's files (the preset dbpedia) or a Wikipedia dump (such as "
            "simplewiki) instead."
        )
    return Source(endpoint.name, digest.hexdigest(), partial(joined, database))


def _facts(endpoint: "_Endpoint", settings: BuildSettings) -> Iterator[Fact]:
    language = f'FILTER(LANG(?o) = "" || LANGMATCHES(LANG(?o), {_quoted(settings.language)}))'
    patterns = {
        Kind.LONG_ABSTRACT: f"{_triple('?s', Kind.LONG_ABSTRACT, '?o')} {language}",
        Kind.SHORT_ABSTRACT: f"{_triple('?s', Kind.SHORT_ABSTRACT, '?o')} {language} "
        'FILTER(CONTAINS(STR(?s), "/resource/"))',  # ontologies have comments too
        Kind.LINK: f"{_triple('?s', Kind.LINK, '?o')} FILTER(isIRI(?o))",
        Kind.CATEGORY: f"{_triple('?s', Kind.CATEGORY, '?o')} FILTER(isIRI(?o))",
        Kind.REDIRECT: f"{_triple('?o', Kind.REDIRECT, '?s')} FILTER(isIRI(?o))",
    }
    if settings.category:
        tree = _category_tree(endpoint, settings.category, settings.language)
        subjects = {page for _, page in endpoint.pairs(tree, _triple("?o", Kind.CATEGORY, "?s"))}
    else:
        subjects = {
            subject
            for kind in (Kind.LONG_ABSTRACT, Kind.SHORT_ABSTRACT)
            for subject in endpoint.keys("?s", f"{patterns[kind]} FILTER(isIRI(?s))")
        }
    ordered = sorted(subjects)
    with progress("Querying the endpoint", len(ordered)) as advance:
        for some in _groups(ordered):
            yield from ((iri, Kind.SKIPPED, "malformed IRI") for iri in some if not _is_iri(iri))
            for kind, pattern in patterns.items():
                for subject, value in sorted(endpoint.pairs(some, pattern)):
                    is_reversed = kind is Kind.REDIRECT
                    yield fact(value, kind, subject) if is_reversed else fact(subject, kind, value)
            advance(len(some))


def _category_tree(endpoint: "_Endpoint", category: str, language: str) -> list[str]:
    """Walked level by level: categories form cycles, and servers limit property paths."""
    if re.match("https?://", category):
        named = _values([category])
    else:
        name = re.sub("(?i)^category:", "", category.strip()).replace("_", " ").strip()
        name = name[:1].upper() + name[1:]
        label = f"{_quoted(name)}@{re.sub('[^a-zA-Z-]', '', language)}"
        escaped = re.sub(r'[\x00-\x20<>"{}|^`\\%?#]', _percent, name.replace(" ", "_"))
        named = (
            f"{{ {_values([f'http://dbpedia.org/resource/Category:{escaped}'])} }} "
            f"UNION {{ ?s <{_SKOS}prefLabel> {label} }} "
            f"UNION {{ ?s <http://www.w3.org/2000/01/rdf-schema#label> {label} }}"
        )
    narrower = f"?o <{_SKOS}broader> ?s ."
    in_use = f"{{ {narrower} }} UNION {{ {_triple('?o', Kind.CATEGORY, '?s')} }}"
    level = set(endpoint.keys("?s", f"{named} {in_use}"))
    if not level:
        raise InputError(
            f"{endpoint.name} has no category {category!r}. Check its spelling, or give its IRI."
        )
    tree: set[str] = set()
    while level:
        tree |= level
        level = {child for _, child in endpoint.pairs(sorted(level), narrower)} - tree
    return sorted(tree)


class _Term(msgspec.Struct):
    value: str


class _Results(msgspec.Struct):
    bindings: list[dict[str, _Term]]


class _Reply(msgspec.Struct):
    results: _Results


class _TooMuchError(RelatednessError):
    """The query was too long or too slow for the server; a smaller one may pass."""


class _Client(SPARQLWrapper):
    def _createRequest(self) -> Request:
        request = super()._createRequest()
        # Otherwise a redirect would carry the password to whichever host it names.
        if password := request.headers.pop("Authorization", None):
            request.add_unredirected_header("Authorization", password)
        return request


class _Endpoint:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        # An @ after the host is the end of a password that has an unescaped /, ? or # in it.
        if not is_valid or "@" in parts.path + parts.query + parts.fragment:
            raise InputError(
                "The endpoint's URL is not valid. Write it as https://HOST/PATH, and "
                "percent-encode any @, /, ? or # in a password or parameter."
            )
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self._client = _Client(self.name, returnFormat=JSON, agent=user_agent())
        self._client.setTimeout(_TIMEOUT_SECONDS)
        self._client.setCredentials(unquote(parts.username or ""), unquote(parts.password or ""))
        for parameter, value in parse_qsl(parts.query):
            self._client.addParameter(parameter, value)

    def keys(self, variable: str, pattern: str) -> Iterator[str]:
        """Every value of the variable. Only an empty page ends them: a short one may be cut."""
        last = ""
        while rows := self._select(
            f"SELECT DISTINCT (STR({variable}) AS ?key) WHERE {{ {pattern} "
            f"FILTER(STR({variable}) > {_quoted(last)}) }} ORDER BY ?key LIMIT {_PAGE_ROWS}",
            "key",
        ):
            page = [key for (key,) in rows]
            if last in page:
                raise RelatednessError(
                    f"{self.name} repeats rows from page to page, so some may be missing. "
                    "Build from its files instead."
                )
            yield from page
            last = page[-1]

    def pairs(self, subjects: Sequence[str], pattern: str) -> set[tuple[str, str]]:
        """Every ?s and ?o that match, with ?s among the subjects."""
        groups = _groups([subject for subject in subjects if _is_iri(subject)])
        return {pair for some in groups for pair in self._counted_pairs(some, pattern)}

    def _counted_pairs(self, subjects: Sequence[str], pattern: str) -> list[tuple[str, str]]:
        where = f"{_values(subjects)} {pattern}"
        select = f"SELECT DISTINCT ?s ?o WHERE {{ {where} }}"
        try:
            # Not every server says when it has cut a reply, but a count always shows it.
            count = self._select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {select} }}", "n")
            rows = [] if count == [("0",)] else self._select(select, "s", "o")
            if count == [(str(len(rows)),)]:
                return [(subject, value) for subject, value in rows]
        except _TooMuchError:
            if len(subjects) == 1:
                raise
        if len(subjects) == 1:
            return [(subjects[0], value) for value in self.keys("?o", where)]
        half = len(subjects) // 2
        return [
            *self._counted_pairs(subjects[:half], pattern),
            *self._counted_pairs(subjects[half:], pattern),
        ]

    def _select(self, query: str, *variables: str) -> list[tuple[str, ...]]:
        self._client.setQuery(query)
        for wait in (*_WAITS_SECONDS, 0):
            failure = RelatednessError
            try:
                with self._client.query().response as response:
                    body = response.read(MAX_REPLY_BYTES + 1)
                if len(body) > MAX_REPLY_BYTES:
                    raise _TooMuchError(f"{self.name} sent over {MAX_REPLY_BYTES:,} bytes at once.")
                if response.headers.get_content_type() == "text/html":
                    raise InputError(f"{self.name} is a web page, not a SPARQL endpoint.")
                if response.status == 200 and "X-SQL-State" not in response.headers:
                    rows = msgspec.json.decode(body, type=_Reply).results.bindings
                    return [tuple(row[variable].value for variable in variables) for row in rows]
                failure, reason = _TooMuchError, "it ran out of time and sent part of the rows"
            except URITooLong:
                raise _TooMuchError(f"{self.name} refuses a query as too long.") from None
            except EndPointInternalError:
                reason = "it answered 500"
            except SPARQLWrapperException as error:
                status = getattr(error.__context__, "code", 400)
                raise self._refusal(status) from None
            except HTTPError as error:
                if error.code < 500 and error.code not in (408, 429):
                    raise self._refusal(error.code) from None
                reason = f"it answered {error.code}"
                if wait and (asked := error.headers.get("Retry-After", "")).isdecimal():
                    wait = min(max(wait, int(asked)), _LONGEST_WAIT_SECONDS)
            except (msgspec.DecodeError, UnicodeError, KeyError, RecursionError, HTTPException):
                reason = "its reply was cut short, or was not SPARQL results in JSON"
            except OSError as error:
                reason = f"it cannot be reached ({getattr(error, 'reason', error)})"
            if wait:
                note(f"Asking {self.name} again in {wait} s: {reason}")
                sleep(wait)
        raise failure(
            f"Cannot read {self.name}: {reason}. Try again later, choose a small --category, "
            "or build from DBpedia's files."
        )

    def _refusal(self, status: int) -> InputError:
        return InputError(
            f"{self.name} answered {status}. Check that it is a SPARQL 1.1 endpoint, and that the "
            "URL holds any user and password that it needs."
        )


def _triple(subject: str, kind: Kind, value: str) -> str:
    predicates = [predicate for predicate in PREDICATES if PREDICATES[predicate] is kind]
    return " UNION ".join(f"{{ {subject} <{predicate}> {value} }}" for predicate in predicates)


def _groups(subjects: Sequence[str]) -> Iterator[Sequence[str]]:
    for start in range(0, len(subjects), _SUBJECTS_AT_ONCE):
        yield subjects[start : start + _SUBJECTS_AT_ONCE]


def _values(iris: Sequence[str]) -> str:
    return f"VALUES ?s {{ {' '.join(f'<{iri}>' for iri in iris if _is_iri(iri))} }}"


def _is_iri(text: str) -> bool:
    return bool(_IRI.fullmatch(text))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _percent(character: re.Match[str]) -> str:
    return f"%{ord(character[0]):02X}"
