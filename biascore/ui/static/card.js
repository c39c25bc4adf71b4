// The card for the selected sentence. Text only ever enters the page as text nodes.

function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== "" && value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

const button = (label, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, label);
const isOpen = (sentence) => sentence.status === "flagged" || sentence.status === "marked";
const looks = (sentence) => `${sentence.status} ${sentence.strength} ${sentence.voice}`;

function typesOf(sentence) {
  if (!sentence.kind) return null;
  const lines = sentence.types.map((type) =>
    el("p", { class: "type" }, el("strong", {}, type.name), el("span", { class: "muted" }, ` ${type.chance}`), el("br"), type.meaning),
  );
  const none = el("p", { class: "type" }, el("strong", {}, sentence.kind), el("br"), "It is not clearly about any one kind of group.");
  return [el("h4", {}, "Type"), lines.length ? lines : none];
}

function wordsOf(sentence) {
  if (!sentence.kind) return null;
  const chips = sentence.words.map((word) => el("span", { class: "chip" }, word));
  return [el("h4", {}, "Loaded words"), el("p", { class: "chips" }, chips.length ? chips : "No single word is marked.")];
}

function offersOf(sentence, offers, desk) {
  if (!isOpen(sentence)) return [];
  const say = (text) => [el("h4", {}, "Calmer wording"), el("p", { class: "muted" }, text)];
  if (sentence.voice === "quoted") return say("These are a source's words, so no rewrite is offered.");
  if (offers?.start !== sentence.start || offers.text !== sentence.text) return say("Looking…");
  if (!offers.edits.length) return say(offers.problem ?? "No safe small change was found. You can edit it yourself.");
  const rows = offers.edits.map((offer) =>
    el(
      "div",
      { class: "offer" },
      el("p", {}, offer.parts.map(([tag, text]) => el(tag, {}, text)), el("br"), el("small", { class: "muted" }, `Chance of bias: ${offer.chance}`)),
      button("Apply", () => desk.act("edit", { inserted: offer.sentence }), { "aria-label": `Apply: ${offer.sentence}` }),
    ),
  );
  return [el("h4", {}, "Calmer wording"), ...rows];
}

function editorOf(sentence, desk) {
  const box = el("textarea", { rows: 5, "aria-label": "Edit the sentence", oninput: () => desk.keep("text", box.value) });
  box.value = desk.typed("text");
  const save = () => desk.act("edit", { inserted: box.value });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save();
  });
  return [box, el("div", { class: "row" }, button("Save and recheck", save, { class: "primary" }), button("Cancel", () => desk.edit(null)))];
}

function actionsOf(sentence, desk) {
  const note = el("input", { type: "text", "aria-label": "Note", placeholder: "Note (optional)", oninput: () => desk.keep("note", note.value) });
  note.value = desk.typed("note") ?? sentence.note;
  const decide = (label, kind) => button(label, () => desk.act(kind, { note: note.value }));
  const decisions = {
    flagged: [decide("Dismiss flag", "dismissed")],
    dismissed: [decide("Save note", "dismissed"), decide("Reopen", "undecided")],
    marked: [decide("Save note", "marked"), decide("Remove mark", "undecided")],
  }[sentence.status] ?? [decide("Mark as biased", "marked")];
  return [
    note,
    el("div", { class: "row" }, button("Edit sentence", () => desk.edit(sentence.text)), decisions),
    button("Compare two research models on it", () => desk.send("attention", sentence.text), { class: "link" }),
  ];
}

function cardOf(sentence, desk, offers) {
  if (!sentence) return [el("p", { class: "muted" }, "Select any sentence to see what the model makes of it. The arrow keys move between sentences.")];
  const heading = el(
    "div",
    { class: "verdict" },
    el("h3", { class: looks(sentence) }, sentence.mark && el("span", { class: "mark", "aria-hidden": "true" }, `${sentence.mark} `), sentence.verdict),
    button("×", () => desk.close(), { class: "close", "aria-label": "Close" }),
  );
  const chance = el("p", {}, el("strong", {}, sentence.chance), " chance that the wording is biased");
  const rest = desk.typed("text") === null ? [offers, actionsOf(sentence, desk)] : editorOf(sentence, desk);
  return [heading, chance, typesOf(sentence), wordsOf(sentence), rest].flat(3).filter(Boolean);
}
