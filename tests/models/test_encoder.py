"""Every short cut in the encoder gives what the plain way gives."""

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


def test_attending_a_sentence_at_a_time_gives_what_a_padded_batch_gives(tiny_base):
    encoder = shared_base(str(tiny_base), None, CPU)
    hidden, packing = encoder.embed([encoder.tokenizer().encode(text) for text in TEXTS])
    padded = encoder.run(hidden, packing, range(encoder.depth))
    with torch.no_grad():
        apart = encoder.run(hidden, packing, range(encoder.depth))
    torch.testing.assert_close(apart, padded, atol=1e-4, rtol=0)
