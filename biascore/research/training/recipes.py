"""Named training settings."""

from dataclasses import replace

from biascore.models.manifest import Recipe

BASELINE = "tfidf"
NEWS_STAGE = "news-stage"
WORD_ADAPTER = "word-adapter"
# The default model was once made by the word-adapter recipe, which then had the model's name.
FORMER_NAME = "biascore"

_WORDS = Recipe(
    WORD_ADAPTER,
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


def encoder_recipe(name: str, base: str, layers: int | None) -> Recipe:
    """For a user's encoder: the paper's recipe or, given `layers`, that of our reproduction."""
    return replace(_REPRO if layers else _FULL, name=name, base=base, layers=layers)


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
        _WORDS,
        _first_stage(_WORDS, NEWS_STAGE, rows=12_000),
        _REPRO,
        _first_stage(_REPRO, "wnc-stage", pairs=10_400),
        replace(_REPRO, name="da-roberta-repro", start_from="wnc-stage"),
        _FULL,
        _first_stage(_DA_FULL, "wnc-stage-full", pairs=180_000),
        _DA_FULL,
    )
}
