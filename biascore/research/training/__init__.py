"""Recipes, the trainer, and what each kind of model needs from it."""
