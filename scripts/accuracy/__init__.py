"""How often each part of biascore is right, by subject."""
