// The Sources view: who speaks, the questions about it, and the editor's corrections.
// `page.lit` is the name of a source or the id of a question, and `page.chosen` is a position in a statement.

const OTHER_SPEAKER = "+";
const NO_STATEMENT = "-";

const sourcing = (page) => page.check.sourcing ?? { sources: [], questions: [] };
const marksOf = (page, kind) => Object.entries(page.work.marks).filter(([, mark]) => mark.kind === kind);
const openQuestions = (page) => sourcing(page).questions.filter(({ id }) => !page.work.marks[id]);

function statementsOf(page) {
  const now = (range) => moved(range, page.check.since);
  return sourcing(page).sources.flatMap(({ name, statements }) =>
    statements.map((one) => ({ ...now(one), said: now(one.said), name })),
  );
}

const statementAt = (page, at) => at !== null && statementsOf(page).find(({ start, end }) => start <= at && at <= end);

function sourceUnderlines(page) {
  const chosen = statementAt(page, page.chosen);
  const evidence = sourcing(page).questions.find(({ id }) => id === page.lit)?.evidence ?? [];
  const looks = ({ name, start }) =>
    classes("statement", name === page.lit && "lit", start === chosen?.start && "chosen");
  return [
    ...statementsOf(page).map((one) => [one, looks(one), { title: one.name }]),
    ...evidence.map((range) => [moved(range, page.check.since), "lit"]),
  ];
}

function excerptList(page, excerpts) {
  const choose = (excerpt) => {
    const place = moved(excerpt, page.check.since);
    if (page.showsSources) page.set({ chosen: place.start + 1, naming: false });
    page.reveal(place);
  };
  return html`<ul class="excerpts">${excerpts.map((one) => html`<li>${button(one.text, () => choose(one), "excerpt")}</li>`)}</ul>`;
}

function questionCard(page, { id, message, evidence }) {
  const [lit, dismissed] = [page.lit === id, page.work.marks[id]];
  return html`<li key=${id} class=${classes("card question", lit && "lit-up")}>
    <p>${message}</p>
    <div class="row">
      ${button(`${lit ? "Hide" : "Show"} the evidence`, () => page.set({ lit: lit ? null : id }), "link", { "aria-expanded": lit })}
      ${button(dismissed ? "Reopen" : "Dismiss", () => page.mark({ [id]: dismissed ? null : { kind: "question" } }), "quiet")}
    </div>
    ${lit && excerptList(page, evidence)}
  </li>`;
}

function nameForm(page, label, save) {
  return html`<form class="head" onSubmit=${onSubmit(({ name }) => name.trim() && save(name.trim().replace(/\s+/g, " ")))}>
    <input type="text" name="name" required aria-label=${label} placeholder=${label} maxlength=${page.data.limits.name} />
    <button>Save</button>
  </form>`;
}

function sourceCard(page, source) {
  const { name, words, kind } = source;
  const lit = page.lit === name;
  const others = sourcing(page).sources.filter((other) => other !== source && other.kind !== "unclear");
  const merge = (into) => {
    page.lit = into;
    if (into !== name) page.mark({ [newId()]: { kind: "merge", name, into } });
  };
  const targets = [["", "Choose…"], ...others.map((other) => [other.name])];
  return html`<li key=${name} class=${classes("card speaker-source", kind, lit && "lit-up")}>
    <div class="head">
      ${button(name, () => page.set({ lit: lit ? null : name, chosen: null }), "title", { "aria-expanded": lit })}
      <strong>${source.percent}</strong>
    </div>
    ${source.about && hint(source.about)}
    <div class="share"><span style=${{ width: `${source.share * 100}%` }} /></div>
    <p class="small">${counted(words, "word")}, ${source.quoted_words} quoted. First speaks in paragraph ${source.paragraph}.</p>
    ${source.verbs && html`<p class="small"><span class="muted">Verbs:</span> ${source.verbs}</p>`}
    ${
      lit &&
      kind !== "unclear" && [
        others.length > 0 && choice("Merge into another source", targets, "", merge),
        nameForm(page, "Rename this source", merge),
      ]
    }
    ${lit && excerptList(page, source.statements)}
  </li>`;
}

function speakerCard(page) {
  const statement = statementAt(page, page.chosen);
  if (!statement) return null;
  const reassign = (speaker) => {
    const earlier = marksOf(page, "speaker").filter(([, mark]) => overlaps(mark, statement.said));
    Object.assign(page, { chosen: null, naming: false, lit: speaker });
    page.mark({
      ...Object.fromEntries(earlier.map(([id]) => [id, null])),
      [newId()]: { kind: "speaker", ...statement.said, speaker },
    });
  };
  const choose = (value) =>
    value === OTHER_SPEAKER ? page.set({ naming: true }) : reassign(value === NO_STATEMENT ? null : value.slice(1));
  const speakers = sourcing(page).sources.map(({ name }) => [`=${name}`, name]);
  speakers.push([OTHER_SPEAKER, "Someone else…"], [NO_STATEMENT, "Nobody: this is not a statement"]);
  return html`<section class="card speaker selected" aria-label="The selected statement">
    <div class="head">
      <strong>Who says this?</strong>${button("×", () => page.set({ chosen: null }), "quiet close", { "aria-label": "Close" })}
    </div>
    <p class="wording">${statement.text}</p>
    ${choice("Speaker", speakers, page.naming ? OTHER_SPEAKER : `=${statement.name}`, choose)}
    ${page.naming && nameForm(page, "The speaker's name", reassign)}
  </section>`;
}

function correctionCard(page, [id, mark]) {
  const said = () => shorten(page.view.state.sliceDoc(mark.start, mark.end), 150) || "Its words were deleted.";
  return html`<li key=${id} class="card correction">
    <p class="wording">${mark.name ?? said()}</p>
    <div class="row">
      <strong>${mark.into ?? mark.speaker ?? "Not a statement"}</strong>
      ${button("Take back", () => page.mark({ [id]: null }), "quiet")}
    </div>
  </li>`;
}

function sourcesPanel(page) {
  const { summary, method, sources, questions } = sourcing(page);
  const open = openQuestions(page);
  const folded = (title, cards) =>
    cards.length > 0 &&
    html`<details key=${title} class="group"><summary>${title} (${cards.length})</summary><ul>${cards}</ul></details>`;
  return html`<aside aria-label="Sources">
    ${speakerCard(page)}
    <div class="list" tabindex="-1">
      ${warningsOf(page)}
      <ul>${open.map((question) => questionCard(page, question))}</ul>
      <p class="overall">${summary}</p>
      <ul>${sources.map((source) => sourceCard(page, source))}</ul>
      ${folded(
        "Dismissed questions",
        questions.filter((one) => !open.includes(one)).map((one) => questionCard(page, one)),
      )}
      ${folded(
        "Your corrections",
        [...marksOf(page, "merge"), ...marksOf(page, "speaker")].map((one) => correctionCard(page, one)),
      )}
      ${hint(method, sources.length > 0 && " Select a statement in the article to correct its speaker.")}
    </div>
  </aside>`;
}
