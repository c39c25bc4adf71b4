// The cards beside the article, and the summary above them.

const asksForEdit = (item) => item.status === "open" && !item.quoted && item.finding?.fixes.length === 0;

function fixButtons(page, item) {
  const { finding } = item;
  if (item.status !== "open" || typed.get(editKey(item.sentence)) !== null) return null;
  const edit = () => {
    page.select(item, "card");
    page.startEditing(item.sentence);
  };
  if (asksForEdit(item)) return button("Edit sentence", edit);
  return finding.fixes.map((fix, index) =>
    button(fix || "Delete", () => page.settle(item, { kind: "fix", replacement: fix }), {
      class: classes("fix", !index && "first", !fix && "delete"),
      "aria-label": fix ? `Replace “${finding.text}” with “${fix}”` : `Delete “${finding.text}”`,
    }),
  );
}

function decisionButton(page, item) {
  const decide = (label, verdict) => button(label, () => page.act(item, { kind: "decide", verdict }), { class: "quiet" });
  if (!item.finding && item.sentence.status === "marked") return decide("Remove mark", null);
  if (item.status === "open") return button("Dismiss", () => page.settle(item, { kind: "decide", verdict: "dismissed" }), { class: "quiet" });
  if (item.status !== "dismissed") return item.finding || isOpenSentence(item.sentence) ? null : decide("Mark as biased", "marked");
  const wholeSentence = item.sentence.stands_alone && item.sentence.status === "dismissed";
  return button("Reopen", () => page.act(wholeSentence ? sentenceItem(item.sentence) : item, { kind: "decide", verdict: null }), { class: "quiet" });
}

function noteBox(page, item) {
  const key = noteKey(item);
  return h("input", {
    type: "text",
    "aria-label": "Note",
    placeholder: "Note for the reporter",
    value: typed.get(key) ?? item.note,
    onInput: ({ target }) => page.type(key, target.value),
    onChange: () => page.saveNotes(),
  });
}

function editor(page, sentence) {
  const key = editKey(sentence);
  const save = () => page.act(sentenceItem(sentence), { kind: "edit", inserted: typed.get(key), clears: [key, typed.get(key)] });
  return [
    h("textarea", { rows: 5, "aria-label": "Edit the sentence", value: typed.get(key), onInput: ({ target }) => page.type(key, target.value), onKeyDown: (event) => isSubmitKey(event) && save() }),
    h("div", { class: "row" }, button("Save and recheck", save, { class: "primary" }), button("Cancel", () => page.type(key, null), { class: "quiet" })),
  ];
}

function verdictOf(page, { sentence, finding }) {
  const type = sentence.kind && (sentence.types.length ? ` Bias type: ${sentence.kind}.` : " No clear bias type.");
  const says = `${finding ? "This sentence" : "Verdict"}: ${sentence.verdict.toLowerCase()}.${type}`;
  return h(
    "details",
    { class: "verdict" },
    h("summary", {}, says),
    sentence.types.map((kind) => h("p", {}, kind.meaning)),
    h("p", {}, `The model puts the chance that this sentence is biased at ${sentence.chance}.`),
    button("Compare two research models on it", () => page.send({ kind: "attention", text: sentence.text }), { class: "link" }),
  );
}

function moreActions(page, item) {
  const { finding, sentence } = item;
  const isOpen = finding && item.status === "open";
  const fixAll = () => page.settle(item, { kind: "fix", replacement: finding.fixes[0], all: true });
  return h(
    "div",
    { class: "row links" },
    isOpen && finding.alike > 1 && finding.fixes.length > 0 && button(`Fix all ${finding.alike} like this`, fixAll, { class: "link" }),
    !asksForEdit(item) && button("Edit sentence", () => page.startEditing(sentence), { class: "link" }),
    isOpen && button("Always allow this term", () => page.send({ kind: "allow", text: finding.text }), { class: "link" }),
  );
}

// The open card gives the whole sentence, since the article may be scrolled elsewhere.
function wordingOf({ finding, sentence }, whole) {
  if (!finding) return sentence.text;
  if (!whole) return [finding.before, h("strong", {}, finding.text), finding.after];
  return sentence.runs.map((run) => (run.finding === finding.start ? h("strong", {}, run.text) : run.text));
}

function card(page, item) {
  const { finding, sentence } = item;
  const selected = item === page.selected;
  const editing = typed.get(editKey(sentence)) !== null && (selected || (!finding && page.selected?.sentence !== sentence));
  const unsaved = editing && typed.get(editKey(sentence)) !== sentence.text;
  const tag = unsaved ? "edit not saved" : finding ? `${finding.is_rule ? "rule, " : ""}${finding.clear ? "clear" : "mild"} case` : "";
  const title = finding?.title ?? (sentence.status === "plain" ? "Sentence" : sentence.verdict);
  const onClick = (event) => !selected && !event.target.closest("button, textarea") && page.select(item, "article");
  return h(
    "li",
    { key: item.id, class: classes("card", selected && "selected", item.status), "data-reason": item.reason, "data-card": item.key, onClick },
    h(
      "div",
      { class: "head" },
      button(title, () => page.select(item, "article"), { class: "title", "aria-expanded": selected }),
      h("span", { class: classes("tag", unsaved && "unsaved") }, tag),
      selected && button("×", () => page.select(null), { class: "quiet close", "aria-label": "Close" }),
    ),
    h("p", { class: "wording" }, wordingOf(item, selected && !editing)),
    selected && finding && h("p", { class: "message" }, finding.message),
    !selected && item.note && h("p", { class: "muted small" }, `Note: ${item.note}`),
    editing ? editor(page, sentence) : h("div", { class: "row" }, finding && fixButtons(page, item), decisionButton(page, item)),
    selected && !editing && [noteBox(page, item), moreActions(page, item), verdictOf(page, item), finding && h("p", { class: "source muted small" }, finding.source)],
  );
}

// Typed wording whose sentence has changed in another way since, as by an undo.
function strandedCard(page, key) {
  return h(
    "li",
    { key, class: "card" },
    h("div", { class: "head" }, h("strong", {}, "Your wording"), h("span", { class: "tag unsaved" }, "edit not saved")),
    h("p", { class: "muted small" }, "Its sentence has changed since you typed this. Copy what you need."),
    h("textarea", { rows: 4, readOnly: true, "aria-label": "Wording that was not saved", value: typed.get(key) }),
    button("Discard", () => page.type(key, null), { class: "quiet" }),
  );
}

function group(page, name, title, items) {
  if (!items.length) return null;
  const open = page.groups.has(name) || items.includes(page.selected);
  const toggle = (event) => {
    event.preventDefault();
    page.groups[open ? "delete" : "add"](name);
    page.select(items.includes(page.selected) ? null : page.selected);
  };
  return h("details", { key: name, class: `group ${name}`, open }, h("summary", { onClick: toggle }, `${title} (${items.length})`), open && h("ul", {}, items.map((item) => card(page, item))));
}

function sidePanel(page) {
  const { view, caveats } = page.review;
  const shown = page.items.filter((item) => page.passesFilter(item));
  const isListed = (item) => (item.status === "open" && !item.quoted) || (item.status === "plain" && (item === page.selected || item.note));
  const isEdited = (item) => !item.finding && typed.get(editKey(item.sentence)) !== null && page.selected?.sentence !== item.sentence;
  const own = page.items.filter((item) => (shown.includes(item) && isListed(item)) || isEdited(item));
  const rest = shown.filter((item) => !own.includes(item));
  const none = !page.walk().length;
  const chip = ({ reason, title, count }) =>
    button([h("span", { class: "dot" }), `${title} `, h("b", {}, count)], () => page.filterBy(reason), { class: "chip", "data-reason": reason, "aria-pressed": page.filter === reason });
  return h(
    "aside",
    { "aria-label": "Findings" },
    h("div", { class: "summary" }, h("p", { class: "overall" }, view.verdict), h("div", { class: "row chips", role: "group", "aria-label": "Show one reason" }, view.reasons.map(chip))),
    h(
      "div",
      { class: "row steps" },
      button("← Previous", () => page.step(-1), { disabled: none, title: "Left arrow, or K" }),
      button("Next →", () => page.step(1), { disabled: none, title: "Right arrow, or J" }),
    ),
    h(
      "div",
      { class: "list" },
      h("ul", {}, page.stranded().map((key) => strandedCard(page, key)), own.map((item) => card(page, item))),
      !own.length && view.all_clear && h("p", { class: "muted" }, view.all_clear),
      group(page, "quotations", "In quotations, not counted", rest.filter((item) => item.status === "open")),
      group(page, "closed", "Dismissed or allowed", rest.filter((item) => item.status === "dismissed" || item.status === "allowed")),
      h("details", { class: "group caveats" }, h("summary", {}, "How far to trust this"), caveats.map((caveat) => h("p", {}, caveat))),
    ),
  );
}
