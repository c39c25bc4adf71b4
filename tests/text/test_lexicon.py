import random

from lemminflect import Inflections, Lemmatizer, config
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec

from biascore.text.lexicon import open_lexicon


def test_the_tables_searched_in_place_give_what_the_whole_ones_do():
    open_lexicon()
    for ours, whole in (
        (Lemmatizer()._getLemmaDict(), LemmaLUCodec.load(config.lemma_lu_fn)),
        (Inflections()._getInflDict(), InflectionLUCodec.load(config.inflection_lu_fn)),
    ):
        assert not isinstance(ours, dict)
        for word in [*random.Random(1).sample(sorted(whole), 2000), "be", "can", "", "zzyx", "é"]:
            assert ours.get(word, {}) == whole.get(word, {})
