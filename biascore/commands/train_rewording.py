"""`biascore train-rewording`"""

from pathlib import Path
from typing import Annotated

from biascore.commands import options
from biascore.errors import InputError


def train_rewording(
    *,
    out: Path,
    texts: Annotated[tuple[Path, ...], options.SEVERAL] = (),
    unlabelled: Path | None = None,
    device: options.Device = "auto",
) -> None:
    """Build a findings model's glossary again, and the head that ranks and vetoes its fixes.

    Args:
        out: The model's folder.
        texts: Tables with the sentences that the project's labels refer to.
        unlabelled: More such sentences, one a line, perhaps compressed.
    """
    from biascore.models.findings_model import FindingsModel
    from biascore.models.manifest import is_ours
    from biascore.models.registry import load_detector
    from biascore.research.data.findings import read_lines, read_texts, with_texts, written_examples
    from biascore.research.training.fix_head import train_fixes

    model = load_detector(str(out), device=device) if is_ours(out) else None
    if not isinstance(model, FindingsModel) or not model.finds_roles:
        raise InputError(f"{out} holds no findings model with roles. Give the folder of one.")
    lines = read_lines(unlabelled) if unlabelled else []
    rows = with_texts([*lines, *(text for table in texts for text in read_texts(table))])
    count = train_fixes(model, [*rows, *written_examples()], out)
    print(f"Saved the glossary and the fix head in {out}, from {count:,} proposals.")
