import pytest

from carl_kiosk.appliance.boot.note import LARGEST_BYTES, Note, read_note
from carl_kiosk.core.errors import Mistake

KEY = "not-a-real-key_0123456789"
TEXT = f"key = {KEY}\nplace = Zürich\nwifi = Café 5\npassword = it's #1; a=b:c\\\ncountry = CH\n"
NOTE = Note(KEY, "Zürich", "Café 5", "it's #1; a=b:c\\", "CH")
TEXTEDIT = rf"""{{\rtf1\ansi\ansicpg1252\cocoartf2761
\cocoatextscaling0\cocoaplatform0{{\fonttbl\f0\fswiss\fcharset0 Helvetica;}}
{{\colortbl;\red255\green255\blue255;}}
{{\*\expandedcolortbl;;}}
\paperw11900\paperh16840\margl1440\margr1440\vieww11520\viewh8400\viewkind0
\pard\tx566\tx1133\pardirnatural\partightenfactor0

\f0\fs24 \cf0 Key = \'93{KEY}\'94\
Place = Z\'fcrich\uc0\u8232 Wi-Fi = Caf\'e9 5\
Password = it\'92s #1; a=b:c\\\
Country = ch}}"""


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "carl.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_note(path)

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_as_notepad_saves_it(read, encoding, ending):
    assert read(TEXT.replace("\n", ending).encode(encoding)) == NOTE


def test_as_textedit_saves_it(read):
    assert read(TEXTEDIT) == NOTE


def test_an_emoji_in_rich_text(read):
    rich = r"{\rtf1\ansi wifi = Home \uc0\u55356 \u57312 \par password = none}"
    assert read(rich) == Note(wifi="Home 🏠", password="")


def test_as_people_type_it(read):
    typed = f"""# For Carl
        GEMINI_API_KEY="\u200b{KEY}"  # from the studio

        [Wi-Fi]
        Wi-Fi name: “Café 5”
        WiFi Password :\t‘it’s #1; a=b:c\\’
        town=Zürich
        place =
        COUNTRY = ch"""
    assert read(typed) == NOTE


@pytest.mark.parametrize(
    ("typed", "password"),
    [
        ('" spaced out "', " spaced out "),
        ("'unpaired\"", "'unpaired\""),
        ('""quoted""', '"quoted"'),
        ("# not a comment", "# not a comment"),
        ("wait…—what", "wait...--what"),
        ("ab" * 32, "ab" * 32),
        ("None", ""),
    ],
)
def test_passwords(read, typed, password):
    assert read(f"wifi = Home\npassword = {typed}").password == password


def test_none_clears_and_uk_is_britain(read):
    assert read("key = none\nplace = none\ncountry = uk") == Note(key="", place="", country="GB")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nSECRET", "line 2: it must look like name = value"),
        ("SECRET=", "line 1: it must start with key"),
        ("key = SECRET", "not a Gemini key"),
        (f"key = {KEY} SECRET", "not a Gemini key"),
        ("wifi = Home\npassword = SECRET", "8 to 63"),
        ("wifi = Home\npassword = SECRET\tSECRET", "hidden character"),
        ("password = SECRET12\npsk = SECRET34", "line 2: password is set twice"),
        ("password = SECRET12", "needs the network"),
        ("wifi = SECRET", "password = none"),
        ("wifi = " + "SECRET" * 6, "too long"),
        ("country = SECRET", "two-letter code"),
        ("place = 953.8, 1", "latitude and longitude"),
        ("# key = SECRET", "sets nothing"),
        ("", "sets nothing"),
        ("PK\x03\x04SECRET", "office document"),
        ("SECRET\0\0\0", "not a text file"),
        (r"{\rtf1 \uc0\u55356 SECRET}", "cannot read the rich text"),
        pytest.param("\n" * (LARGEST_BYTES + 1), "too large", id="large"),
    ],
)
def test_a_mistake_is_one_sentence_that_quotes_nothing(read, text, said):
    with pytest.raises(Mistake, match=said) as raised:
        read(text)
    sentence = str(raised.value)
    assert "carl.txt" in sentence
    assert "secret" not in sentence.lower()
    assert "\n" not in sentence
