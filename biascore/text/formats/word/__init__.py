"""A Word file to text, as it reads with its tracked changes accepted."""

from biascore.errors import InputError
from biascore.text.formats.word.layout import lay_out
from biascore.text.formats.word.markup import tag_of
from biascore.text.formats.word.package import Package


def read_word(data: bytes, name: str, limit: int) -> str:
    package = Package(data, name)
    text, held = lay_out(package, limit).text, set(map(tag_of, package.body.iter()))
    if "altChunk" in held:
        raise InputError(
            f"{name} holds another document inside it, which cannot be read. "
            "Open it in Word and save it again, which merges the two."
        )
    if not text and held & {"drawing", "pict"}:
        raise InputError(
            f"{name} holds only pictures, such as scanned pages. "
            "Run text recognition (OCR) on it first, or paste its text."
        )
    return text
