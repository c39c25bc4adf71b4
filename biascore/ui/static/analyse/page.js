// The state of the Analyse page, and what a visitor can do to it.

const OPENS_AN_ARTICLE = ["analyse", "example", "file", "earlier"];
const STEP_KEYS = { arrowright: 1, j: 1, arrowleft: -1, k: -1 };

class Page {
  constructor(parent) {
    this.root = parent.appendChild(document.createElement("div"));
    this.outbox = new Outbox();
    this.draft = tab.get("draft") ?? "";
    Object.assign(this, { items: [], selection: null, place: null, filter: null, groups: new Set(), panel: null, notice: null, search: "" });
  }

  get review() {
    return this.data.review;
  }

  get wholeKey() {
    return `whole ${this.review?.id}`;
  }

  get isNarrow() {
    return getComputedStyle(this.root.querySelector("aside")).position === "static";
  }

  update({ data, setStateValue }) {
    const [before, noted] = [this.data, this.selected && noteKey(this.selected)];
    this.data = data;
    if (data.review?.id !== before?.review?.id) Object.assign(this, { selection: null, place: null, filter: null });
    this.outbox.receive(data, setStateValue).forEach((action) => this.finish(action));
    if (data.restored && !before?.restored) this.resume();
    this.draw();
    if (noted) this.carryNote(noted);
  }

  // A note is filed under its sentence, which a fix may have changed while it was being typed.
  carryNote(key) {
    const note = typed.get(key);
    if (note === null || !this.selected || this.items.some((item) => noteKey(item) === key)) return;
    typed.set(key, null);
    this.type(noteKey(this.selected), note);
  }

  resume() {
    const { problem, model } = replyTo(0, this.data);
    if (problem) this.complain(problem, model);
    // The first release kept the analysed text in the draft box too.
    if (this.draft.replaceAll("\r\n", "\n") === this.review?.text.replaceAll("\r\n", "\n")) this.setDraft("");
    this.composing = Boolean(this.draft.trim()) && tab.get("composing") !== "no";
    this.draw();
    this.saveNotes();
    this.saveRules();
  }

  finish(action) {
    const { reply } = action;
    if (reply.problem) {
      if (action.kind === "rules") this.panel = "style";
      return this.complain(reply.problem, reply.model);
    }
    // What was typed after the action left is still unsaved.
    if (action.clears && JSON.stringify(typed.get(action.clears[0])) === JSON.stringify(action.clears[1])) typed.set(action.clears[0], null);
    if (action.kind === "analyse" && action.text === this.draft) this.setDraft("");
    if (OPENS_AN_ARTICLE.includes(action.kind)) this.compose(false);
    if (action.data && action.name === this.review?.original) tab.set("original", JSON.stringify({ name: action.name, data: action.data }));
    if (action.kind === "erase") {
      typed.clear();
      tab.set("original", null);
      this.setDraft("");
    }
    if (reply.download) saveFile(reply.download);
    if (reply.notice) this.tell(reply.notice);
  }

  send(action) {
    this.notice = null;
    this.outbox.add(action);
    this.draw();
  }

  act(item, action) {
    this.send({ ...action, ...addressOf(item), edits: this.review.edits });
  }

  // Fixing or dismissing the selected item goes on to the next, without moving the page.
  settle(item, action) {
    this.saveNotes();
    const goesOn = item === this.selected;
    if (goesOn) {
      const next = this.neighbour(1);
      this.selection = this.items.indexOf(next) > this.items.indexOf(item) ? addressOf(next) : null;
    }
    this.act(item, action);
    if (goesOn) this.revealCard();
  }

  async upload(kind, file) {
    const { bytes } = this.data.limits;
    if (file.size > bytes) return this.complain(`${file.name} is larger than ${Math.round(bytes / 1e6)} MB, which is the limit. Save a copy without pictures, or paste its text.`);
    const data = await asBase64(file).catch(() => null);
    if (data === null) return this.complain(`${file.name} could not be opened. Choose it again.`);
    this.send({ kind, name: file.name, data });
  }

  saveNotes() {
    for (const item of this.items) {
      const key = noteKey(item);
      const note = typed.get(key);
      const isSent = this.outbox.actions.some(({ clears }) => clears?.[0] === key && clears[1] === note);
      if (note !== null && !isSent) this.act(item, { kind: "decide", note, clears: [key, note] });
    }
  }

  saveRules() {
    const rows = typed.get("rules");
    if (rows) this.send({ kind: "rules", rows, clears: ["rules", rows] });
  }

  type(key, value) {
    typed.set(key, value);
    this.draw();
  }

  setDraft(text) {
    this.draft = text;
    tab.set("draft", text);
  }

  compose(composing) {
    this.composing = composing;
    tab.set("composing", composing ? "yes" : "no");
    this.draw();
  }

  startEditing(sentence) {
    typed.set(`article ${editKey(sentence)}`, this.review.id);
    this.type(editKey(sentence), typed.get(editKey(sentence)) ?? sentence.text);
    this.root.querySelector(".card.selected textarea")?.focus({ preventScroll: true });
  }

  stranded() {
    const standing = new Set(this.items.map((item) => editKey(item.sentence)));
    const saving = new Set(this.outbox.actions.map((action) => action.clears?.[0]));
    return [...typed.entries.keys()].filter((key) => typed.get(`article ${key}`) === this.review.id && !standing.has(key) && !saving.has(key));
  }

  unsavedEdits() {
    const isChanged = (item) => !item.finding && (typed.get(editKey(item.sentence)) ?? item.text) !== item.text;
    return this.items.filter(isChanged).length + this.stranded().length;
  }

  show(panel) {
    if (this.panel === "style") this.saveRules();
    this.saveNotes();
    Object.assign(this, { panel, confirming: false });
    this.draw();
  }

  confirm(confirming) {
    this.confirming = confirming;
    this.draw();
  }

  searchFor(search) {
    this.search = search;
    this.draw();
  }

  tell(text) {
    this.notice = text && { text };
    this.draw();
  }

  complain(text, model = false) {
    this.notice = { text, model, isProblem: true };
    this.draw();
  }

  passesFilter(item) {
    return !this.filter || item === this.selected || (item.reason === this.filter && !item.quoted);
  }

  filterBy(reason) {
    this.filter = this.filter === reason ? null : reason;
    this.place = null;
    this.select(null);
  }

  // Next and previous go through the writer's own findings, and through quoted ones once they show.
  walk() {
    return this.items.filter((item) => item.status === "open" && this.passesFilter(item) && (!item.quoted || this.groups.has("quotations")));
  }

  neighbour(direction, among = this.walk()) {
    const ordered = direction > 0 ? among : among.toReversed();
    const here = this.items.indexOf(this.selected);
    // With no card open, the walk goes on from where the last one was.
    const isBeyond = (item) => (here >= 0 ? (this.items.indexOf(item) - here) * direction > 0 : this.place !== null && (item.start - this.place) * direction >= 0);
    return ordered.find(isBeyond) ?? ordered[0];
  }

  step(direction, among) {
    const next = this.neighbour(direction, among);
    if (next) this.select(next, "article");
  }

  // `reveal` says what to bring into view: the place in the article too, or only the card.
  select(item, reveal) {
    this.saveNotes();
    this.selection = item ? addressOf(item) : null;
    this.draw();
    if (!item || !reveal) return;
    if (reveal === "article" || this.isNarrow) this.root.querySelector(`[data-place="${item.key}"]`).scrollIntoView({ block: "nearest" });
    this.revealCard();
  }

  revealCard() {
    const list = this.root.querySelector(".list");
    const [card, frame] = [this.root.querySelector(".card.selected"), list].map((node) => node?.getBoundingClientRect());
    if (card && !this.isNarrow) list.scrollTop += Math.min(card.top - frame.top, Math.max(0, card.bottom - Math.min(frame.bottom, innerHeight) + 8));
  }

  onKey(event) {
    const target = event.composedPath()[0];
    if (target.matches?.("input, textarea, select")) return event.stopPropagation(); // Streamlit has one-letter shortcuts.
    if (!this.items.length || this.panel || !this.root.querySelector("aside") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (sourcesState(this).shown) return event.key === "Escape" && changeSources(this, { lit: null, chosen: null });
    if (event.key === "Escape") return this.select(null);
    const direction = STEP_KEYS[event.key.toLowerCase()];
    if (!direction) return;
    event.preventDefault();
    this.step(direction, event.shiftKey ? this.items.filter((item) => !item.finding) : undefined);
  }

  toolbar() {
    const { view, edits, can_redo } = this.review;
    const unsaved = this.unsavedEdits();
    return h(
      "header",
      { class: "toolbar" },
      h("div", { class: "headline", role: "status" }, h("h1", {}, view.headline), h("span", { class: "progress muted small" }, view.progress), unsaved > 0 && h("span", { class: "tag unsaved" }, `${counted(unsaved, "edit")} not saved`)),
      h(
        "div",
        { class: "row tools" },
        edits > 0 && button("Undo", () => this.send({ kind: "undo" }), { class: "quiet", title: "Take back the last change to the text" }),
        can_redo && button("Redo", () => this.send({ kind: "redo" }), { class: "quiet" }),
        button("Articles", () => this.show("articles"), { class: "quiet" }),
        button("House style", () => this.show("style"), { class: "quiet" }),
        button("Settings", () => this.show("settings"), { class: "quiet" }),
        button("Hand it back", () => this.show("export"), { class: "primary" }),
      ),
    );
  }

  body() {
    if (!this.data.restored && JSON.parse(tab.get("saved"))?.review) return h("p", { class: "muted" }, "Opening your review…");
    if (!this.review || this.composing) return intakeOf(this);
    if (typed.get(this.wholeKey) !== null) return wholeTextEditor(this);
    const reread = this.review.lacks_findings && button("Read it with the default model", () => this.send({ kind: "models", detector: "biascore", types: "biascore" }), { class: "link" });
    const { warnings } = this.review.view;
    return [this.toolbar(), warnings.length > 0 && h("p", { class: "warning" }, warnings.join(" "), " ", reread), viewSwitch(this), sourcesState(this).shown ? sourcesColumns(this) : h("div", { class: "columns" }, articleOf(this), sidePanel(this))];
  }

  draw() {
    this.items = this.review ? itemsOf(this.review, this.outbox.actions) : [];
    this.selected = this.selection && (locate(this.items, this.selection) ?? successor(this.items, this.selected));
    this.place = this.selected?.start ?? this.place;
    this.selection = this.selected ? addressOf(this.selected) : null;
    if (!this.review?.view.reasons.some(({ reason }) => reason === this.filter)) this.filter = null;
    const onDrop = (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.upload(this.panel === "style" ? "rules-file" : "file", event.dataTransfer.files[0]);
    };
    const onDragOver = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
    const unkept = tab.refused.size > 0 && h("p", { class: "warning", role: "alert" }, "This browser would not store your work, so a reload would lose it. Download the review as JSON to keep it.");
    const attributes = { class: classes("biascore page", this.selected && "has-selection"), "aria-busy": this.outbox.actions.length > 0, onDrop, onDragOver };
    render(h("div", attributes, unkept, h("div", {}, this.body()), !this.panel && noticeOf(this), dialogOf(this)), this.root);
  }
}

export default function (component) {
  const page = (component.parentElement.page ??= new Page(component.parentElement));
  page.update(component);
  page.listener ??= (event) => page.onKey(event);
  document.body.addEventListener("keydown", page.listener);
  const watcher = page.outbox.resendOnReconnecting();
  return () => {
    document.body.removeEventListener("keydown", page.listener);
    watcher.disconnect();
  };
}
