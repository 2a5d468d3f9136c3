"""An item keeps the whole chain of its lead-ins, and a lead-in alone is no passage."""

import pytest

from tests.knowledge.formats.test_documents import drawn, lines, run
from tests.rigs.documents import pdf, word

MEANT = ["Never: wear: hats.", "Never: wear: rings.", "Never: run."]
HANGING = "<p style='margin:0 0 0 {}in;text-indent:-.2in'>{}"


@pytest.mark.parametrize(
    ("name", "items"),
    [
        ("a.md", "- wear\n  - hats\n  - rings\n- run"),
        ("a.txt", "- wear\n  - hats\n  - rings\n- run"),
        ("a.txt", "  wear\n    hats\n    rings\n  run"),
        ("a.txt", "1. wear\n(a) hats\n(b) rings\n2. run"),
        ("a.txt", "(a) wear\n(i) hats\n(ii) rings\n(b) run"),
        ("a.txt", "(h) wear\n- hats\n- rings\n(i) run"),
        ("a.txt", "1. wear\n1.1. hats\n1.2. rings\n2.run"),
        ("a.txt", "A. wear\nI. hats\nII. rings\nB. run"),
        ("a.txt", "3. wear\n3.1 hats\n3.2 rings\n4. run"),
        ("a.txt", "• wear\no hats\no rings\n• run"),
        ("a.html", "<ul><li>wear<ul><li>hats<li>rings</ul><li>run</ul>"),
        ("a.html", "".join(map(HANGING.format, (1, 2, 2, 1), ("wear", "hats", "rings", "run")))),
    ],
)
def test_however_the_nesting_is_shown(tmp_path, name, items):
    (tmp_path / name).write_text(f"Never:\n{items}", encoding="utf-8")
    assert lines(tmp_path / name) == MEANT


def test_in_word_another_list_may_only_be_set_further_in(tmp_path):
    def item(text, number):
        listed = f'<numPr><numId w:val="{number}"/></numPr><ind w:left="{720 * number}"/>'
        return f"<p><pPr>{listed}</pPr>{run(text)}</p>"

    items = "".join(map(item, ("wear", "hats", "rings", "run"), (1, 2, 2, 1)))
    assert lines(word(tmp_path / "a.docx", f"<p>{run('Never:')}</p>{items}")) == MEANT


def test_a_pdfs_page_may_hold_only_inner_items(tmp_path):
    first = drawn((50, 400, "Never:"), (70, 388, "- wear"), (100, 376, "- hats"))
    pages = first, drawn((100, 600, "- rings")), drawn((70, 500, "- run"))
    assert lines(pdf(tmp_path / "a.pdf", *pages)) == MEANT


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Never:\n- run.\n  - except in a fire", "Never: run.|Never: run: except in a fire."),
        ("1. Duels.\n   1. Each player gets 9.", "Duels.|Duels: Each player gets 9."),
        ("Never:\n- run\n\n  (indoors)\n- dive", "Never: run: (indoors).|Never: dive."),
        ("Add:\n\n1.1 kg of flour", "Add: 1.1 kg of flour."),
        ("The following are banned.\n- Knives", "The following are banned: Knives."),
        (
            "Each Cub needs\n- a torch\n\nIt ends at noon.",
            "Each Cub needs: a torch.|It ends at noon.",
        ),
        ("Each Cub needs\n\na torch\n\na mug", "Each Cub needs: a torch.|Each Cub needs: a mug."),
        (
            "Ban the following.\n\nSweets, except\n\nmints\n\nKnives",
            "Ban the following: Sweets, except: mints.|Ban the following: Knives.",
        ),
        ("- Never:\n- swim\n- dive\n- Boats are red.", "Never: swim.|Never: dive.|Boats are red."),
        ("Never:\n- park:\n\n  Day|Lot\n  -|-\n  May|4", "Never: park > Day: May; Lot: 4"),
    ],
)
def test_whatever_leads_in(tmp_path, text, meant):
    (tmp_path / "a.md").write_text(text)
    assert lines(tmp_path / "a.md") == meant.split("|")


@pytest.mark.parametrize(
    ("paragraphs", "kept"),
    [
        ("bring:|knives|matches|swim", ["bring: knives."]),
        ("bring:|Knives|Matches|swim", ["bring: Knives.", "bring: Matches.", "swim."]),
        ("Leave the field|Bring these:|Knives|Swim", ["Leave the field."]),
    ],
)
def test_a_flattened_list_loses_the_items_whose_lead_in_is_in_doubt(tmp_path, paragraphs, kept):
    text = f"Never:|{paragraphs}|Leaders may:|drive"
    (tmp_path / "a.html").write_text("<p>" + text.replace("|", "<p>"))
    assert lines(tmp_path / "a.html") == [*(f"Never: {x}" for x in kept), "Leaders may: drive."]


def test_length_parts_no_item_from_its_lead_in(tmp_path):
    (tmp_path / "a.md").write_text(f"{'Boys, ' * 60}and girls must not:\n- {'Swim here. ' * 50}")
    _, *items = lines(tmp_path / "a.md")
    assert [each.endswith("girls must not: Swim here.") for each in items] == [True] * 50
