"""Small models and data, for testing logic quickly."""

import re
from dataclasses import replace
from itertools import product

import pandas as pd
import torch
import transformers as hf
from tokenizers import ByteLevelBPETokenizer

from biascore import Analyzer
from biascore.models.reading import Phrase, Reading, Swap
from biascore.report import BiasType
from biascore.text.spans import Span
from source_stories import plain_roles

LOADED = ("reckless", "absurd", "shameful")
_SIZES = {"hidden_size": 32, "num_attention_heads": 4, "intermediate_size": 64}


def labelled_rows():
    people = ("mayor", "board", "union", "senator", "agency")
    parts = product(people, (*LOADED, "new", "annual", "second"), ("plan", "budget", "report"))
    return pd.DataFrame(
        {
            "text": f"The {who} gave its {kind} {thing}.",
            "label": int(kind in LOADED),
            "biased_words": str([kind] * (kind in LOADED)),
            "article": f"{who} {thing}",
            "outlet": who,
        }
        for who, kind, thing in parts
    )


def _save_roberta(folder, architecture, **settings):
    bpe = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    bpe.train_from_iterator(
        labelled_rows()["text"], 400, special_tokens=special, show_progress=False
    )
    folder.mkdir(exist_ok=True)
    bpe.save_model(str(folder))
    tokenizer = hf.RobertaTokenizer.from_pretrained(folder)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = hf.RobertaConfig(
        vocab_size=len(tokenizer),
        num_hidden_layers=7,
        max_position_embeddings=130,
        type_vocab_size=1,
        initializer_range=0.2,
        **_SIZES,
        **settings,
    )
    architecture(config).save_pretrained(folder)
    return folder


def save_base(folder):
    return _save_roberta(folder, hf.RobertaForMaskedLM)


def save_roberta_classifier(folder, **settings):
    return _save_roberta(folder, hf.RobertaForSequenceClassification, **settings)


def save_bert_base(folder, words):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "old", *words]
    hf.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = hf.BertConfig(vocab_size=len(pieces), num_hidden_layers=3, **_SIZES)
    hf.BertModel(config).save_pretrained(folder)
    return folder


def save_bert_classifier(folder, *, biases=None, **settings):
    """With `biases`, its logits are those whatever the text."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", ".", *letters]
    pieces += [f"##{letter}" for letter in letters]
    hf.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = hf.BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **_SIZES, **settings)
    model = hf.BertForSequenceClassification(config)
    if biases:
        model.classifier.weight.data.zero_()
        model.classifier.bias.data = torch.tensor(biases)
    model.save_pretrained(folder)
    return folder


def cut(text, span):
    """A loaded word can go if it follows a determiner."""
    can_go = re.search(r"\b(an?|the|its) $", text[: span.start], re.IGNORECASE)
    return (Swap(span, "", 1.0, 1.0),) if can_go else ()


class Scripted:
    """A stand-in whose answers a test can predict, and which remembers what it was asked."""

    name, fingerprint, revision, warnings = "scripted", "scripted", "", ()
    threshold, finding_threshold = 0.5, 0.5
    finds_roles = True

    def __init__(self):
        self.asked = []

    def read(self, texts, marked=None):
        self.asked += texts
        readings = [self._reading(text) for text in texts]
        if marked is None:
            return readings
        return [replace(r, phrases=tuple(m)) for r, m in zip(readings, marked, strict=True)]

    def _reading(self, text):
        found = re.finditer("|".join([*LOADED, "odd"]), text, re.IGNORECASE)
        loaded = [Span(*match.span()) for match in found]
        probability = 0.4 if "odd" in text else 0.9 if loaded else 0.1
        phrases = tuple(
            Phrase(
                span,
                "judgement",
                0.4 if text[slice(*span)] == "odd" else 0.8,
                True,
                cut(text, span),
            )
            for span in loaded
        )
        types = (BiasType("political", 0.7),) * ("party" in text)
        return Reading(probability, types, phrases, plain_roles(text))


def scripted_analyzer():
    model = Scripted()
    return Analyzer(model, model)
