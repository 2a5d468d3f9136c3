import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.zim.page import read_page
from carl_kiosk.knowledge.zim.search import Zim
from tests.rigs.zim import as_html, write_zim

FRANCE = """<div class="shortdescription">Country</div><div class="hatnote">For the ship.</div>
<p class="mw-empty-elt"></p><p><b>France</b> (French: <span class="IPA">[fʁɑ̃s]</span>) is a country
in Europe.<sup class="mw-ref reference"><a>[1]</a></sup></p><style>.a{color:red}</style>
<figure><figcaption><p>A map.</p></figcaption></figure><div class="thumb"><p>A flag.</p></div>
<details><summary><h2>Land</h2></summary><p>Its volcanoes cover 10<sup>3</sup> km<sup>2</sup>.
Its shape is <math><mi>x</mi></math>. They are these:</p><ul><li>Puy</li></ul></details>
<h2>See also</h2><p>Elsewhere.</p><div class="navbox"><p>Countries.</p></div>"""
BODIES = {
    "France": FRANCE,
    "Mercury": '<p>Mercury may refer to:</p><ul><li><a href="Freddie_Mercury">He</a></li><li>'
    '<a href="./Mercury_%28planet%29">It</a></li><li><a href="Mercury_(element)">It</a></li></ul>',
    "Mercury (planet)": "<p>Mercury is the first planet.</p>",
    "Mercury (element)": "<p>Mercury is a liquid metal.</p>",
    "Freddie Mercury": "<p>Freddie Mercury was a singer.</p>",
    "Antonín Dvořák": "<p>Dvořák was a composer.</p>",
    "Statue of Liberty": "<p>It is a statue.</p>" + "<p>People visit.</p>" * 40 + "<p>Eiffel "
    "designed the frame.</p>",
    "NATO": "<p>NATO is an alliance.</p>",
}
SECTION = (
    """<html><head><meta http-equiv="refresh" content="0;URL='./France#Land'"/></head></html>"""
)
METADATA = {"Title": "Best of Wikipedia", "Creator": "Wikipedia", "Date": "2026-06-02"}


def build(path, **options):
    pages = [(title, as_html(title, body)) for title, body in BODIES.items()]
    redirects = {"French Republic": "France", "Loop": "Pool", "Pool": "Loop"}
    write_zim(path, [*pages, ("Puy", SECTION)], redirects, METADATA, **options)
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return build(tmp_path_factory.mktemp("zim") / "wiki.zim")


@pytest.fixture(scope="module")
def zim(path):
    return Zim(path)


def titles(zim, *subjects, keywords=()):
    return list(dict.fromkeys(each.title for each in zim.search(Query(subjects, keywords))))


def test_an_article_is_clean_prose_with_its_source(zim):
    found = zim.search(Query(("France",), ()))
    assert [(each.position, each.text) for each in found] == [
        (0, "France is a country in Europe."),
        (1, "Its volcanoes cover 10³ km²."),
    ]
    assert found[0].source == Source("Wikipedia", "https://en.wikipedia.org/wiki/France", zim.as_of)
    assert (zim.title, zim.as_of) == ("Best of Wikipedia", "2026-06-02")


@pytest.mark.parametrize(
    ("heard", "found"),
    [
        ("the statue of liberty", ["Statue of Liberty"]),
        ("Nato", ["NATO"]),
        ("antonin dvorak", ["Antonín Dvořák"]),
        ("Mercury", ["Mercury (planet)", "Mercury (element)"]),
        ("Statue", []),
        ("Loop", []),
    ],
)
def test_titles_are_found_as_they_are_heard(zim, heard, found):
    assert titles(zim, heard) == found


def test_a_redirect_is_an_alias_unless_it_leads_to_a_section(zim):
    assert zim.search(Query(("french republic",), ()))[0].aliases == ("French Republic",)
    section = zim.search(Query(("Puy",), ()))[0]
    assert (section.title, section.aliases) == ("France", ())


def test_keywords_choose_passages_and_find_articles(zim):
    frame = "Eiffel designed the frame."
    assert zim.search(Query(("Statue of Liberty",), ("designer",)))[1].text == frame
    assert [each.text for each in zim.search(Query((), ("frames", "Eiffel", "zebra")))] == [frame]
    assert titles(zim, keywords=("Mercury", "refer")) == []


def test_titles_work_without_a_full_text_index(tmp_path):
    zim = Zim(build(tmp_path / "plain.zim", indexed=False))
    assert titles(zim, "france", keywords=("Eiffel",)) == ["France"]


def test_a_misheard_name_suggests_titles(zim):
    assert zim.names_like("Freddy Mercury")[0] == "Freddie Mercury"
    assert zim.names_like("Frants") == ["France"]
    assert zim.names_like("Zanzibar") == []


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text(max_size=12) | st.sampled_from(['" OR', "a\0b", "\ud800", "France " * 500]))
def test_any_speech_is_only_words(zim, text):
    assert len(zim.search(Query((text,), (text, "planet")))) < 50
    assert len(zim.names_like(text)) < 10


def test_threads_share_one(zim):
    query = Query(("Mercury", "dvorak"), ("frame",))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(zim.search, [query] * 40)) == [zim.search(query)] * 40


def test_what_is_no_zim_is_a_mistake(path, tmp_path):
    for data in (b"", b"<html>" * 100, path.read_bytes()[:-500]):
        (tmp_path / "bad.zim").write_bytes(data)
        with pytest.raises(Mistake, match=r"bad\.zim"):
            Zim(tmp_path / "bad.zim")
    with pytest.raises(Mistake):
        Zim(tmp_path)


def test_it_heals_when_its_disk_is_back(path, tmp_path):
    copy = tmp_path / "wiki.zim"
    zim = Zim(shutil.copy(path, copy))
    copy.unlink()
    with pytest.raises(Fault, match="plugged in"):
        titles(zim, "France")
    copy.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(Fault, match="cannot be read"):
        titles(zim, "France")
    shutil.copy(path, copy)
    assert titles(zim, "France") == ["France"]


def test_a_huge_page_is_cut_short():
    page = read_page("Long", "Long", b"<p>This goes on and on.</p>" * 40_000)
    assert 100_000 < sum(map(len, page.texts)) <= 120_000


def test_a_page_is_dated_by_its_last_edit():
    assert (
        read_page("A", "A", as_html("A", "<p>A.</p>", "2019-04-01").encode()).edited == "2019-04-01"
    )


def facts(title, opening, *rows):
    cells = "".join(
        f"<tr><th>{label}</th>{value and f'<td>{value}</td>'}</tr>" for label, value in rows
    )
    html = f'<table class="infobox"><tbody>{cells}</tbody></table><p>{opening}</p>'
    return list(read_page(title, title, html.encode()).texts[1:])


def test_a_countrys_infobox():
    assert facts(
        "Netherlands",
        "The Netherlands is a country.",
        ("Capital<div>and largest city</div>", 'Amsterdam<br><span class="geo-inline">52°N</span>'),
        ("Official&nbsp;languages", "<ul><li>Dutch</li><li>Frisian</li></ul>"),
        ("Government", "Monarchy"),
        ("Area", ""),
        ("•&nbsp;Total", "41,865 km<sup>2</sup> (134th)"),
        ("GDP (PPP)", "2025 estimate"),
        ("• Total", "$1.5 trillion"),
        ("Population", ""),
        ("• 2025 estimate", "18,100,000 (69th)"),
        ("Currency", "See list"),
    ) == [
        "The capital of the Netherlands is Amsterdam.",
        "The largest city of the Netherlands is Amsterdam.",
        "The official languages of the Netherlands are Dutch and Frisian.",
        "The area of the Netherlands is 41,865 km².",
        "The population of the Netherlands was 18,100,000 in 2025.",
    ]


def test_a_persons_infobox():
    hidden = '<span style="display:none">(1930-09-23)</span>'
    assert facts(
        "Ray Charles",
        "Ray Charles was a singer.",
        ("Born", f"<div>Ray Robinson</div>{hidden}September 23, 1930<br>Albany, Georgia, U.S."),
        ("Died", "June 2004 (aged&nbsp;73)"),
    ) == [
        "Ray Charles was born on September 23, 1930.",
        "Ray Charles was born in Albany, Georgia, U.S.",
        "Ray Charles died in June 2004.",
    ]


def test_rows_of_uncertain_meaning_stay_unsaid():
    assert facts(
        "Yes (song)",
        '"Yes" is a song.',
        ("Single by Someone", ""),
        ("Released", "1960"),
        ("Songwriter(s)", "Hoagy Carmichael, Stuart Gorrell"),
        ("Height", "3 m"),
        ("Height", "9 m"),
        ("Born", "c. 1450 or 1451"),
    ) == ['"Yes" was written by Hoagy Carmichael and Stuart Gorrell.']
