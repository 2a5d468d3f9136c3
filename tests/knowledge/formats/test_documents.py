"""A document gives the text that a reader sees, in lines that can each be understood alone."""

import json

import pytest

from carl_kiosk.core.errors import Mistake
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.formats import documents
from carl_kiosk.knowledge.library.changes import add
from carl_kiosk.knowledge.library.originals import kind_of
from carl_kiosk.knowledge.library.search import Library
from carl_kiosk.knowledge.passage import SECTION_END
from tests.rigs.carl import carl, only
from tests.rigs.documents import epub, jsonl, pdf, word


def lines(path):
    text = documents.read(path, kind_of(path)).text
    return text.replace(SECTION_END, " > ").replace("\f", "\n").strip().splitlines()


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def run(text, look=""):
    return f"<r><rPr>{look}</rPr><t>{text}</t></r>"


def field(step):
    return f'<r><fldChar w:fldCharType="{step}"/></r>'


def cell(text, look=""):
    return f"<tc><tcPr>{look}</tcPr><p>{run(text)}</p></tc>"


def drawn(*pieces, shapes=""):
    """Each piece is x, y and its text, and perhaps its size."""
    texts = (f"BT /F {(*size, 10)[0]} Tf {x} {y} Td ({t}) Tj ET" for x, y, t, *size in pieces)
    return " ".join([*texts, shapes])


@pytest.mark.parametrize(
    "middle",
    [
        f"<del><r><delText>5</delText></r></del><ins>{run(7)}</ins>",
        f"<moveFrom>{run(5)}</moveFrom><moveTo>{run(7)}</moveTo>",
        f"<sdt><sdtContent><smartTag>{run(7)}</smartTag></sdtContent></sdt>",
        f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Click')}</sdtContent></sdt>{run(7)}",
        f"{field('begin')}{run('=3+4')}{field('separate')}{run(7)}{field('end')}",
        (
            f"{field('begin')}<r><instrText>SET n 7</instrText></r>{field('separate')}{run(7)}"
            f"{field('end')}<fldSimple w:instr='REF n'>{run(7)}</fldSimple>"
        ),
        run(5, "<strike/>") + run(6, "<vanish/>") + run(7, '<strike w:val="0"/>'),
        run(5, '<rStyle w:val="Older"/>') + run(7),
        run(7) + run(1, '<vertAlign w:val="superscript"/>'),
    ],
)
def test_word_shows_what_a_reader_would_see(tmp_path, middle):
    styles = (
        '<style w:styleId="Old"><rPr><dstrike/></rPr></style>'
        '<style w:styleId="Older"><basedOn w:val="Old"/></style>'
    )
    body = f"<p>{run('Take ')}{middle}{run(' coins.')}</p>"
    assert lines(word(tmp_path / "a.docx", body, styles=styles)) == ["Take 7 coins."]


def test_word_has_notes_boxes_lists_and_merged_cells(tmp_path):
    box = f"<txbxContent><p>{run('The toll is 3p.')}</p></txbxContent>"
    body = (
        f"<p><pPr><rPr><del/></rPr></pPr>{run('It has ')}</p>"
        f'<p>{run(12)}<r><footnoteReference w:id="2"/></r>{run(" arches.")}'
        f"<r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent>"
        f"</r></p><p>{run('Never:')}</p>"
        f'<p><pPr><numPr><numId w:val="1"/></numPr></pPr>{run("Climb it")}</p>'
        f"""<tbl><tr>{cell("Tolls", '<gridSpan w:val="3"/>')}</tr>"""
        f"<tr>{cell('Day')}{cell('Cart')}{cell('Pence')}</tr>"
        f"""<tr>{cell("Sunday", '<vMerge w:val="restart"/>')}{cell("Small")}{cell(2)}</tr>"""
        f"<tr><trPr><del/></trPr>{cell('Monday')}{cell('Any')}{cell(9)}</tr>"
        f"<tr>{cell('', '<vMerge/>')}{cell('Large')}{cell(4)}</tr></tbl>"
    )
    notes = "".join(f'<footnote w:id="{n}"><p>{run(f"Note {n}.")}</p></footnote>' for n in (1, 2))
    assert lines(word(tmp_path / "a.docx", body, footnotes=notes)) == [
        "It has 12 arches.",
        "Never: Climb it.",
        "Tolls > Day: Sunday; Cart: Small; Pence: 2",
        "Tolls > Day: Sunday; Cart: Large; Pence: 4",
        "The toll is 3p.",
        "Note 2.",
    ]


@pytest.mark.parametrize(
    "gone",
    [
        "<s>5</s><del>6</del><!-- 4 --><i hidden>3</i>",
        '<span style="TEXT-DECORATION: red line-through">5</span>',
        '<span style="visibility:hidden">5</span><i style="font-size:0">6</i>',
        '<span style="color:#fff">5</span>',
        "<span class=old>5</span><style>@media screen{p > .old{display:none}}</style>",
        "<i class=saved>5</i><link rel=stylesheet href='a%20b.css'>",
        "<style>b{display:none} p b{display:inline} @media print{p{display:none}}</style>",
    ],
)
def test_a_page_loses_what_is_struck_or_hidden(saved, gone):
    saved("a b.css", ".saved{opacity:0}")
    assert lines(saved("a.html", f"<p>Take {gone}<b>7</b> coins.")) == ["Take 7 coins."]


@pytest.mark.parametrize(
    ("marked", "meant"),
    [
        ("It has ~~5~~7 oars.", "It has 7 oars."),
        ("It has 10<sup>6</sup> or 2⁸ books.", "It has 10^6 or 2^8 books."),
        ("Add 1<sup>1</sup>/<sub>2</sub> or 2¾ cups.", "Add 1 1/2 or 2 3/4 cups."),
        ("It has 45<sup>2</sup> members since 1912³.", "It has 45 members since 1912."),
        ("It has 10[^a] arches.\n\n[^a]: 20 fell.", "It has 10 arches.|20 fell."),
        ("It has 8<sup>2</sup> arches.\n\n<sup>2</sup>20 fell.", "It has 8 arches.|20 fell."),
        ("The 2<sup>nd</sup> has 9 m<sup>2</sup> of H<sub>2</sub>O.", "The 2nd has 9 m² of H2O."),
        ("# A\nUse 1¹/₂ cups.\n## Top\n¹/₂ cup is iced.", "Use 1 1/2 cups.|Top > 1/2 cup is iced."),
        ("See rule [3](#three).", "See rule 3."),
        ("It has 12[^1].\n## Myths\nIt flew.\n\n[^1]: One fell.", "It has 12.|One fell."),
        ("# A\n<aside><b>Tip</b><br>Row.</aside>\n\nIt is new.", "Tip > Row.|It is new."),
        (
            "Never:\n\n- swim\n- keep:\n  - geese\n\nDo row.",
            "Never: swim.|Never: keep: geese.|Do row.",
        ),
        ("# A\n## Members may not\n1. swim", "Members may not > Members may not: swim."),
        ("# A\n## Can I swim?\nNo.", "Can I swim? > Can I swim? No."),
        ("# A\n## Common myths\nIt is old.\n## Greek myths\nIo fled.", "Greek myths > Io fled."),
        ("It is £9.\n## Fees (superseded) of 2019\nIt is £5.", "It is £9."),
        ("Myth: It is old. Fact: It is new.", "It is new."),
        ("These are all false:\n\n- It is old.\n\nIt is new.", "It is new."),
    ],
)
def test_markdown_keeps_its_meaning(saved, marked, meant):
    assert lines(saved("a.md", marked)) == meant.split("|")


@pytest.mark.parametrize(
    ("rows", "meant"),
    [
        ("<td>Players<td>Coins<tr><td>4<td>6", "Players: 4; Coins: 6"),
        ("<td>Cox<td>Ann<tr><td>Built<td>1912<tr><td>Oars<td>8", "Cox: Ann|Built: 1912|Oars: 8"),
        ("<td>Monday<td>Shut<tr><td>Friday<td>9:00", "Monday: Shut|Friday: 9:00"),
        ("<td>Child<td>Free<tr><td>Adult<td>£5", "Child: Free|Adult: £5"),
        ("<td>Tern<td>4<td>red<tr><td>Gull<td>9<td>blue", "Tern; 4; red|Gull; 9; blue"),
        ("<th>Room<th>Price<tr><td>Loft<td>£40<br>2 nights", "Room: Loft; Price: £40, 2 nights"),
        ("<th>A<th>B<th>C<tr><td>1<td style=text-decoration:line-through>2<td>3", "A: 1; C: 3"),
        (
            "<th rowspan=2>Room<th colspan=2>Price<tr><th>May<th>June<tr><td>Loft<td>4<td>5",
            "Room: Loft; Price May: 4; Price June: 5",
        ),
        (
            (
                "<td rowspan=2>Room<td colspan=2>Let<tr><td>May<td>June<tr><td>Loft<td>4<td>5"
                "<tr><td>Den<td>6<td>7"
            ),
            "Room: Loft; Let May: 4; Let June: 5|Room: Den; Let May: 6; Let June: 7",
        ),
        (
            "<th>Room<th>Beds<tr><td>Loft<td><table><tr><th>Size<th>Count<tr><td>Cot<td>2</table>",
            "Room: Loft; Beds: Size: Cot; Count: 2",
        ),
    ],
)
def test_each_cell_has_its_true_headings(saved, rows, meant):
    assert lines(saved("a.html", f"<table><tr>{rows}</table>")) == meant.split("|")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('Dish,Price\r\n"Café\nau lait","€3,50"\r\n,\r\n', "utf-8-sig"),
        ("Dish;Price\nCafé au lait;€3,50\n", "cp1252"),
        ("sep=;\n;\nDish;Price;\nCafé au lait;€3,50;\n", "utf-8"),
        ("Dish\tPrice\rCafé au lait\t€3,50", "utf-16"),
    ],
)
def test_csv_is_read_as_spreadsheets_save_it(saved, text, encoding):
    assert lines(saved("a.csv", text, encoding)) == ["Dish: Café au lait; Price: €3,50"]


@pytest.mark.parametrize(
    ("top", "meant"),
    [
        ("Our,Price,\nRoom,May,June", "Our Room: Loft; Price May: 4; Price June: 5"),
        ("Room,Wide,Long\n,m,m", "Room: Loft; Wide m: 4; Long m: 5"),
        ("Printed,3 May,\nRoom,Beds,Cots", "Printed: 3 May > Room: Loft; Beds: 4; Cots: 5"),
    ],
)
def test_a_sheets_headings_may_take_two_rows(saved, top, meant):
    assert lines(saved("a.csv", f"{top}\nLoft,4,5\n"))[-1] == meant


def test_a_sheet_may_have_titles_and_several_tables(saved):
    text = "Boats,\nBoat,Berth\nTern,4\n,\nRoom,Beds\nLoft,2\n"
    assert lines(saved("a.csv", text)) == ["Boats > Boat: Tern; Berth: 4", "Room: Loft; Beds: 2"]
    with pytest.raises(Mistake, match="line 2 that is never closed"):
        lines(saved("b.csv", 'Boat,Berth\n"Tern,4\nGull,9\n'))


@pytest.mark.parametrize(
    ("rows", "meant"),
    [
        (
            "Darts|,|Team,Won|Lion,9|,|Best|Player,Team,180s|Sue,Lion,6",
            "Darts > Team: Lion; Won: 9|Darts: Best > Player: Sue; Team: Lion; 180s: 6",
        ),
        (
            "Name,Role|Ann,Cox|,|Day,Task|Monday,Bail",
            "Name: Ann; Role: Cox|Day: Monday; Task: Bail",
        ),
        ("Name,Age|Ann,41|,|Juniors|Bo,9", "Name: Ann; Age: 41|Juniors > Name: Bo; Age: 9"),
        (
            "Team,Won|Lion,9|,|Pub,2025,2026|Bull,4,6",
            "Team: Lion; Won: 9|Pub: Bull; 2025: 4; 2026: 6",
        ),
        (
            "Team,Won|Lion,9|,|Player,100s,180s|Sue,4,6",
            "Team: Lion; Won: 9|Player: Sue; 100s: 4; 180s: 6",
        ),
        ("Team,Won|Lion,9|,|,Goals|Sue,6", "Team: Lion; Won: 9|Sue: Goals: 6"),
        (
            "Bill,Cost|Gas,80|,|Rent,1500|Tax,90",
            "Bill: Gas; Cost: 80|Bill: Rent; Cost: 1500|Bill: Tax; Cost: 90",
        ),
        ("Name,Age|Ann,41|,|Bo,unknown", "Name: Ann; Age: 41|Name: Bo; Age: unknown"),
        (
            "Day,Room,Let,|,,Noon,Night|Mon,Hall,Yoga,|,Den,,Whist|Tue, Hall ,Art,|,Den,Judo,",
            (
                "Day: Mon; Room: Hall; Let Noon: Yoga|Day: Mon; Room: Den; Let Night: Whist|"
                "Day: Tue; Room: Hall; Let Noon: Art|Day: Tue; Room: Den; Let Noon: Judo"
            ),
        ),
        (
            "Title,Name,Age|Dr,Ann,41|,Bo,9|Mr,Cy,50",
            "Title: Dr; Name: Ann; Age: 41|Name: Bo; Age: 9|Title: Mr; Name: Cy; Age: 50",
        ),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.html"])
def test_a_sheets_empty_rows_and_cells_have_their_meanings(saved, name, rows, meant):
    marked = "<table><tr><td>" + rows.replace("|", "<tr><td>").replace(",", "<td>")
    text = rows.replace("|", "\n") if name == "a.csv" else marked
    assert lines(saved(name, text)) == meant.split("|")


def test_a_pdfs_merged_cell_needs_no_rules(tmp_path):
    head = (50, 600, "Day"), (150, 600, "Room"), (250, 600, "Fee")
    rows = (150, 586, "Hall"), (250, 586, "9"), (150, 572, "Den"), (250, 572, "4")
    assert lines(pdf(tmp_path / "a.pdf", drawn(*head, (50, 572, "Monday"), *rows))) == [
        "Day: Monday; Room: Hall; Fee: 9",
        "Day: Monday; Room: Den; Fee: 4",
    ]


@pytest.mark.parametrize(("column", "count"), [(0, 2), (0, 3), (0, 4), (1, 3), (2, 4)])
def test_a_merged_cell_covers_the_rows_that_it_is_in_the_middle_of(tmp_path, column, count):
    rows = [[f"{letter}{number}" for letter in "ABC"] for number in range(count + 1)]
    pieces = [(50, 620, "Day"), (150, 620, "Room"), (250, 620, "Fee")]
    for y, row in enumerate(rows):
        row[column] = "All" if y < count else ""
        for x, text in enumerate(row):
            if x != column or not y:
                pieces.append((50 + 100 * x, 600 - 20 * y - 10 * (count - 1) * (x == column), text))
    assert lines(pdf(tmp_path / "a.pdf", drawn(*pieces))) == [
        "; ".join(f"{x}: {y}" for x, y in zip(("Day", "Room", "Fee"), row, strict=True) if y)
        for row in rows
    ]


@pytest.mark.parametrize("mark", ["<sup>{}</sup>", "<a href=#note>{}</a>", "[{}]"])
def test_a_typed_note_is_under_the_heading_that_cites_it(saved, mark):
    one, two = map(mark.format, (1, 2))
    page = (
        f"<h2>Mill</h2><p>It is old.{one}<h2>Myths</h2><p>It flew.{two}<h2>Kiln</h2><p>It is new."
        f"<p>{one} Ann built it.<br>{two} It flew twice."
    )
    assert lines(saved("a.html", page)) == [
        "Mill > It is old.",
        "Mill > Ann built it.",
        "Kiln > It is new.",
    ]


def test_a_pdfs_sentence_flows_round_a_box(tmp_path):
    box = (400, 600, "It keeps"), (400, 588, "for weeks.")
    text = (
        (50, 600, "The cake was first baked by a widow in the old town by the"),
        (50, 588, "river, and to this day it is made with two large cups of"),
        (50, 576, "oatmeal."),
    )
    assert lines(pdf(tmp_path / "a.pdf", drawn(*box, *text))) == [
        " ".join(line for *_, line in text),
        "It keeps for weeks.",
    ]


def test_the_owner_is_told_which_headings_were_passed_over(tmp_path, saved):
    notes = saved("bees.md", "## Common myths\nBees sleep.\n## Hives\nWe have nine.")
    files = notes, saved("plain.md", "## Hives\nWe have nine.")
    done = carl("knowledge", "add", *files, env={"CARL_STATE_DIR": str(tmp_path / "state")})
    told = 'Passed over what bees.md heads as untrue or out of date: "Common myths".'
    assert (done.returncode, told in done.stderr, "plain.md" in done.stderr) == (0, True, False)


def test_a_title_may_be_known_only_by_the_size_of_its_type(tmp_path):
    title, heading = run("Yarns", '<b/><sz w:val="40"/>'), run("Mill", "<b/>")
    body = "".join(f"<p>{each}</p>" for each in (title, run("Read on."), heading, run("It flew.")))
    assert documents.read(word(tmp_path / "a.docx", body), "word").aliases == ("Yarns",)


def test_plain_text_has_headings_and_lists_too(saved):
    text = "Common myths\n\nIt is old.\n\nRules\n\nNever:\n- swim\n- dive\n"
    assert lines(saved("a.txt", text)) == ["Rules > Never: swim.", "Rules > Never: dive."]


def test_a_book_is_read_in_order_unless_it_is_locked(tmp_path):
    chapters = (
        '<h1>One</h1><p>It has <i class="x">5</i>7<a epub:type="noteref" >1</a> oars.</p>',
        '<h1>Two</h1><p>It <span epub:type="pagebreak"/>sank.</p>',
    )
    book = epub(tmp_path / "a.epub", *chapters, css=".x{display:none}", encrypted="book/a.otf")
    assert lines(book) == ["One > It has 7 oars.", "Two > It sank."]
    with pytest.raises(Mistake, match="DRM"):
        lines(epub(tmp_path / "b.epub", *chapters, encrypted="book/text/0.xhtml"))


@pytest.mark.parametrize("order", [lambda x, y: (x, -y), lambda x, y: (-y, x)])
def test_a_pdfs_columns_are_read_in_turn_however_they_were_drawn(tmp_path, order):
    left = ["The mill was raised by a com-", "pany of weavers and was shut in", "1871 for good."]
    right = [
        "The kiln had room for twenty-",
        "four pots, and it was last lit in",
        "1940 by a guest.",
    ]
    columns = {50: left, 300: right}
    pieces = [(x, 600 - 12 * n, text) for x in columns for n, text in enumerate(columns[x])]
    assert lines(pdf(tmp_path / "a.pdf", drawn(*sorted(pieces, key=lambda p: order(*p[:2]))))) == [
        "The mill was raised by a company of weavers and was shut in 1871 for good.",
        "The kiln had room for twenty-four pots, and it was last lit in 1940 by a guest.",
    ]


def test_a_pdfs_sentence_goes_on_past_the_heads_numbers_and_notes(tmp_path):
    first = drawn(
        (50, 770, "Rules of 2024"),
        (50, 130, "It has 12"),
        (89, 134, "1", 6),
        (93, 130, " ships. Each player starts with"),
        (50, 90, "1 20 were planned.", 8),
        (300, 40, "1"),
    )
    pieces = (50, 770, "Rules of 2024"), (50, 720, "57 coins. Play on."), (300, 40, "2")
    second = drawn(*pieces, shapes="50 723 m 55.5 723 l S")
    assert lines(pdf(tmp_path / "a.pdf", first, second)) == [
        "It has 12 ships. Each player starts with 7 coins.",
        "20 were planned.",
        "Play on.",
    ]


@pytest.mark.parametrize("is_ruled", [False, True])
def test_a_pdfs_table_keeps_its_headings_over_the_page(tmp_path, is_ruled):
    def page(*rows):
        places = [
            (50 + 100 * x, 600 - 20 * y, row[x]) for y, row in enumerate(rows) for x in (0, 1)
        ]
        boxes = " ".join(f"{x - 5} {y - 6} 100 20 re S" for x, y, _ in places)
        return drawn(*places, shapes=boxes * is_ruled)

    pages = page(("Players", "Coins"), ("2", "10")), page(("4", "6"))
    assert lines(pdf(tmp_path / "a.pdf", *pages)) == [
        "Players: 2; Coins: 10",
        "Players: 4; Coins: 6",
    ]


def test_a_spreadsheets_figures_may_stand_clear_of_their_heading_or_not(tmp_path):
    rows = (
        [(50, "Wine"), (120, "Bottles"), (200, "Notes")],
        [(50, "Gavi"), (156, "6"), (200, "Chill")],
        [(50, "Cava"), (145, "120")],
    )
    page = drawn(*((x, 600 - 14 * y, text) for y, row in enumerate(rows) for x, text in row))
    assert lines(pdf(tmp_path / "a.pdf", page)) == [
        "Wine: Gavi; Bottles: 6; Notes: Chill",
        "Wine: Cava; Bottles: 120",
    ]


def test_a_passage_keeps_its_section_and_is_known_as_the_owners(tmp_path, saved):
    add(state := tmp_path / "state", [saved("Mars.md", "# Mars\n## Duel\nTake 9 coins.")])
    add(state, [jsonl(tmp_path / "Mars.jsonl", {"title": "Mars", "text": "It has no coins."})])
    found = Library(state).search(Query((), ("coins",)))
    assert {(each.headed, each.is_own) for each in found} == {
        ("Duel: Take 9 coins.", True),
        ("It has no coins.", False),
    }


def as_first_stored(state):
    """Its catalogue as the first release wrote it."""
    for path in (state / "knowledge").glob("catalogue*.json"):
        entries = json.loads(path.read_text())["entries"]
        for entry in entries:
            del entry["reading"]
        path.write_text(json.dumps({"version": 1, "entries": entries}))


def test_what_an_earlier_carl_stored_is_read_afresh_or_is_to_be_added_again(
    tmp_path, saved, monkeypatch
):
    kept, lost = saved("kept.md", "Take ~~5~~7 coins."), saved("lost.md", "Take 2 oars.")
    with monkeypatch.context() as earlier:
        earlier.setattr(documents, "_storable", lambda text: text.replace("7", "57"))
        add(state := tmp_path / "state", [kept, lost])
    lost.unlink()
    as_first_stored(state)
    found = Library(state).search(Query((), ("take",)))
    assert {each.text for each in found} == {"Take 7 coins.", "Take 2 oars."}
    as_first_stored(state)
    listed = carl("knowledge", "list", env={"CARL_STATE_DIR": str(state)}).stdout
    assert ["add it again" in part for part in listed.split("lost.md", 1)] == [False, True]


def test_carl_answers_from_what_a_reader_would_see(tmp_path, saved):
    body = f"<p>{run('Geese are ')}<ins>{run('not ')}</ins>{run('allowed in the boathouse.')}</p>"
    files = (
        word(tmp_path / "boathouse.docx", body),
        saved("berths.csv", "Boat;Berth\nPuffin;4\nTern;9\n"),
        epub(
            tmp_path / "game.epub", "<h1>Skiffs</h1><h2>Duel</h2><p>Each player gets 9 cards.</p>"
        ),
    )
    env = {"CARL_STATE_DIR": str(tmp_path / "state")}
    assert carl("knowledge", "add", "--offline", *files, env=env).returncode == 0
    talk = (
        "Are geese allowed in the boathouse?\nWhich berth does the boat Tern have?\n"
        "How many cards does each player get in a duel?\n"
    )
    done = carl("check", "-", "--offline", "--json", "--mode", "assist", stdin=talk, env=env)
    assert [event["text"] for event in only(done.events, "banner")] == [
        "Geese are not allowed in the boathouse.",
        "Boat: Tern; Berth: 9",
        "Duel: Each player gets 9 cards.",
    ]


def test_a_scan_is_named_as_one_despite_its_stamp(tmp_path, caplog):
    picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI Q"
    scan = drawn((50, 300, "Scanned with Snap"), shapes=picture)
    with pytest.raises(Mistake, match="scan"):
        lines(pdf(tmp_path / "a.pdf", scan))
    assert lines(pdf(tmp_path / "b.pdf", "Take 7 coins.", scan))[0] == "Take 7 coins."
    assert "1 of its pages are pictures" in caplog.text


def test_a_picture_that_a_browser_printed_is_a_scan(tmp_path):
    picture = "q 400 0 0 400 50 300 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI Q"
    address = (20, 15, "file:///home/ann/Pictures/the-rules-of-the-club-page-one.html", 8)
    with pytest.raises(Mistake, match="scan"):
        lines(pdf(tmp_path / "a.pdf", drawn(address, shapes=picture)))


def test_a_browsers_soft_hyphen_is_no_space_and_its_stretched_space_no_gutter(tmp_path):
    # In 10-point Helvetica, "ex" is 10.56 points wide.
    rows = [("ex", 50), (" ", 60.56), ("pense", 60.56), (" ", 88), ("is", 120), (" ", 128)]
    page = drawn(*((x, 500, text) for text, x in rows), (160, 500, "no"), (50, 488, "object."))
    assert lines(pdf(tmp_path / "a.pdf", page)) == ["expense is no object."]


def test_a_note_under_a_rule_loses_its_mark_in_any_size_of_type(tmp_path):
    body = (50, 500, "We row eights."), (116, 504, "1", 6), (50, 80, "112 of us do.")
    page = drawn(*body, shapes="50 92 m 170 92 l S")
    assert lines(pdf(tmp_path / "a.pdf", page)) == ["We row eights.", "12 of us do."]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Oars float. Boats fly. (False)", ["Oars float."]),
        ("Boats fly. Wrong! They float.", ["They float."]),
        ("Boats fly - false\n\nOars float.", ["Oars float."]),
        ("Claim|Answer\n-|-\nBoats fly.|False\n\nOars float.", ["Oars float."]),
        ("- [ ] Boats fly.\n- [x] Boats float.", ["Boats float."]),
        ("Take care. False starts lose a point.", ["Take care. False starts lose a point."]),
    ],
)
def test_a_quizs_wrong_answers_are_left_out(saved, text, meant):
    assert lines(saved("a.md", text)) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Which bird?\n\na) The heron\nb) The swan\n\nIt is new.", "It is new."),
        ("# A\n## Which colour?\n- A. Red\n- B. Green\n\nIt is new.", "It is new."),
        ("1. Which king?\n   - Olaf\n   - Bert\n2. Which queen?", "Which queen?"),
        ("1. Which king? (a) Olaf (b) Bert", "Which king?"),
        ("True or false: It is old.\n\nIt is red. ____\n\nIt is new.", "It is new."),
        ("# A\n## True or false?\n- It is old.\n- It is new. (True)", "It is new. (True)"),
        ("It is old. True?\n\nIt is new.", "It is new."),
        ("1. Which king?\n   - Olaf", "Which king?|Olaf"),
    ],
)
def test_what_a_quiz_leaves_open_is_left_out(saved, text, meant):
    assert lines(saved("a.md", text)) == meant.split("|")


@pytest.mark.parametrize(
    ("broken", "meant"),
    [
        ("Upper|Gallery", "Upper Gallery"),
        ("Old Mill|House", "Old Mill House"),
        ("Ann Lee|Priya", "Ann Lee, Priya"),
        ("16 A|RCD", "16 A, RCD"),
        ("Not|Available on Sundays", "Not Available on Sundays"),
        ("£20|per person", "£20 per person"),
        ("40|kg", "40 kg"),
        ("peanuts|kiwi", "peanuts, kiwi"),
        ("Nuts|milk|sesame seeds", "Nuts, milk, sesame seeds"),
        ("dogs|welcome", "dogs welcome"),
        ("dark|chocolate", "dark chocolate"),
        ("£55|breakfast included", "£55, breakfast included"),
        ("8|4 at weekends", "8, 4 at weekends"),
        ("Ann Lee|Bob Marsh", "Ann Lee, Bob Marsh"),
        ("no dogs|children welcome", "no dogs, children welcome"),
    ],
)
def test_a_break_in_a_cell_parts_two_things_but_not_one(saved, broken, meant):
    text = 'Room,Notes\nLoft,"' + broken.replace("|", "\n") + '"\n'
    assert lines(saved("a.csv", text)) == [f"Room: Loft; Notes: {meant}"]


def test_a_running_head_may_be_set_hard_against_the_text(tmp_path):
    pages = (
        "Club news\nThe mill by the old stone bridge over the river was built in",
        "Club news\n1812 by a widow.",
    )
    read = " ".join(lines(pdf(tmp_path / "a.pdf", *pages)))
    assert read == "The mill by the old stone bridge over the river was built in 1812 by a widow."


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("It is in the [[Rooms/Hall|hall]] or [[loft]]. ![[a.png]]", "It is in the hall or loft."),
        ("It has 12[[3]](notes.md) arches.", "It has 12 arches."),
        ("Bake at 180<sup>o</sup>C or 350<sup>0</sup>F.", "Bake at 180°C or 350°F."),
        ("Tenants may not\n\n- keep bees", "Tenants may not: keep bees."),
    ],
)
def test_what_people_type_for_a_link_a_degree_or_a_colon_is_understood(saved, text, meant):
    assert lines(saved("a.md", text)) == [meant]
