"""The paper's recipes, in full and as the adapters that reproduce them."""

from dataclasses import replace

from biascore.models.manifest import Recipe

BASELINE = "tfidf"

_REPRO = Recipe("bias-detector-repro", layers=4, epochs=2)
_FULL = Recipe("bias-detector-full", layers=None, epochs=10, learning_rate=2e-5, batch_size=32)
_DA_FULL = replace(_FULL, name="da-roberta-full", learning_rate=1e-5, start_from="wnc-stage-full")


def encoder_recipe(name: str, base: str, layers: int | None) -> Recipe:
    """For a user's encoder: the paper's recipe or, given `layers`, that of our reproduction."""
    return replace(_REPRO if layers else _FULL, name=name, base=base, layers=layers)


def _first_stage(recipe: Recipe, name: str, pairs: int) -> Recipe:
    brief = replace(recipe, epochs=1, batch_size=32, validation_share=0.03, calibrate=False)
    return replace(brief, name=name, wnc_pairs=pairs, start_from=None)


RECIPES = {
    recipe.name: recipe
    for recipe in (
        _REPRO,
        _first_stage(_REPRO, "wnc-stage", 10_400),
        replace(_REPRO, name="da-roberta-repro", start_from="wnc-stage"),
        _FULL,
        _first_stage(_DA_FULL, "wnc-stage-full", 180_000),
        _DA_FULL,
    )
}
