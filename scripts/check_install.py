"""Install the wheel and a git URL outside the checkout, and use each with no network. For Linux.

Each copy analyses a Word file with an empty model cache, and then opens every page. The Attention
page needs roberta-base in the usual cache, so open that page once before you run this.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from visitor import PAGES, Fault, Server, running_server, visiting

ROOT = Path(__file__).resolve().parent.parent
MOST_MEGABYTES = 100  # PyPI refuses a larger file.
STORY = "Spineless lawmakers caved to the lobby and rammed through a disastrous bill."
# A new network namespace has only a loopback device, which starts switched off.
OFFLINE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


def run(*command: str | Path, **settings: str) -> str:
    environment = os.environ | settings
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, env=environment
    ).stdout


def install(source: str | Path, folder: Path, *, reuse: bool) -> None:
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", str(folder / "bin" / "python"), "install", "-q"]
    run(*pip, *["--no-deps"] * reuse, source)
    if reuse:
        # Python searches this folder after the new copy, and ignores the .pth files in it.
        [packages] = folder.glob("lib/python*/site-packages")
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))


def use(folder: Path) -> None:
    import docx

    code = run(
        folder / "bin" / "python", "-c", "from biascore.storage.paths import ASSETS; print(ASSETS)"
    )
    if not Path(code.strip()).is_relative_to(folder):
        raise Fault(f"The copy under test uses {code.strip()}, which is not its own.")
    document, command = docx.Document(), folder / "bin" / "biascore"
    document.add_paragraph(STORY)
    document.save("story.docx")
    output = run(command, "analyze", "story.docx", "--format=json", HF_HOME=str(folder / "empty"))
    [sentence] = json.loads(output)["sentences"]
    if sentence["text"] != STORY or not sentence["findings"]:
        raise Fault(f"The Word file was misread: {sentence}")
    print(f"  The Word file has {len(sentence['findings'])} findings.", flush=True)
    with running_server([command]) as server:
        asyncio.run(open_every_page(server))


async def open_every_page(server: Server) -> None:
    async with visiting(server) as visitor:
        work = {"first": "The mayor slammed the reckless plan."}
        await visitor.must("check", work=work)
        await visitor.must("export", work=work, format="docx")
        for page in PAGES:
            if errors := (await visitor.open_every_tab(page))[1]:
                raise Fault(f"{page} said: {errors[0]}")
    print(f"  Analyse, {', '.join(PAGES)}: every tab opens.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reuse", action="store_true", help="use this Python's libraries")
    parser.add_argument("--use", type=Path, help=argparse.SUPPRESS)  # The offline half.
    arguments = parser.parse_args()
    if arguments.use:
        use(arguments.use)
        return
    os.environ.pop("PYTHONPATH", None)
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", ROOT)
        [wheel] = Path(scratch).glob("*.whl")
        print(f"The wheel takes {(megabytes := wheel.stat().st_size / 1e6):.0f} MB.")
        if megabytes >= MOST_MEGABYTES:
            raise Fault(f"The limit for a wheel is {MOST_MEGABYTES} MB.")
        sources = {"wheel": str(wheel), "git": f"git+{ROOT.as_uri()}@{commit}"}
        for name, source in sources.items():
            print(f"From {source}:", flush=True)
            install(source, folder := Path(scratch).resolve() / name, reuse=arguments.reuse)
            print(
                run(
                    *OFFLINE,
                    sys.executable,
                    Path(ROOT, "scripts", "check_install.py"),
                    "--use",
                    folder,
                ),
                end="",
            )


if __name__ == "__main__":
    main()
