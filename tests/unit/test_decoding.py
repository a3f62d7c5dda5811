"""An encoding's name means what Windows saves under it, and a file's name is never taken for its text."""

import json
from pathlib import Path

import pytest

from transformer_lab import Lab, Refusal
from transformer_lab.data.text import ENCODINGS, decode, refuse_file_name

AS_WINDOWS_SAVES = [
    ("Big5", b"\xf9\xd8\xad\xb1\xa3\xe1", "裏面€"),
    ("GB18030", b"\x805 \xba\xa3\x80\x80\xa8\x80 \x805", "€5 海€€█ €5"),  # in A8 80, the 0x80 is half of a character
    ("gbk", b"\xba\xa3\x80", "海€"),
    ("cp936", b"\xba\xa3\x80", "海€"),
    ("gb2312", b"\xe9\x46\x80", "镕€"),
    ("Windows-1252", b"\x93caf\xe9\x94 \x80", "“café” €"),
    ("UTF-16", b"\xff\xfe\x77\x6d", "海"),
    ("shift_jis", b"\x8a\x43", "海"),
]


@pytest.mark.parametrize(("name", "data", "text"), AS_WINDOWS_SAVES)
def test_a_name_means_what_windows_saves(name, data, text):
    assert decode(data, name) == decode(data, name.lower()) == text


def test_a_wrong_encoding_is_named_with_the_others_to_try():
    with pytest.raises(Refusal, match=r"not GB18030 text.*\(UTF-8, Big5, UTF-16, Windows-1252\)"):
        decode(b"\x80\xff", "gb18030")
    with pytest.raises(Refusal, match=", ".join(ENCODINGS)):
        decode(b"abc", "hex")


@pytest.mark.parametrize(
    "name",
    [Path("corpus"), "run.JSON", "语料.txt", r"C:\My texts\a long name (2).txt", "~/my texts/a.txt", "my notes.tex"],
)
def test_a_files_name_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("my notes.tex").touch()
    with pytest.raises(Refusal, match=r"is a file's name.*read_text"):
        refuse_file_name(name)


@pytest.mark.parametrize(
    "text", ["hello", "see notes.txt", "a.txt\nb.txt", "and/or", "x" * 999 + ".", "a\0.b", "", None]
)
def test_a_text_is_not_taken_for_a_files_name(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    Path("hello").touch()
    assert refuse_file_name(text) is None


def test_a_prompt_edited_in_a_file_is_cleaned_like_a_typed_one():
    lab = Lab("english")
    document = json.loads(lab.save())
    document["settings"]["prompt"] = "the\xa0cafe\u0301\r\n"
    lab.load(json.dumps(document))
    assert lab.prompt == "the café\n"
