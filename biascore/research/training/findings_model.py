"""Training a findings model: one encoder for findings, the verdict, the bias type and roles."""

import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, normalizers
from torch import Tensor

from biascore.models.encoder import WORD_EMBEDDINGS, Encoder, Packing
from biascore.models.manifest import FindingsRecipe, is_ours
from biascore.models.tagger import FINDING, Columns
from biascore.models.tokens import LONGEST_WHOLE
from biascore.research.data.alike import RESPELLINGS, TIED_WORDS, swap_names
from biascore.research.data.findings import Labelled
from biascore.research.data.sentences import sentence_id
from biascore.research.training.findings_loss import loss_of, number_fixes, targets_of, type_weights
from biascore.research.training.teacher import Taught
from biascore.research.training.trainer import Trainer, shuffled_batches


class FindingsLearner:
    """A transformers token classifier, run through our packed forward pass."""

    def __init__(self, recipe: FindingsRecipe, source: str, device: torch.device, *, roles: bool):
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        torch.manual_seed(recipe.seed)
        self._recipe, self._device = recipe, device
        depth = {"num_hidden_layers": recipe.layers} if recipe.layers else {}
        self.network = AutoModelForTokenClassification.from_pretrained(
            source, revision=recipe.revision, dtype=torch.float32, **depth
        )
        self._goes_on = is_ours(Path(source))
        self.knows_roles = "role:cue" in self.network.config.label2id
        self.columns = Columns.new(roles=roles or self.knows_roles)
        self._name_outputs()
        self.network.to(device)
        self._original = AutoTokenizer.from_pretrained(source, revision=recipe.revision)
        body = self.network.base_model
        for stage in [body.embeddings, *body.encoder.layer][: recipe.frozen]:
            stage.requires_grad_(False)
        weights, config = dict(body.named_parameters()), self.network.config.to_dict()
        self._encoder = Encoder(config, weights, self._original.backend_tokenizer)
        self.tokenizer = self._encoder.tokenizer(plain_quotes=True)
        self._embeddings = weights[WORD_EMBEDDINGS]
        self._is_uncased = "The" not in self._original.get_vocab()  # as the lists of words are
        self._stand_in = self._tie(self._original.get_vocab())

    @torch.no_grad()
    def _name_outputs(self) -> None:
        """A findings model keeps the outputs that it has learnt."""
        old, config, labels = self.network.classifier, self.network.config, self.columns.labels
        new = self.network.classifier = torch.nn.Linear(old.in_features, len(labels))
        new.bias[FINDING] = -3.0  # Few tokens are in a finding.
        if self._goes_on:
            new.weight[: old.out_features], new.bias[: old.out_features] = old.weight, old.bias
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: number for number, label in enumerate(labels)}

    @torch.no_grad()
    def _tie(self, vocabulary: dict[str, int]) -> Tensor:
        """Words for rival groups share one embedding, so swapping them can change nothing."""
        stand_in = torch.arange(len(self._embeddings), device=self._device)
        for words in TIED_WORDS if self._is_uncased else ():
            if ids := [vocabulary[word] for word in words if word in vocabulary]:
                self._embeddings[ids[0]] = self._embeddings[ids].mean(0)
                stand_in[ids] = ids[0]
        return stand_in

    def train_only(self, phrases: Iterable[str]) -> None:
        """Their words' embeddings, so that a sentence without them is read as it was before."""
        ids = [token for phrase in phrases for token in self.tokenizer.encode(phrase).ids[1:-1]]
        mask = torch.zeros_like(self._embeddings[:, :1])
        mask[self._stand_in[ids]] = 1
        self.network.requires_grad_(False)
        self._embeddings.requires_grad_().register_hook(lambda gradient: gradient * mask)

    def encode(self, text: str, chance: random.Random) -> tuple[Sequence[int], np.ndarray]:
        """Ids, perhaps with other names, and each token's offsets in the text as it was given."""
        origin = np.arange(len(text))
        if chance.random() < self._recipe.swap_share:
            text, origin = swap_names(text, chance)
        tokens = self.tokenizer.encode(text)
        spans = [(origin[s.start], origin[s.end - 1] + 1) if s else (-1, -1) for s in tokens.spans]
        return tokens.ids, np.array(spans)

    def states(self, batch: Sequence[Sequence[int]]) -> tuple[Tensor, Packing]:
        packing, encoder = Packing(list(map(len, batch)), self._device), self._encoder
        ids = self._stand_in[[token for ids in batch for token in ids]]
        hidden = encoder.place(encoder.look_up(ids), packing)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._recipe.bfloat16):
            hidden = encoder.run(
                hidden, packing, range(encoder.depth), dropout=self._recipe.dropout
            )
        return hidden.float(), packing

    @torch.no_grad()
    def save(self, folder: Path) -> None:
        """In half precision, which halves the file. It is widened again on loading."""
        self._embeddings.copy_(self._embeddings[self._stand_in])
        self.network.half().save_pretrained(folder)
        respells = self._is_uncased and not self._goes_on
        (self._respelling_tokenizer() if respells else self._original).save_pretrained(folder)

    def _respelling_tokenizer(self) -> Any:
        """Of the general class, since BERT's own would rebuild its normalizer on loading."""
        from transformers import PreTrainedTokenizerFast

        backend = Tokenizer.from_str(self._original.backend_tokenizer.to_str())
        steps = [backend.normalizer] if backend.normalizer else []
        for new, old in RESPELLINGS.items():
            steps.append(normalizers.Replace(Regex(rf"\b(?:{old})\b"), new))
        backend.normalizer = normalizers.Sequence(steps)
        return PreTrainedTokenizerFast(
            tokenizer_object=backend,
            model_max_length=self._original.model_max_length,
            **self._original.special_tokens_map,
        )


def fit_findings(
    recipe: FindingsRecipe,
    source: str,
    rows: Sequence[Labelled],
    taught: Mapping[str, Taught],
    folder: Path,
    device: torch.device,
) -> None:
    """Trains the model at `source` on the training rows, and saves it in `folder`."""
    rows = [row for row in rows if row.split == "train"]
    has_roles = any(row.roles is not None for row in rows)
    learner = FindingsLearner(recipe, source, device, roles=has_roles)
    columns, network, numbers = learner.columns, learner.network, number_fixes(rows)
    first = [(now, now.detach().clone()) for now in network.parameters() if recipe.base_share]
    # Guessing each label's fix leaves states that the fix head can use. The guesser is not saved.
    guesser = torch.zeros(network.config.hidden_size, len(numbers) + 1, device=device)
    network.fix_guesser = torch.nn.Parameter(guesser)
    if recipe.words_only:
        judged = (row for row in rows if row.source == "desk")
        learner.train_only(
            row.text[start:end]
            for row in judged
            for start, end in row.dismissed + row.confirmed or [(0, len(row.text))]
        )
    lengths = np.array([len(learner.tokenizer.encode(row.text)) for row in rows])
    epochs = _epochs(rows, taught, lengths, recipe, knows_roles=learner.knows_roles)
    by_type = type_weights(rows, columns).to(device)
    checkpoint = folder / "unfinished.pt"
    trainer = Trainer(
        network,
        steps=sum(map(len, epochs)),
        learning_rate=recipe.learning_rate,
        warm_up=recipe.warm_up,
        checkpoint=checkpoint,
        job=sentence_id(repr((recipe, list(rows)))),
    )

    def loss(batch: Sequence[Labelled]) -> Tensor:
        chance = random.Random(f"{recipe.seed} {trainer.step}")
        ids, spans = zip(*(learner.encode(row.text, chance) for row in batch), strict=True)
        pairs = zip(batch, spans, strict=True)
        targets = [targets_of(row, taught.get(row.text), at, columns, numbers) for row, at in pairs]
        return loss_of(network, *learner.states(ids), targets, columns, by_type)

    trainer.run(epochs, loss, dict)
    del network.fix_guesser
    for now, before in first:
        now.data.lerp_(before, recipe.base_share)
    learner.save(folder)
    checkpoint.unlink()


def _epochs(
    rows: Sequence[Labelled],
    taught: Mapping[str, Taught],
    lengths: np.ndarray,
    recipe: FindingsRecipe,
    *,
    knows_roles: bool,
) -> list[list[list[Labelled]]]:
    def every(row: Labelled) -> int:
        """Real sentences are plentiful, and those with no finding teach little."""
        if row.roles is not None and row.findings is None:
            return recipe.marked_every if knows_roles else 1
        if row.source not in ("news", "anno-lexical", "unlabelled"):
            return recipe.sampled_every if row.source == "sampled" else 1
        soft = taught.get(row.text)
        marked = soft.outputs[:, FINDING].max(initial=0) >= 0.05 if soft else row.findings
        return recipe.marked_every if marked else recipe.plain_every

    chance = np.random.default_rng(recipe.seed)
    periods = np.array(list(map(every, rows)))
    phases, epochs = chance.integers(periods), []
    for epoch in range(recipe.epochs):
        chosen = np.flatnonzero((phases == epoch % periods) & (lengths <= LONGEST_WHOLE))
        batches = shuffled_batches(lengths[chosen].tolist(), recipe.batch_size, chance)
        epochs.append([[rows[index] for index in chosen[batch]] for batch in batches])
    return epochs
