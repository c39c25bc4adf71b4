"""Named training settings."""

from dataclasses import dataclass, replace

BABE = "mediabiasgroup/BABE"
BASE = "FacebookAI/roberta-base"
BASE_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
BASELINE = "tfidf"
NEWS_STAGE = "news-stage"


@dataclass(frozen=True)
class Recipe:
    name: str
    layers: int | None  # how many top layers get adapters; None trains every weight
    epochs: int
    learning_rate: float = 5e-4
    batch_size: int = 16
    rank: int = 8
    warm_up: float = 0.08
    patience: int = 2  # epochs without a better validation score before stopping
    stop_on: str = "macro_f1"  # the validation score that picks the epoch, or "last"
    word_loss: float = 0.0  # weight of the per-token loss; 0 means no word head
    word_weight: float = 0.0  # after training, what the most loaded token adds to the log odds
    plain_quotes: bool = False  # read curly quotation marks as straight ones
    calibrate: bool = True
    validation_share: float = 0.1
    wnc_pairs: int = 0  # for a first stage: how many pairs to draw
    sample_rows: int = 0  # for a first stage: how many labelled sentences to draw
    twin_share: float = 0.0  # rows whose score is tied to that of a twin about another group
    start_from: str | None = None  # a first stage's name or folder
    base: str = BASE
    seed: int = 0

    @property
    def revision(self) -> str | None:
        return BASE_REVISION if self.base == BASE else None

    @property
    def is_first_stage(self) -> bool:
        return bool(self.wnc_pairs or self.sample_rows)


_DEFAULT = Recipe(
    "biascore",
    layers=6,
    epochs=2,
    rank=16,
    word_loss=3.0,
    word_weight=0.5,
    plain_quotes=True,
    stop_on="last",  # A few hundred validation rows cannot tell two epochs apart.
    twin_share=0.15,
    start_from=NEWS_STAGE,
)
_REPRO = Recipe("bias-detector-repro", layers=4, epochs=2)
_FULL = Recipe("bias-detector-full", layers=None, epochs=10, learning_rate=2e-5, batch_size=32)
_DA_FULL = replace(_FULL, name="da-roberta-full", learning_rate=1e-5, start_from="wnc-stage-full")


def _first_stage(recipe: Recipe, name: str, *, pairs: int = 0, rows: int = 0) -> Recipe:
    return replace(
        recipe,
        name=name,
        epochs=1,
        batch_size=32,
        wnc_pairs=pairs,
        sample_rows=rows,
        validation_share=0.03,
        calibrate=False,
        start_from=None,
    )


RECIPES = {
    recipe.name: recipe
    for recipe in (
        _DEFAULT,
        _first_stage(_DEFAULT, NEWS_STAGE, rows=12_000),
        _REPRO,
        _first_stage(_REPRO, "wnc-stage", pairs=10_400),
        replace(_REPRO, name="da-roberta-repro", start_from="wnc-stage"),
        _FULL,
        _first_stage(_DA_FULL, "wnc-stage-full", pairs=180_000),
        _DA_FULL,
    )
}
