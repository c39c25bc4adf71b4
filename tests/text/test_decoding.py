import gzip
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biascore.errors import InputError
from biascore.text.decoding import decode

TEXTS = ["", "a", "é", "£5", "“Hi”", "It’s", "½ ™ © §", "Zoë’s €5…", "One.\r\nTwo – café.\f"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", TEXTS)
def test_short_texts(text, encoding):
    assert decode(text.encode(encoding), "draft.txt") == text


def test_big_endian_utf16():
    assert decode("\ufeffZoë".encode("utf-16-be"), "draft.txt") == "Zoë"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_comes_last(encoding):
    text = "The ferry left on time. " * 20_000 + "Café"
    assert decode(text.encode(encoding), "draft.txt") == text


def test_a_declared_encoding_does_not_outrank_the_bytes():
    text = '<meta charset="windows-1252">It’s'
    assert decode(text.encode(), "page.html") == text


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")))
def test_any_unicode_text_comes_back(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert decode(text.encode(encoding), "draft.txt") == text


@pytest.mark.parametrize(
    "data",
    [
        bytes(100),
        random.Random(0).randbytes(2000),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01",
        gzip.compress(b"Some text.", mtime=0),
        "No byte order mark.".encode("utf-16-le"),
    ],
    ids=["zeros", "random", "png", "gzip", "unmarked-utf16"],
)
def test_binary_data_is_refused_by_name(data):
    with pytest.raises(InputError, match=r"photo\.txt is not a text file.*Save it as UTF-8"):
        decode(data, "photo.txt")


@pytest.mark.parametrize(
    "data",
    [
        "It’s a “plan”.".encode("mac-roman"),
        "The café shut.".encode("mac-roman"),
        "It’s the ".encode() + "café.".encode("cp1252"),
        "\ufeffThe café shut. It’s".encode()[:-2],
    ],
    ids=["Mac", "Mac accent", "mixed", "cut short"],
)
def test_text_that_would_be_garbled_is_refused(data):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        decode(data, "draft.txt")
