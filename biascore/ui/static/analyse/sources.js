// The Sources view: who speaks, and the questions about it. Its actions are in ui/sources.py.

const OTHER_SPEAKER = "+";
const NO_STATEMENT = "-";

// `lit` is the source or question whose statements are lit up, and `chosen` is one statement's start.
function sourcesState(page) {
  const { id, edits } = page.review;
  if (page.sources?.id !== id) page.sources = { id, edits, shown: false, lit: null, chosen: null, name: null };
  if (page.sources.edits !== edits) Object.assign(page.sources, { edits, chosen: null });
  return page.sources;
}

function changeSources(page, changes, reveal) {
  Object.assign(sourcesState(page), { name: null, ...changes });
  page.draw();
  if (reveal) page.root.querySelector(reveal)?.scrollIntoView({ block: "nearest" });
}

const isDismissed = (page, question) => page.outbox.actions.findLast((action) => action.question === question.id)?.dismissed ?? question.dismissed;

function viewSwitch(page) {
  const { shown } = sourcesState(page);
  const asked = page.review.sources.questions.filter((question) => !isDismissed(page, question)).length;
  const choice = (label, isSources) =>
    button(label, () => {
      page.select(null);
      changeSources(page, { shown: isSources, chosen: null });
    }, { "aria-pressed": shown === isSources });
  return h("nav", { class: "views", "aria-label": "View" }, choice("Wording", false), choice(["Sources", asked > 0 && h("span", { class: "asked" }, counted(asked, "question"))], true));
}

function sourcesArticle(page) {
  const { paragraphs, sources, questions } = page.review.sources;
  const { lit, chosen } = sourcesState(page);
  const places = sources.find((source) => source.name === lit?.source)?.statements ?? questions.find((question) => question.id === lit?.question)?.evidence ?? [];
  const speakers = new Map(sources.flatMap((source) => source.statements.map(({ start }) => [start, source.name])));

  function runOf({ text, start, statement }) {
    const looks = classes(statement !== null && "statement", places.some((place) => place.start <= start && start < place.end) && "lit", statement !== null && statement === chosen && "chosen");
    const onClick = () => statement !== null && changeSources(page, { chosen: statement, lit: { source: speakers.get(statement) } });
    return looks ? h("span", { class: looks, "data-start": start, title: speakers.get(statement), onClick }, text) : text;
  }

  return h(
    "div",
    { class: "sheet" },
    h("article", { class: "article" }, paragraphs.map((runs) => h("p", {}, runs.map(runOf)))),
    h("div", { class: "key" }, h("span", { class: "statement" }, "quoted or reported"), h("span", { class: "lit" }, "selected"), h("span", { class: "credit" }, "Found by rules")),
  );
}

function excerptList(page, excerpts, choose) {
  const { chosen } = sourcesState(page);
  const entry = ({ start, text }) => h("li", { key: start }, button(text, () => choose(start), { class: "excerpt", "aria-current": start === chosen }));
  return h("ul", { class: "excerpts" }, excerpts.map(entry));
}

function questionCard(page, question) {
  const selected = sourcesState(page).lit?.question === question.id;
  const dismissed = isDismissed(page, question);
  const toggle = () => changeSources(page, { lit: selected ? null : { question: question.id }, chosen: null });
  const decide = () => {
    sourcesState(page).lit = null;
    page.send({ kind: "dismiss-question", question: question.id, dismissed: !dismissed });
  };
  return h(
    "li",
    { key: question.id, class: classes("card question", selected && "lit-up") },
    h("p", {}, question.message),
    h("div", { class: "row" }, button(selected ? "Hide the evidence" : "Show the evidence", toggle, { class: "link", "aria-expanded": selected }), button(dismissed ? "Reopen" : "Dismiss", decide, { class: "quiet" })),
    selected && excerptList(page, question.evidence, (start) => changeSources(page, {}, `.article [data-start="${start}"]`)),
  );
}

function mergeControls(page, source) {
  const others = page.review.sources.sources.filter((other) => other !== source && other.kind !== "unclear");
  const merge = ({ target }) => {
    sourcesState(page).lit = { source: target.value };
    page.send({ kind: "merge-sources", name: source.name, into: target.value });
  };
  const merged = (name) => h("p", { class: "muted small" }, `You merged ${name} into this source. `, button("Separate", () => page.send({ kind: "separate-source", name }), { class: "link", "aria-label": `Separate ${name}` }));
  return [
    source.merged.map(merged),
    source.kind !== "unclear" && others.length > 0 && h("select", { "aria-label": "Merge into another source", value: "", onChange: merge }, h("option", { value: "", disabled: true }, "Merge into another source…"), others.map(({ name }) => h("option", { value: name }, name))),
  ];
}

function sourceCard(page, source) {
  const selected = sourcesState(page).lit?.source === source.name;
  const toggle = () => changeSources(page, { lit: selected ? null : { source: source.name }, chosen: null }, !selected && !page.isNarrow && ".article .lit");
  const onClick = (event) => !selected && !event.target.closest("button, select") && toggle();
  return h(
    "li",
    { key: source.name, class: classes("card speaker-source", source.kind, selected && "lit-up"), onClick },
    h("div", { class: "head" }, button(source.name, toggle, { class: "title", "aria-expanded": selected }), h("strong", {}, source.percent)),
    source.about && h("p", { class: "about muted small" }, source.about),
    h("div", { class: "share" }, h("span", { style: { width: `${source.share * 100}%` } })),
    h("p", { class: "small" }, `${counted(source.words, "word")}, ${source.quoted_words.toLocaleString("en")} quoted. First speaks in paragraph ${source.paragraph}.`),
    source.verbs && h("p", { class: "small" }, h("span", { class: "muted" }, "Verbs: "), source.verbs),
    selected && [mergeControls(page, source), excerptList(page, source.statements, (start) => changeSources(page, { chosen: start }, `.article [data-start="${start}"]`))],
  );
}

function reassign(page, start, speaker) {
  Object.assign(sourcesState(page), { chosen: null, name: null, lit: speaker ? { source: speaker } : null });
  page.send({ kind: "reassign-statement", start, speaker, edits: page.review.edits });
}

function speakerCard(page) {
  const { sources, longest_name } = page.review.sources;
  const { chosen, name } = sourcesState(page);
  const source = sources.find(({ statements }) => statements.some(({ start }) => start === chosen));
  if (!source) return null;
  const onChange = ({ target }) => {
    if (target.value !== OTHER_SPEAKER) return reassign(page, chosen, target.value === NO_STATEMENT ? null : target.value.slice(1));
    changeSources(page, { name: "" });
    page.root.querySelector(".speaker input").focus();
  };
  const save = () => name.trim() && reassign(page, chosen, name.trim());
  const edit = () => {
    const item = page.items.findLast((item) => !item.finding && item.start <= chosen);
    changeSources(page, { shown: false, chosen: null });
    page.select(item, "article");
    page.startEditing(item.sentence);
  };
  return h(
    "section",
    { class: "card speaker", "aria-label": "The selected statement" },
    h("div", { class: "head" }, h("strong", {}, "Who says this?"), button("×", () => changeSources(page, { chosen: null }), { class: "quiet close", "aria-label": "Close" })),
    h("p", { class: "wording" }, source.statements.find(({ start }) => start === chosen).text),
    h(
      "select",
      { "aria-label": "Speaker", value: name === null ? `=${source.name}` : OTHER_SPEAKER, onChange },
      sources.map((one) => h("option", { value: `=${one.name}` }, one.name)),
      h("option", { value: OTHER_SPEAKER }, "Someone else…"),
      h("option", { value: NO_STATEMENT }, "Nobody: this is not a statement"),
    ),
    name !== null && h("div", { class: "head" }, h("input", { type: "text", "aria-label": "The speaker's name", placeholder: "The speaker's name", maxLength: longest_name, value: name, onInput: ({ target }) => changeSources(page, { name: target.value }), onKeyDown: ({ key }) => key === "Enter" && save() }), button("Save", save, { class: "primary", disabled: !name.trim() })),
    button("Edit sentence", edit, { class: "link" }),
  );
}

function correctionCard(page, { start, said, speaker }) {
  const takeBack = () => page.send({ kind: "reassign-statement", start, edits: page.review.edits });
  return h("li", { key: start, class: "card correction" }, h("p", { class: "wording" }, said), h("div", { class: "row" }, h("strong", {}, speaker ?? "Not a statement"), button("Take back", takeBack, { class: "quiet" })));
}

function sourcesColumns(page) {
  const { summary, method, sources, questions, corrected } = page.review.sources;
  const [open, dismissed] = [false, true].map((wanted) => questions.filter((question) => isDismissed(page, question) === wanted).map((question) => questionCard(page, question)));
  const folded = (title, cards) => cards.length > 0 && h("details", { key: title, class: "group" }, h("summary", {}, `${title} (${cards.length})`), h("ul", {}, cards));
  return h(
    "div",
    { class: "columns sources" },
    sourcesArticle(page),
    h(
      "aside",
      { "aria-label": "Sources" },
      speakerCard(page),
      h(
        "div",
        { class: "list" },
        open.length > 0 && h("ul", { "aria-label": "Questions" }, open),
        h("p", { class: "overall" }, summary),
        h("ul", {}, sources.map((source) => sourceCard(page, source))),
        folded("Dismissed questions", dismissed),
        folded("Your corrections", corrected.map((one) => correctionCard(page, one))),
        h("p", { class: "muted small" }, method, sources.length > 0 && " Select a statement in the article to correct its speaker."),
      ),
    ),
  );
}
