// The cards beside the article, and the summary above them.

const CONTEXT_CHARACTERS = 32;
const KEYS = [
  ["J", "next"],
  ["K", "back"],
  ["F", "first fix"],
  ["D", "dismiss"],
  ["N", "note"],
  ["E", "edit"],
  ["Esc", "leave the text"],
];

function fixButtons(page, item) {
  const { fixes, text } = item.finding;
  if (!fixes.length) return !item.finding.quoted && button("Reword it", () => page.enterText(item));
  return fixes.map(({ replacement }, index) =>
    button(
      replacement || "Delete",
      () => page.fix(item.id, replacement),
      classes("fix", !index && "first", !replacement && "delete"),
      {
        "aria-label": replacement ? `Replace “${text}” with “${replacement}”` : `Delete “${text}”`,
      },
    ),
  );
}

function decisionButton(page, item) {
  const quiet = (label, act) => button(label, act, "quiet");
  if (item.status === "dismissed") return quiet("Reopen", () => page.reopen(item));
  if (item.decided.length) return quiet("Remove mark", () => page.reopen(item));
  if (item.status === "open") return quiet("Dismiss", () => page.dismiss(item));
  if (!item.sentence) return quiet("Remove note", () => page.decide(item, { note: "" }));
  return !item.finding && quiet("Mark as biased", () => page.decide(item, { verdict: "marked" }));
}

function moreActions(page, item) {
  const { finding } = item;
  const replacement = finding.fixes[0]?.replacement;
  const count = finding.fixes.length && alike(page, item, replacement).length;
  const fixAll = replacement ? `Fix all ${count} with “${replacement}”` : `Fix all ${count} by deleting`;
  return html`<div class="row links">
    ${count > 1 && button(fixAll, () => page.fix(item.id, replacement, count), "link")}
    ${button("Always allow this term", () => allowTerm(page, finding), "link")}
  </div>`;
}

// An answer is for one text, so it goes with any change to that.
function recastOf(page, item) {
  const { recaster } = page.data;
  if (!recaster || item.finding.quoted) return null;
  const { doc } = page.view.state;
  const ask = async () => {
    const [text, recast] = [doc.toString(), { id: item.id, doc }];
    page.set({ recast, notice: null });
    const request = { ...page.request(), ...toPython(text, { start: item.start }) };
    await page.attempt(async () => (recast.change = fromPython(text, await page.ask("recast", request))));
    page.set({ recast: recast.change || page.recast !== recast ? page.recast : null });
  };
  if (page.recast?.id !== item.id || page.recast.doc !== doc)
    return hint(button("Suggest a recast", ask, "link"), ` Sends this paragraph to ${recaster.host}.`);
  if (!page.recast.change) return hint(`Asking ${recaster.model}…`);
  const { start, end, inserted } = page.recast.change;
  const changes = repairs(page.view.state, start, end, inserted);
  const use = () =>
    page.view.state.doc === doc && page.settle(item, () => page.view.dispatch({ changes, userEvent: "fix" }));
  return html`${hint(`Recast by ${recaster.model}. Check that it means the same.`)}
    <p class="wording">${inserted}</p>
    <div class="row">${button("Use it", use)}${button("Discard", () => page.set({ recast: null }), "quiet")}</div>`;
}

function sentenceVerdict(page, { sentence, finding }) {
  const type = sentence.kind && (sentence.meanings.length ? ` Bias type: ${sentence.kind}.` : " No clear bias type.");
  const text = page.view.state.sliceDoc(sentence.start, sentence.end);
  return html`<details class="verdict">
    <summary>${finding ? "This sentence" : "Verdict"}: ${sentence.verdict.toLowerCase()}.${type}</summary>
    ${sentence.meanings.map((meaning) => html`<p>${meaning}</p>`)}
    <p>The model puts the chance that this sentence is biased at ${sentence.chance}.</p>
    ${button("Compare two research models on it", () => page.compare(text), "link")}
  </details>`;
}

function wordingOf(page, item) {
  const slice = (start, end) => page.view.state.sliceDoc(start, end);
  if (item.question) return html`<strong>${item.question.message}</strong>`;
  if (item.start === item.end) return html`<del>${shorten(item.mark.text, 300)}</del>`;
  if (item.kind === "sentence") return shorten(slice(item.start, item.end), 300);
  const line = page.view.state.doc.lineAt(item.start);
  const { start, end } = item.sentence ?? { start: line.from, end: line.to };
  const reach = item === page.selected ? 4 * CONTEXT_CHARACTERS : CONTEXT_CHARACTERS;
  const before =
    item.start - reach > start
      ? slice(item.start - reach, item.start).replace(/^\S*\s?/, "…")
      : slice(start, item.start);
  const after =
    item.end + reach < end ? slice(item.end, item.end + reach).replace(/\s?\S*$/, "…") : slice(item.end, end);
  return html`${before}<strong>${slice(item.start, item.end)}</strong>${after}`;
}

function headingOf({ finding, sentence, question, decided, status, start, end }) {
  if (question) return ["Question", ""];
  if (finding) return [finding.title, finding.rule ? "rule" : ""];
  const title = status === "dismissed" ? "Dismissed" : decided.length ? "Marked by you" : null;
  if (sentence) return [title ?? (status === "open" ? sentence.verdict : "Sentence"), ""];
  return [title ?? "Note", start === end ? "its words were deleted" : ""];
}

function card(page, item) {
  const { finding, mark, id } = item;
  const selected = item === page.selected;
  const [title, tag] = headingOf(item);
  const open = () => page.select(id, { reveal: true, focus: true });
  const onClick = ({ target }) => !selected && !target.closest("button") && open();
  return html`<li key=${id} class=${classes("card", selected && "selected", item.status)} tabindex="-1"
    data-reason=${finding?.reason} onClick=${onClick}>
    <div class="head">
      ${button(title, open, "title", { "aria-expanded": selected })}
      <span class="tag">${tag}</span>
      ${isSerious(item) && html`<span class="tag serious">Serious</span>`}
      ${selected && button("×", () => page.select(null, { focus: true }), "quiet close", { "aria-label": "Close" })}
    </div>
    <p class="wording">${wordingOf(page, item)}</p>
    ${selected && finding && html`<p>${finding.message}</p>`}
    ${!selected && mark?.note && html`<p class="note small">Note: ${mark.note}</p>`}
    <div class="row">${finding && item.status === "open" && fixButtons(page, item)}${decisionButton(page, item)}</div>
    ${selected && item.question && excerptList(page, item.question.evidence)}
    ${
      selected &&
      !item.question &&
      html`
      <textarea rows="1" aria-label="Note" placeholder="Note for the reporter" maxlength=${page.data.limits.note}
        value=${mark?.note ?? ""} onInput=${({ target }) => page.decide(item, { note: target.value }, "note")} />
      ${finding && item.status === "open" && moreActions(page, item)}
      ${finding && item.status === "open" && recastOf(page, item)}
      ${item.sentence && sentenceVerdict(page, item)}
      ${finding && html`<p class="source muted small">${finding.source}</p>`}`
    }
  </li>`;
}

function foldedCards(page, name, title) {
  const items = page.cards(name);
  const open = page.unfolded.has(name) || items.includes(page.selected);
  const toggle = (event) => {
    event.preventDefault();
    page.unfolded[open ? "delete" : "add"](name);
    page.select(items.includes(page.selected) ? null : page.selection);
  };
  return (
    items.length > 0 &&
    html`<details key=${name} class="group ${name}" open=${open}>
    <summary onClick=${toggle}>${title} (${items.length})</summary>
    ${open && html`<ul>${items.map((item) => card(page, item))}</ul>`}
  </details>`
  );
}

function reasonChips(page) {
  const open = page.items.filter((item) => item.finding && item.status === "open" && !isMinor(item));
  const reasons = [...new Set(open.map(({ finding }) => finding.reason))].sort();
  if (!reasons.includes(page.filter)) page.filter = null;
  return reasons.map((reason) => {
    const found = open.filter(({ finding }) => finding.reason === reason);
    const label = html`<span class="dot" />${found[0].finding.title} <b>${found.length}</b>`;
    const choose = () => page.set({ filter: page.filter === reason ? null : reason, selection: null, place: null });
    return button(label, choose, "chip", {
      key: reason,
      "data-reason": reason,
      "aria-pressed": page.filter === reason,
    });
  });
}

function findingsPanel(page) {
  const { check } = page;
  const chips = reasonChips(page);
  const [main, walk] = [page.cards("main"), page.walk()];
  const place = walk.indexOf(page.selected) + 1;
  const step = (label, direction) => button(label, () => page.step(direction), "repeats", { disabled: !walk.length });
  return html`<aside aria-label="Findings">
    <div class="row steps">
      ${step("← Previous", -1)}
      <span class="count small">${place ? `${place} of ${walk.length}` : `${walk.length} open`}</span>
      ${step("Next →", 1)}
      ${button("Note", () => page.writeNote(), "", { title: "Write a note on the words at the cursor" })}
    </div>
    ${page.settings.shortcuts && html`<p class="keys muted">${KEYS.map(([key, does]) => html`<span><kbd>${key}</kbd> ${does}</span> `)}</p>`}
    <div class="summary">
      ${warningsOf(page)}
      <p class="overall">${!page.trouble && check.verdict}</p>
      <div class="row chips" role="group" aria-label="Show one reason">${chips}</div>
    </div>
    <div class="list" tabindex="-1">
      <ul>${main.map((item) => card(page, item))}</ul>
      ${!main.length && !page.trouble && check.all_clear && html`<p class="all-clear muted">${check.all_clear}</p>`}
      ${foldedCards(page, "minor", "Minor or in quotations, not counted")}
      ${foldedCards(page, "closed", "Dismissed or allowed")}
      <details class="group caveats">
        <summary>How far to trust this</summary>
        <p>${check.record}</p><p>${page.data.caution}</p>
      </details>
    </div>
  </aside>`;
}

function warningsOf(page) {
  const { trouble, check, article } = page;
  const useDefault = button("Use the default model", () => page.read({ detector: null, types: null }), "link");
  const usesAnother = article.reading.detector || article.reading.types;
  const kind = article.profile === "news" && page.data.profiles[check.suggested]?.toLowerCase();
  const takeUp = () => page.changeArticle({ profile: check.suggested });
  const borrowed = article.rules.length + article.packs_off.length > 0;
  return html`
    ${
      trouble &&
      html`<p class="warning" role="alert">
      ${trouble.message} ${trouble.model && [button("Try again", () => page.read({}), "link"), " ", usesAnother && useDefault]}
    </p>`
    }
    ${check.warnings?.length > 0 && html`<p class="warning">${check.warnings.join(" ")} ${check.lacks_findings && useDefault}</p>`}
    ${kind && hint(`This reads like ${kind}. `, button(`Check it as ${kind}`, takeUp, "link"))}
    ${
      borrowed &&
      hint(
        "This review brought its own style rules, for this article only. ",
        button("Drop them", () => page.changeArticle({ rules: [], packs_off: [] }), "link"),
      )
    }`;
}
