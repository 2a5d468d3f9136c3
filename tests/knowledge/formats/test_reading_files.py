import os

import docx
import pytest

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.formats.encyclopedia import article
from carl_kiosk.knowledge.library.changes import add
from carl_kiosk.knowledge.library.search import Library
from tests.rigs.documents import MARS, jsonl, pdf


def found(path, *keywords):
    state = path.parent / "state"
    assert add(state, [path]).refused == []
    return Library(state).search(Query((), keywords))


def refusal(path):
    report = add(path.parent / "state", [path])
    assert report.added == []
    (sentence,) = report.refused
    assert path.name in sentence
    return sentence


@pytest.mark.parametrize(
    ("name", "url", "credit"),
    [
        ("wikipedia/leads.jsonl.gz", None, "Wikipedia: Mars"),
        ("space.jsonl", "https://en.wikipedia.org/wiki/Mars", "Wikipedia: Mars"),
        ("space.jsonl", "https://www.example.org/mars", "example.org: Mars"),
        ("space.jsonl", None, "space: Mars"),
    ],
)
def test_an_article_credits_its_source(tmp_path, name, url, credit):
    (passage,) = found(jsonl(tmp_path / name, MARS | {"url": url}), "moons")
    assert passage.source == Source(credit, url, "2022-11")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[1]", "not an object"),
        ('{"title": "A"}', '"text" is missing'),
        ('{"title": " ", "text": "B"}', '"title" must have'),
        ('{"title": "A", "text": "B", "as_of": "5/11/22"}', '"as_of" must be'),
        ("x" * 2_000_001, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = jsonl(tmp_path / "a.jsonl", MARS)
    path.write_text(f"{path.read_text()}\n{line}\n")
    assert f"line 3: {cause}" in refusal(path)


def test_a_broken_archive_is_refused(tmp_path):
    path = jsonl(tmp_path / "a.jsonl.gz", MARS)
    path.write_bytes(path.read_bytes()[:-12])
    assert "cut short" in refusal(path)


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("a.txt", "Rules\r\n\r\nThe café at the end of the old harbour road opens\r\nat nine.\r\n"),
        (
            "a.md",
            "\x1b[1mThe **café** at the end of the old [harbour](x) road opens\nat nine.",
        ),
        (
            "a.html",
            """<h1>Rules</h1><script>nine()</script><p>The caf&eacute; at the end of the
            <b>old</b> harbour road opens at nine.<p>Knock.""",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_document_gives_whole_plain_sentences(tmp_path, name, contents, encoding):
    (tmp_path / name).write_bytes(contents.encode(encoding))
    (passage,) = found(tmp_path / name, "nine")
    assert passage.text == "The café at the end of the old harbour road opens at nine."


@pytest.mark.parametrize(
    ("declared", "encoding", "word"),
    [
        ("iso-8859-2", "iso-8859-2", "Łódź"),
        ("iso-8859-2", "utf-8", "Łódź"),
        ("iso-8859-1", "cp1252", "Zoë’s"),
        ("utf-8", "cp1252", "Zoë’s"),
        ("utf-16", "cp1252", "Zoë’s"),
        ("unheard-of", "cp1252", "Zoë’s"),
    ],
)
def test_a_web_page_may_declare_its_encoding_rightly_or_not(tmp_path, declared, encoding, word):
    page = f'<meta charset="{declared}">\n<p>{word} opens at nine.'
    (tmp_path / "a.html").write_bytes(page.encode(encoding))
    assert [p.text for p in found(tmp_path / "a.html", "nine")] == [f"{word} opens at nine."]


def test_an_articles_text_loses_what_does_not_show(tmp_path):
    path = jsonl(tmp_path / "a.jsonl", MARS | {"text": "\x1b[32mIt has two mo\xadons.\x1b[0m"})
    assert [passage.text for passage in found(path, "moons")] == ["It has two moons."]


@pytest.mark.parametrize("front", ["---\ntags: fees\n---\n", "\n--- \ntags: fees \n--- \n"])
def test_front_matter_is_not_text(tmp_path, front):
    (tmp_path / "a.md").write_text(f"{front}Fees are due in May.")
    assert [p.text for p in found(tmp_path / "a.md", "fees")] == ["Fees are due in May."]


def test_a_tables_row_stands_alone(tmp_path):
    (tmp_path / "a.md").write_text("| Boat | Berth |\n|---|---|\n| Puffin | 4 |\n| Tern | 9 |")
    assert [p.text for p in found(tmp_path / "a.md", "tern")] == ["Boat: Tern; Berth: 9"]


def test_a_word_file_gives_paragraphs_and_tables(tmp_path):
    document = docx.Document()
    document.add_paragraph("The fee is due in May.")
    label, value = document.add_table(1, 2).rows[0].cells
    label.text, value.text = "Fee", "40 pounds"
    document.save(tmp_path / "a.docx")
    texts = {passage.text for passage in found(tmp_path / "a.docx", "fee")}
    assert texts == {"The fee is due in May.", "Fee: 40 pounds"}


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_keeps_its_pages_when_its_volume_is_copied(tmp_path, password):
    path = pdf(tmp_path / "Club_rules.pdf", "", "Hello.", "", "Fees are\ndue.", password=password)
    (passage,) = found(path, "fees")
    assert (passage.text, passage.source.name) == ("Fees are due.", "Club rules, p. 4")
    assert found(jsonl(tmp_path / "more.jsonl", MARS), "fees") == [passage]


def test_unreadable_documents_say_why(tmp_path):
    assert "encrypted" in refusal(pdf(tmp_path / "locked.pdf", "Hello.", password="secret"))
    assert "scan" in refusal(pdf(tmp_path / "blank.pdf", ""))
    for name, cause in {"a.pdf": "damaged", "a.docx": "damaged", "a.txt": "not a text"}.items():
        (tmp_path / name).write_bytes(bytes(range(256)))
        assert cause in refusal(tmp_path / name)
    (tmp_path / "empty.md").touch()
    assert "no text" in refusal(tmp_path / "empty.md")
    os.mkfifo(tmp_path / "pipe.txt")
    assert "not an ordinary file" in refusal(tmp_path / "pipe.txt")


@pytest.mark.parametrize(
    ("marked", "clean"),
    [
        ("Albedo (), or whiteness (; ) is", "Albedo, or whiteness is"),
        ("Gide (]; 1869 - 1951) was", "Gide (1869 - 1951) was"),
        ("Hugo (French: ; born 1802) was[1] here", "Hugo (born 1802) was here"),
        ('Ghent (Dutch: "Gent", ]) is', 'Ghent (Dutch: "Gent") is'),
        ("Curie ( KURE-ee, French: [maʁi]; 1867) was", "Curie (1867) was"),
        ("It is .5 m (or so) [in all].", "It is .5 m (or so) [in all]."),
    ],
)
def test_the_residue_of_markup_goes(marked, clean):
    assert article("A", marked, Source("S")).text == clean


@pytest.mark.parametrize(
    ("title", "opening", "aliases", "lesser"),
    [
        ("Peanut", "The peanut, also known as the groundnut, is a crop.", ("groundnut",), ()),
        ("Sound card", "A sound card (also called an audio card) is a part.", ("audio card",), ()),
        ("Internet Relay Chat", "Internet Relay Chat (IRC) is a protocol.", ("IRC",), ()),
        (
            "John Hay",
            "John Milt Hay (1838\xa0- 05) was tall. He wrote.",
            ("John Milt Hay",),
            ("Hay",),
        ),
        ("Jo de Wit", "Jo de Wit (bapt. 1564-1616) was tall. She wrote.", (), ("Wit", "de Wit")),
        ("Henry VIII", "Henry VIII (1491-1547) was king. He wed.", (), ()),
        ("Crimean War", "The Crimean War (1853-1856) was a war.", (), ()),
        ("Oak", "An oak is a tree whose nut is also called an acorn.", (), ()),
    ],
)
def test_other_names_come_from_the_opening(title, opening, aliases, lesser):
    made = article(title, opening, Source("S"))
    assert (made.aliases, made.lesser_aliases) == (aliases, lesser)
