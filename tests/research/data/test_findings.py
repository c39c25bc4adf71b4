import pytest

from biascore.errors import InputError
from biascore.research.data.findings import read_texts


def test_texts_come_from_rows_or_from_each_articles_list(tmp_path):
    (tmp_path / "rows.csv").write_text("Text\nIt rained.\nIt snowed.\n")
    (tmp_path / "lists.jsonl").write_text('{"sentences": ["It rained.", "It snowed."]}')
    for name in ("rows.csv", "lists.jsonl"):
        assert list(read_texts(tmp_path / name)) == ["It rained.", "It snowed."]


@pytest.mark.parametrize("cell", ['"It rained."', "null", "3", '[{"text": "It rained."}]'])
def test_a_cell_that_is_no_list_of_sentences_is_named(tmp_path, cell):
    file = tmp_path / "articles.jsonl"
    file.write_text(f'{{"sentences": ["It snowed."]}}\n{{"sentences": {cell}}}')
    with pytest.raises(InputError, match="row 2: 'sentences' is not a list"):
        list(read_texts(file))
