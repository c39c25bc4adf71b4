"""The work behind the routes, with no HTTP in it. Threads can share one checker."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from biascore.analyzer import Analyzer
from biascore.errors import InputError
from biascore.models.sensitivity import levels
from biascore.models.sentence_cache import SentenceCache
from biascore.report.levels import NEWS, profile_named
from biascore.review import Review
from biascore.server.answers import Answer, Match, Software, Warnings, is_english, language_of
from biascore.server.matches import matches_of, rule_of
from biascore.server.parameters import Article, Check, read_check
from biascore.style import Style
from biascore.text.english import looks_english
from biascore.text.words import trim

# Findings to fix, and no word that would spare the language identifier.
_WARM_UP = "Spineless lawmakers slammed an absurd, reckless scheme."


class Checker:
    def __init__(
        self, analyzer: Analyzer, style: Style, threshold: float | None = None, profile: str = NEWS
    ) -> None:
        if analyzer.detector.finding_threshold is None:
            raise InputError(
                f"{analyzer.detector.name} judges only whole sentences, so an editor would have "
                "nothing to underline. Leave out --detector, or name a model that gives findings."
            )
        cached = Analyzer(analyzer.detector, analyzer.types, cache=SentenceCache())
        self._analyze = partial(cached.analyze, style=style, profile=profile)
        self.detector, self._profile = analyzer.detector.name, profile_named(profile)
        self.threshold = analyzer.threshold if threshold is None else threshold
        lower = (t for t in levels(self.detector).values() if t < round(self.threshold, 2))
        self._picky_threshold = max(lower, default=self.threshold)

    def warm_up(self) -> None:
        """Load the tables now, so that the first client does not wait for them."""
        self.check(read_check({"text": _WARM_UP, "language": "auto"}))

    def report(self, article: Article) -> dict[str, Any]:
        threshold = self.threshold if article.threshold is None else article.threshold
        return Review.of(self._analyze(article.text)).at_threshold(threshold).to_dict()

    def check(self, check: Check) -> Answer:
        text = check.draft.text
        english = looks_english(text)
        language = language_of(check.form, looks_english=english)
        readable = english and is_english(language.code) and trim(text, 0, len(text))
        matches = self._matches(check) if readable and not check.is_idle else []
        return Answer(Software(), Warnings(), language, matches)

    def _matches(self, check: Check) -> list[Match]:
        review = Review.of(self._analyze(check.draft.text))
        doc, picky = review.report.doc, check.form.level == "picky"
        # An English story may have a paragraph in another language.
        english = cache(lambda block: looks_english(doc[block.span]))
        usual = review.at_threshold(self.threshold).open_findings
        shown = review.at_threshold(self._picky_threshold).open_findings if picky else usual
        strong, wanted = {finding.span for finding in usual}, []
        for finding in shown:
            if check.draft.is_quoted(finding.span):
                finding = replace(finding, quoted=True, fixes=()).with_level(self._profile)
            is_extra = finding.level == "note" or finding.span not in strong
            rule = rule_of(finding, self.detector, picky=is_extra)
            is_asked = (picky or not is_extra) and check.wants(rule.id, rule.category.id)
            if is_asked and english(doc.block_at(finding.span)):
                wanted.append((finding, rule))
        return list(matches_of(check.draft, review.report, wanted))
