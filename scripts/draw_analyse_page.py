"""Draw docs/analyse.png, the Analyse page with a card open: python -m scripts.draw_analyse_page

It needs the dev extra, and Chromium on PATH.
"""

import sys
from pathlib import Path

from scripts.visitor import browser_page, running_server

PICTURE = Path(__file__).parents[1] / "docs" / "analyse.png"


def main() -> None:
    with running_server([sys.executable, "-m", "biascore"]) as server, browser_page(server) as page:
        page.get_by_role("button", name="Opinion piece").click()
        page.locator(".card:has(.fix) .title").nth(1).click()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
