import json
import re

import numpy as np
import pytest

from biascore.explain.attention import Attention, head_differences, units_of
from biascore.models.tokens import Tokens
from biascore.report import Finding
from biascore.research.figures import attention as draw
from biascore.research.figures.bertviz_views import bertviz_page
from biascore.tables import open_table, to_csv
from biascore.text.tokens import tokenize


def maps_of(text, layers=2, heads=2):
    spans = (None, *(token.span for token in tokenize(text)), None)
    tokens, random = Tokens(tuple(range(len(spans))), spans), np.random.default_rng(0)
    weights = random.dirichlet(np.ones(len(spans)), (2, layers, heads, len(spans)))
    return [
        Attention(name, text, 0.7, 0.5, tokens, ("<s>", "</s>"), own, 0)
        for name, own in zip("ab", weights, strict=True)
    ]


def words(count):
    return " ".join(f"w{number % 7}" for number in range(count))


def saved(table):
    return open_table(to_csv(table)).frame()


@pytest.mark.parametrize("count", [1, 36, 37, 126])
def test_strips_wrap_and_show_every_number_of_their_csv(count):
    maps = maps_of(words(count))
    units = units_of(maps)
    finding = Finding("w0", 0, 2, "drama", 0.9, False, "")
    paper_view = draw.with_difference(draw.strips_of(maps, units))
    strips = paper_view | draw.findings_strip(units, "ours", [finding])
    table = draw.strips_table(units, strips)
    figure, csv = draw.strips_figure(table), saved(table)

    names = ["a: attention", "b: attention", "a less b: difference", "ours: findings"]
    assert [note.text for note in figure.layout.annotations] == names * -(-count // 36)
    for row, name in enumerate(names):
        drawn = [value for line in figure.data[row::4] for value in line.z[0]]
        assert drawn == pytest.approx(list(csv[name].astype(float)))
    axes = [axis for axis in figure.select_xaxes() if axis.showticklabels]
    assert [word for axis in axes for word in axis.ticktext] == list(csv["word"])
    assert list(csv["ours: reason"]) == ["drama"] + [""] * (count - 1)
    assert list(table["ours: findings"]) == [0.9] + [0] * (count - 1)
    np.testing.assert_allclose(table[names[2]], maps[0].strip(units) - maps[1].strip(units))
    scales = {line.colorbar.tickvals[-1] for line in (*figure.data[::4], *figure.data[1::4])}
    assert scales == {table[names[:2]].max(axis=None)}


@pytest.mark.parametrize("count", [5, 60])
def test_matrices_and_the_overview_show_the_numbers_of_their_csv(count):
    maps = maps_of(words(count), layers=3)
    units = units_of(maps)
    table = draw.matrices_table(units, {one.model: one.matrix(units) for one in maps})
    figure = draw.matrices_figure(table, ["", ""])
    for view, source, _, target, _, weight in saved(table).to_numpy():
        drawn = figure.data["ab".index(view)].z[int(source) - 1][int(target) - 1]
        assert drawn == pytest.approx(float(weight))

    differences = head_differences(*maps)
    table = draw.overview_table(differences)
    (cells,) = draw.overview_figure(table, "").data
    np.testing.assert_allclose(np.c_[cells.y, cells.x, cells.z], saved(table).astype(float))
    np.testing.assert_allclose(cells.z, differences[cells.y - 1, cells.x - 1])


def test_punctuation_does_not_set_a_colour_scale():
    units = units_of(maps_of("It failed, badly."))
    weights = np.array([0.05, 0.1, 0.3, 0.05, 0.5])
    strips = draw.strips_figure(draw.strips_table(units, {"a: attention": weights}))
    table = draw.matrices_table(units, {"a": np.tile(weights, (5, 1))})
    for drawn in (strips.data[0], draw.matrices_figure(table, [""]).data[0]):
        stops, shades = zip(*drawn.colorscale, strict=True)
        values = drawn.zmin + np.array(stops) * (drawn.zmax - drawn.zmin)
        assert values[[1, -2]] == pytest.approx([0, 0.1])
        assert shades[-2:] == ("#fde725", "#8a8f98")  # the brightest word, then grey


def test_words_are_never_markup():
    maps = maps_of("The <b>plan</b> failed.")
    units = units_of(maps, special=True)
    figure = draw.strips_figure(draw.strips_table(units, draw.strips_of(maps, units)))
    assert "<" not in "".join(figure.layout.xaxis.ticktext)
    assert '"</s>"' not in bertviz_page(maps[0], units, "head")


@pytest.mark.parametrize(
    ("view", "count", "layers"),
    [("head", 126, [4]), ("model", 48, list(range(1, 13))), ("model", 126, [4])],
)
def test_bertviz_takes_every_sentence_and_stays_under_2_5_megabytes(view, count, layers):
    one = maps_of(words(count), layers=12, heads=12)[0]
    units = units_of([one], special=True)
    page = bertviz_page(one, units, view, 3)
    assert len(page.encode()) < 2_500_000
    data = json.loads(re.search(r"const params = (.*?); //", page)[1])
    assert data["include_layers"] == layers
    drawn = data["attention"][0]["attn"][layers.index(4)]
    np.testing.assert_allclose(drawn, one.matrices(units, 3), atol=5.1e-4)
