"""Every short cut in the encoder gives what the plain way gives."""

import shutil

import pytest
import torch

from biascore.models.encoder_files import shared_base

CPU = torch.device("cpu")
TEXTS = ["The mayor gave its reckless plan.", "The board.", "A longer one about the annual budget."]


def test_keeping_only_the_first_tokens_changes_no_output_or_gradient(tiny_base):
    encoder = shared_base(str(tiny_base), None, CPU)
    hidden, packing = encoder.embed([encoder.tokenizer().encode(text) for text in TEXTS])
    hidden, layers = hidden.requires_grad_(), range(encoder.depth)
    short = encoder.run(hidden, packing, layers, first_only=True)
    whole = encoder.run(hidden, packing, layers)[packing.firsts]
    gradients = [torch.autograd.grad(one[:, 0].sum(), hidden) for one in (short, whole)]
    torch.testing.assert_close((short, gradients[0]), (whole, gradients[1]), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("repeats", [1, 30])  # less than a tile of rows, and several
def test_the_short_cuts_of_inference_give_what_training_gives(tmp_path, tiny_base, repeats):
    encoder = shared_base(str(shutil.copytree(tiny_base, tmp_path / "own")), None, CPU)
    torch.manual_seed(0)
    for name, weight in encoder.weights.items():
        if name.endswith(".bias"):  # They start at zero, which would hide a forgotten one.
            weight.normal_(std=0.1)
    hidden, packing = encoder.embed([encoder.tokenizer().encode(text) for text in TEXTS] * repeats)
    plain = encoder.run(hidden, packing, range(encoder.depth))
    with torch.no_grad():
        short = encoder.run(hidden, packing, range(encoder.depth))
    torch.testing.assert_close(short, plain, atol=1e-4, rtol=0)
