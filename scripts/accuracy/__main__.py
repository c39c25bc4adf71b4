"""How often each part of biascore is right. `biascore card` measures the models themselves."""

from cyclopts import App

from scripts.accuracy.checks import crime, headlines, messages, real_headlines, sources, sport
from scripts.accuracy.fixes import fixes
from scripts.accuracy.model import dismissals, steadiness
from scripts.accuracy.reading import splitting, web_pages
from scripts.accuracy.style import planted, rules

app = App(name="python -m scripts.accuracy", help=__doc__)
for group, commands in {
    "Reading": (splitting, web_pages),
    "Style": (planted, rules),
    "Checks": (headlines, real_headlines, crime, sources, sport, messages),
    "The model": (fixes, dismissals, steadiness),
}.items():
    for command in commands:
        app.command(command, group=group)
app()
