// The overview, the article and the strongest-first list. Follows card.js in one module.

const UNSAVED = "biascore.unsaved";

function inTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // The keeper tells the visitor when storage is refused.
  }
}

class Desk {
  constructor(parent) {
    this.root = el("div", { class: "biascore desk" });
    this.card = el("section", { class: "card", "aria-label": "Selected sentence", "aria-live": "polite", tabindex: -1 });
    this.offers = el("div", { class: "offers" });
    this.index = null;
    this.unsaved = new Map(JSON.parse(inTab((storage) => storage.getItem(UNSAVED)) ?? "[]"));
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    parent.append(this.root);
  }

  get sentence() {
    return this.sentences[this.index];
  }

  // What is typed on a card, as `text` or `note`, is kept by its sentence until it is saved.
  typed(field, sentence = this.sentence) {
    return this.unsaved.get(`${field} ${sentence?.text}`) ?? null;
  }

  keep(field, value, sentence = this.sentence) {
    if (value === null) this.unsaved.delete(`${field} ${sentence.text}`);
    else this.unsaved.set(`${field} ${sentence.text}`, value);
    inTab((storage) => storage.setItem(UNSAVED, JSON.stringify([...this.unsaved])));
  }

  update({ data, setStateValue, setTriggerValue }) {
    Object.assign(this, { data, setState: setStateValue, send: setTriggerValue });
    this.root.classList.remove("busy");
    const drawn = JSON.stringify(data.view);
    if (drawn !== this.drawn) {
      const before = this.drawn && this.sentence;
      const sameArticle = data.article === this.article;
      const hadFocus = this.root.matches(":focus-within");
      Object.assign(this, { drawn, article: data.article, sentences: data.view.paragraphs.flat() });
      this.index = before && sameArticle ? Math.min(this.index, this.sentences.length - 1) : null;
      const { text, inserted } = this.sent ?? {};
      if (inserted !== undefined && data.edits > this.edits) this.keep("text", null, { text });
      for (const sentence of this.sentences) {
        if (sentence.note === this.typed("note", sentence)?.trim()) this.keep("note", null, sentence);
      }
      this.edits = data.edits;
      this.draw();
      this.select(this.index, { focus: hadFocus });
    }
    this.drawOffers();
  }

  act(kind, more) {
    const { start, text, status, note } = this.sentence;
    if (kind === "edit" && more.inserted === text) return this.edit(null);
    if (kind === status && more.note.trim() === note) return;
    this.sent = { text, ...more };
    this.root.classList.add("busy");
    setTimeout(() => this.root.classList.remove("busy"), 4000); // A refused action redraws nothing.
    this.send("action", { kind, start, text, ...more });
  }

  edit(text) {
    this.keep("text", text);
    this.drawCard();
    (this.card.querySelector("textarea") ?? this.card).focus({ preventScroll: true });
  }

  close() {
    const node = this.nodes[this.index];
    this.select(null);
    node?.focus({ preventScroll: true });
  }

  select(index, { reveal = false, focus = false } = {}) {
    this.index = index;
    this.nodes.forEach((node, at) => {
      node.setAttribute("aria-pressed", at === index);
      node.tabIndex = at === (index ?? 0) || isOpen(this.sentences[at]) ? 0 : -1;
    });
    this.root.querySelectorAll("[data-index]").forEach((node) => node.classList.toggle("current", +node.dataset.index === index));
    this.root.classList.toggle("has-selection", index !== null);
    this.drawCard();
    if (index === null) return;
    if (focus) this.nodes[index].focus({ preventScroll: true });
    if (reveal) this.nodes[index].scrollIntoView({ block: "nearest" });
    const { start, text, voice } = this.sentence;
    if (isOpen(this.sentence) && voice === "writer") this.setState("selected", { start, text });
  }

  step(direction) {
    const open = this.sentences.flatMap((sentence, index) => (isOpen(sentence) ? [index] : []));
    if (direction < 0) open.reverse();
    const next = open.find((index) => this.index !== null && (index - this.index) * direction > 0) ?? open[0];
    if (next !== undefined) this.select(next, { reveal: true });
  }

  onKey(event) {
    if (event.key === "Escape") return this.close();
    if (event.target.matches("input, textarea")) return event.stopPropagation(); // Streamlit has one-letter shortcuts.
    const at = this.nodes.indexOf(event.target);
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (at < 0) return;
    if (move && this.nodes[at + move]) this.select(at + move, { reveal: true, focus: true });
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (at === this.index) this.card.focus({ preventScroll: true });
    else this.select(at, { reveal: true });
    event.preventDefault();
  }

  drawCard() {
    this.offered = undefined;
    this.card.replaceChildren(...cardOf(this.sentence, this, this.offers));
    this.drawOffers();
  }

  drawOffers() {
    const offered = JSON.stringify(this.data.offers);
    if (offered === this.offered) return;
    this.offered = offered;
    this.offers.replaceChildren(...(this.sentence ? offersOf(this.sentence, this.data.offers, this) : []));
  }

  draw() {
    const { view, legend } = this.data;
    this.nodes = [];
    const paragraphs = view.paragraphs.map((sentences) => el("p", {}, sentences.map((sentence) => [sentence.gap, this.sentenceNode(sentence)])));
    const key = legend.map((entry) => el("span", { class: entry.classes, "data-mark": entry.mark }, entry.label));
    const none = !this.sentences.some(isOpen) && "true";
    const steps = el("div", { class: "row steps" }, button("← Previous flag", () => this.step(-1), { disabled: none }), button("Next flag →", () => this.step(1), { class: "primary", disabled: none }));
    this.root.replaceChildren(
      this.overview(),
      el(
        "div",
        { class: "columns" },
        el("div", { class: "sheet" }, el("div", { class: "legend", role: "group", "aria-label": "Legend" }, key), el("article", { class: "article" }, paragraphs)),
        el("aside", {}, el("div", { class: "tools" }, steps, this.card), this.ranking()),
      ),
    );
  }

  sentenceNode(sentence) {
    const index = this.nodes.length;
    const runs = sentence.runs.map((run) => el("span", { class: `${run.loaded ? "loaded" : ""} ${run.quoted ? "in-quotation" : ""}`.trim() }, run.text));
    const description = sentence.status !== "plain" && `${sentence.verdict}, ${sentence.chance}`;
    const attributes = { class: `sentence ${looks(sentence)}`, role: "button", "data-mark": sentence.mark, "aria-description": description };
    this.nodes.push(el("span", { ...attributes, onclick: () => this.select(index, { reveal: true }) }, runs));
    return this.nodes[index];
  }

  overview() {
    const { view, caution } = this.data;
    const most = Math.max(1, ...view.types.map((type) => type.writer + type.quoted));
    const bar = (number, voice) => number > 0 && el("span", { class: `bar flagged ${voice}`, style: `width:${(85 * number) / most}%` });
    const bars = view.types.map((type) => [
      el("span", {}, type.name),
      el("span", { class: "bars", title: `${type.writer} in the writer's words, ${type.quoted} quoted` }, bar(type.writer, "writer"), bar(type.quoted, "quoted"), el("span", {}, type.writer + type.quoted)),
    ]);
    const cells = this.sentences.map((sentence, index) =>
      el("span", {
        class: isOpen(sentence) ? `cell ${looks(sentence)}` : "cell",
        style: `flex-grow:${sentence.text.length}`,
        title: `Sentence ${index + 1}: ${sentence.verdict}`,
        "data-index": index,
        onclick: () => this.select(index, { reveal: true }),
      }),
    );
    const places = this.sentences.flatMap((sentence, index) => (isOpen(sentence) ? [index + 1] : []));
    return el(
      "section",
      { class: "overview" },
      el("div", {}, el("h2", {}, view.headline), el("p", {}, view.detail), view.progress && el("p", { class: "progress" }, view.progress), el("p", { class: "muted small" }, caution)),
      bars.length > 0 && el("div", {}, el("h4", {}, "Flags by type"), el("div", { class: "chart" }, bars)),
      el(
        "div",
        { class: "wide" },
        el("div", { class: `strip ${cells.length > 150 ? "dense" : ""}`, role: "img", "aria-label": `Flags fall at sentences: ${places.join(", ") || "none"}` }, cells),
        el("div", { class: "ends muted small" }, el("span", {}, "Start"), el("span", {}, "Where the flags fall"), el("span", {}, "End")),
      ),
    );
  }

  ranking() {
    const open = this.sentences.map((sentence, index) => ({ ...sentence, index })).filter(isOpen);
    if (!open.length) return null;
    open.sort((a, b) => b.probability - a.probability);
    const rows = open.map((sentence) =>
      el(
        "li",
        {},
        button([el("strong", { class: looks(sentence) }, sentence.chance), el("span", {}, sentence.text)], () => this.select(sentence.index, { reveal: true, focus: true }), { "data-index": sentence.index }),
      ),
    );
    return el("section", { class: "ranking" }, el("h4", {}, "Strongest first"), el("ol", {}, rows));
  }
}

export default function (component) {
  component.parentElement.desk ??= new Desk(component.parentElement);
  component.parentElement.desk.update(component);
}
