import pytest

from brogue.errors import BrogueError
from brogue.phones.lexicon import english, phones_of, read_dictionary, with_english, words_of

ENTRIES = {"card": [("K", "AA", "R", "D")], "read": [("R", "IY", "D"), ("R", "EH", "D")]}


def saved(tmp_path, text):
    (tmp_path / "words.dict").write_bytes(text.encode())
    return tmp_path / "words.dict"


def test_a_transcript_becomes_plain_words():
    text = "“It\u2019s a WELL-known 'café',” [noise] she said… <unk> हिन्दी"
    assert words_of(text) == ["it's", "a", "well", "known", "café", "she", "said", "हिन्दी"]


def test_the_bundled_dictionary_has_variants_digits_and_39_phones():
    assert set(english()["read"]) == set(ENTRIES["read"])
    assert english()["7"] == english()["seven"]
    assert len(phones_of(english())) == 1 + 39


@pytest.mark.parametrize(
    "text",
    [
        "card K AA R D\nread R IY D\nread(2) R EH D\n",
        ";;; CMUdict\nCARD  K AA1 R D\nREAD  R IY1 D # a verb\nREAD(1)  R EH1 D\nREAD  R EH2 D",
        "\ufeffCard\tk aa r d\r\n\r\nread\tr iy d\r\nread\tr eh d\r\n",
        "!SIL 1.0 SIL\n<unk> 1.0 SPN\ncard 1.0 K AA R D\nread 0.7 R IY D\nread 0.3 R EH D",
        'card,"K AA R D"\n,\nread;R IY D\nread,R,EH,D',
    ],
    ids=["sphinx", "cmudict", "windows", "kaldi", "spreadsheet"],
)
def test_dictionaries_as_other_tools_write_them(tmp_path, text):
    assert read_dictionary(saved(tmp_path, text)) == ENTRIES


def test_english_words_add_to_the_bundled_ones_and_other_phones_stand_alone(tmp_path):
    added = with_english(read_dictionary(saved(tmp_path, "zorp Z AO R P\nread R EH D")))
    assert added["read"] == [("R", "EH", "D")]
    assert {"zorp", "card"} <= added.keys()
    french = with_english(read_dictionary(saved(tmp_path, "oui w i\nnon n ɔ̃")))
    assert phones_of(french) == ("SIL", "i", "n", "w", "ɔ̃")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("card K AA R D\nlonely\n", "line 2: 'lonely' has 0 phones"),
        ("card K AA R D\nyes Y EH S\nno N OH", "line 3: 'OH' is not one of CMUdict's phones"),
        ("card" + " K" * 101, "has 101 phones"),
        ("\n", "holds no words"),
    ],
)
def test_a_faulty_dictionary_is_refused_by_line(tmp_path, text, message):
    with pytest.raises(BrogueError, match=message):
        read_dictionary(saved(tmp_path, text))


def test_many_lines_with_a_further_phone_make_another_alphabet(tmp_path):
    lines = [*(f"w{n} k aa d" for n in range(30)), *(f"v{n} k oh d" for n in range(11))]
    assert read_dictionary(saved(tmp_path, "\n".join(lines)))["v0"] == [("k", "oh", "d")]
