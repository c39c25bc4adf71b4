// What the visitor has selected, and what the pointer and the keys do.

const DRAW_MILLISECONDS = 120; // the cards wait for a gap in typing, and the text does not
const DOUBLE_TAP_MILLISECONDS = 400;
const NOTHING_CHOSEN = {
  selection: null,
  place: null,
  filter: null,
  panel: null,
  showsSources: false,
  lit: null,
  chosen: null,
  wanted: [],
};

class Page extends Desk {
  root = document.createElement("div");
  unfolded = new Set();
  items = [];
  search = "";

  constructor() {
    super();
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    // A control that has just gone leaves the focus on the body.
    document.body.addEventListener(
      "keydown",
      (event) => this.root.isConnected && event.target.contains(this.root.getRootNode().host) && this.onKey(event),
    );
    for (const type of ["mousedown", "click", "dblclick"])
      this.root.addEventListener(type, (event) => this.actOnce(event), true);
    this.root.addEventListener(
      "dragover",
      (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    );
    this.root.addEventListener("drop", (event) => {
      const [file] = event.dataTransfer.files;
      if (!file) return;
      event.preventDefault();
      if (this.panel === "style") loadList(this, file);
      else this.openFile(file);
    });
  }

  get isNarrow() {
    return matchMedia("(max-width: 860px)").matches;
  }

  async mount({ data: [data], parentElement }) {
    this.data = data;
    if (this.root.parentNode !== parentElement) {
      parentElement.append(this.root);
      this.view.setRoot(parentElement);
      this.set({ panel: null });
    }
    await (this.started ??= this.start());
    // Another page has asked for this one.
    const { sent } = this.data;
    if (sent && sent.id !== this.lastSent) {
      this.lastSent = sent.id;
      const kept = this.store.records.get(`article ${sent.id}`);
      if (kept) this.open(kept);
      else
        this.add({ ...startingFrom(sent.text), id: sent.id, first: sent.text, reading: sent.reading, example: true });
      this.mentionKeeping();
    }
  }

  opened() {
    this.set({ ...NOTHING_CHOSEN, notice: null });
    this.root.firstChild.scrollIntoView();
    if (this.article.first !== null) this.view.contentDOM.blur();
    else if (!this.isNarrow && document.hasFocus()) this.view.focus();
  }

  set(change) {
    Object.assign(this, change);
    this.draw();
  }

  draw() {
    clearTimeout(this.drawTimer);
    if (!this.article) return;
    this.items = itemsOf(this.check, this.view.state);
    this.selected = this.items.find((item) => item.id === this.selection);
    this.place = this.selected?.start ?? this.place;
    render(pageView(this), this.root);
    this.showBusy();
    // New underlines would cut an input method short.
    if (this.view.compositionStarted) this.drawSoon();
    else underline(this.view, this.showsSources ? sourceUnderlines(this) : wordingUnderlines(this));
  }

  // Apart from Preact, since it must not wait for the cards.
  showBusy() {
    this.root.firstChild.dataset.busy = this.isBusy;
  }

  drawSoon() {
    this.showBusy();
    clearTimeout(this.drawTimer);
    this.drawTimer = setTimeout(() => this.draw(), DRAW_MILLISECONDS);
  }

  edited(update) {
    if (update.state.field(workField) !== update.startState.field(workField)) {
      super.edited(update);
      const map = (at) => (at === null ? at : update.changes.mapPos(Math.min(at, update.changes.length), -1));
      Object.assign(this, { place: map(this.place), chosen: map(this.chosen) });
      this.recheck(update.transactions.some(typingIn) ? CHECK_MILLISECONDS : 0);
      this.drawSoon();
    } else if (update.transactions.some((one) => one.isUserEvent("select"))) {
      const isPointer = update.transactions.some((one) => one.isUserEvent("select.pointer"));
      queueMicrotask(() => this.followCursor(isPointer));
    }
  }

  checked() {
    this.draw();
    if (this.checking || this.checkTimer) return;
    const { wanted } = this;
    this.wanted = [];
    if (!this.trouble) wanted.forEach((fix) => this.fix(...fix));
  }

  itemAtCursor(isAnySentence) {
    const at = this.view.state.selection.main.from;
    const isHere = (item) =>
      item.start <= at && at <= item.end && !item.question && (item.finding || item.sentence || groupOf(item));
    const here = itemsOf(this.check, this.view.state).filter(isHere);
    const isInside = (item) => item.kind === "phrase" && at < item.end;
    return (
      here.find(isInside) ??
      here.find((item) => item.kind === "phrase") ??
      here.find((item) => isAnySentence || groupOf(item))
    );
  }

  followCursor(isPointer) {
    const { head, empty } = this.view.state.selection.main;
    if (this.article.first === null || !empty || (this.isNarrow && !isPointer)) return;
    if (this.showsSources) return this.set({ chosen: head, naming: false, lit: statementAt(this, head)?.name ?? null });
    // On a phone, a tap that places the cursor makes room for the keyboard.
    const id = this.isNarrow ? null : (this.itemAtCursor(isPointer)?.id ?? null);
    if (id !== this.selection) this.select(id);
  }

  passesFilter(item) {
    return !this.filter || item === this.selected || item.finding?.reason === this.filter;
  }

  cards(group) {
    const isIn = (item) => (groupOf(item) ?? (item === this.selected && "main")) === group && this.passesFilter(item);
    return this.items.filter(isIn).sort((one, other) => isSerious(other) - isSerious(one));
  }

  // Next and Previous go through what is open, and through the minor findings once they show.
  walk() {
    return [...this.cards("main"), ...(this.unfolded.has("minor") ? this.cards("minor") : [])].filter(
      (item) => item.status === "open",
    );
  }

  step(direction, among = this.walk()) {
    const ordered = direction > 0 ? among : among.toReversed();
    const here = ordered.indexOf(this.selected);
    const isBeyond = (item) => this.place !== null && (item.start - this.place) * direction >= 0;
    const next = (here < 0 ? ordered.find(isBeyond) : ordered[here + 1]) ?? ordered[0];
    if (next) this.select(next.id, { reveal: true, focus: true });
  }

  select(id, { reveal, focus } = {}) {
    this.set({ selection: id });
    const [list, card] = [".list", ".card.selected"].map((name) => this.root.querySelector(name));
    if (focus) (card ?? list)?.focus({ preventScroll: true });
    if (!card || !this.selected) return;
    if (reveal) this.reveal(this.selected);
    const [box, frame] = [card, list].map((node) => node.getBoundingClientRect());
    if (!this.isNarrow)
      list.scrollTop += Math.min(
        box.top - frame.top,
        Math.max(0, box.bottom - Math.min(frame.bottom, innerHeight) + 8),
      );
  }

  reveal({ start }) {
    this.view.dispatch({
      effects: EditorView.scrollIntoView(start, { y: this.isNarrow ? "start" : "nearest", yMargin: 50 }),
    });
  }

  enterText({ start, end, kind }) {
    if (this.isNarrow) this.select(null);
    this.view.dispatch({ selection: { anchor: start, head: kind === "phrase" ? end : start }, scrollIntoView: true });
    this.view.focus();
  }

  leaveText() {
    this.view.contentDOM.blur();
    if (!this.showsSources) this.select(this.itemAtCursor()?.id ?? this.selection, { focus: true });
  }

  writeNote() {
    const isBefore = ({ sentence, start }) => sentence && start <= this.view.state.selection.main.from;
    const item =
      (!this.selected?.question && this.selected) || this.itemAtCursor(true) || this.items.findLast(isBefore);
    this.select(item?.id ?? null, { reveal: true });
    this.root.querySelector(".card.selected textarea")?.focus({ preventScroll: true });
  }

  mark(patch, userEvent) {
    this.view.dispatch({ effects: setMarks.of(patch), userEvent });
    this.draw();
  }

  // What `change` does not mention, the verdict or the note, stays as it was.
  decide({ id }, change, userEvent) {
    const item = itemsOf(this.check, this.view.state).find((one) => one.id === id);
    if (!item) return;
    const words = { start: item.start, end: item.end, text: this.view.state.sliceDoc(item.start, item.end) };
    const mark = {
      kind: item.kind,
      verdict: null,
      note: "",
      ...words,
      ...this.work.marks[id],
      ...(change.verdict && words),
      ...change,
    };
    // An emptied note with no finding keeps its card while it is being typed in.
    this.mark({ [id]: mark.verdict || mark.note || (userEvent && !item.sentence) ? mark : null }, userEvent);
  }

  reopen({ decided }) {
    this.mark(
      Object.fromEntries(decided.map(({ id, note }) => [id, note ? { ...this.work.marks[id], verdict: null } : null])),
    );
  }

  dismiss(item) {
    this.settle(item, () =>
      item.question ? this.mark({ [item.id]: { kind: "question" } }) : this.decide(item, { verdict: "dismissed" }),
    );
  }

  // A fix was made to fit its paragraph, so after a change there it waits for the next check.
  fix(id, replacement, count = 1) {
    this.draw();
    const item = this.items.find((one) => one.id === id && one.finding && one.status === "open");
    const found = item ? alike(this, item, replacement).slice(0, count > 1 ? undefined : 1) : [];
    if (found[0]?.item !== item || found.length !== count) {
      return this.complain(new Error("That fix no longer fits, since the text has changed. Choose again."));
    }
    const { state } = this.view;
    let isStale = false;
    this.check.since.iterChangedRanges((_from, _to, from, to) => {
      const paragraphs = { start: state.doc.lineAt(from).from, end: state.doc.lineAt(to).to };
      isStale ||= found.some(({ fix }) => overlaps(fix, paragraphs));
    });
    if (isStale)
      return void (this.wanted = [...this.wanted.filter(([other]) => other !== id), [id, replacement, count]]);
    const changes = found.flatMap(({ item, fix }) => changesOf(item.finding, fix, state));
    this.settle(item, () => this.view.dispatch({ changes, userEvent: "fix" }));
  }

  // The next card opens, and the article stays where it is, unless the card would hide its words.
  settle(item, act) {
    const walk = this.walk();
    const isWriting = this.root.querySelector(".cm-content:focus, textarea:focus, input:focus");
    const later = item === this.selected && !isWriting ? walk.slice(walk.indexOf(item) + 1) : null;
    act();
    this.draw();
    if (!later) return;
    const open = new Set(this.walk().map(({ id }) => id));
    this.select(later.find(({ id }) => open.has(id))?.id ?? null, {
      focus: true,
      reveal: this.isNarrow || this.usesKeys,
    });
  }

  travel(way) {
    if (this.wanted.length) return void (this.wanted = this.wanted.slice(0, -1));
    const step = travel(this.view.state, way);
    if (!step) return;
    this.view.dispatch(step);
    // A decision changes no text, so its card shows what happened.
    const [id] = step.changes.empty && !this.showsSources ? Object.keys(step.effects.value) : [];
    this.select(id ?? this.selection);
  }

  compare(text) {
    this.server.ask("attention", { text });
    this.server.waiting.clear(); // the reply is another page
    this.checking = null;
    this.recheck(RESEND_MILLISECONDS);
  }

  async show(panel) {
    const term = this.root.querySelector(".rule [name=term]");
    const isUnsaved = term && term.value !== term.defaultValue;
    if (isUnsaved && !(await this.confirm(`You have not added “${term.value}”. Close without it?`, "Close without it")))
      return;
    this.root.querySelector("dialog")?.close(); // gives the focus back
    this.set({ panel, editing: null, unclear: null, search: "", notice: null });
  }

  confirm(text, yes) {
    return new Promise((resolve) => {
      const answer = (value) => {
        this.root.querySelector("dialog.question").close();
        this.set({ question: null });
        resolve(value);
      };
      this.set({ question: { text, yes, answer } });
    });
  }

  tell(text, action) {
    this.set({ notice: text && { text, action } });
  }

  complain({ message }) {
    this.set({ notice: { text: message, isProblem: true } });
  }

  // After a press, something else may lie under the pointer, so a double click's second half is dropped.
  actOnce(event) {
    const { pressed } = this;
    const isNear = pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < 20;
    const isDoubleTap =
      isNear && pressed.pointerType === "touch" && event.timeStamp - pressed.timeStamp < DOUBLE_TAP_MILLISECONDS;
    const isSecond = event.detail === 2 || (event.detail > 2 && !event.target.closest(".repeats"));
    if (pressed && event.detail > 0 && (isSecond || isDoubleTap)) {
      event.preventDefault();
      return event.stopPropagation();
    }
    if (event.type === "mousedown") Object.assign(this, { pressed: null, usesKeys: false });
    if (
      event.type === "click" &&
      event.detail &&
      event.target.closest("button, .card") &&
      !event.target.closest("textarea, input")
    )
      this.pressed = event;
  }

  onKey(event) {
    event.stopPropagation(); // Streamlit has one-letter shortcuts
    const { target, shiftKey } = event;
    const key = event.key?.toLowerCase();
    if (this.panel || this.question || event.altKey || event.isComposing || event.defaultPrevented || !this.article)
      return;
    if (event.ctrlKey || event.metaKey) {
      const way = key === "y" || (key === "z" && shiftKey) ? "redo" : key === "z" && "undo";
      if (!way || target.matches("input")) return;
      event.preventDefault();
      return this.travel(way);
    }
    if (key === "escape")
      return this.showsSources
        ? this.set({ lit: null, chosen: null })
        : this.select(target.matches("textarea") ? this.selection : null, { focus: true });
    if (target.matches("input, textarea, select, .cm-content") || this.showsSources || this.article.first === null)
      return;
    if (event.repeat && ["enter", "f", "d"].includes(key)) return event.preventDefault();
    const act = this.keyAction(key === "enter" && target.matches(".card") ? "f" : key, shiftKey);
    if (!act || !this.settings.shortcuts) return;
    event.preventDefault();
    this.usesKeys = true;
    act();
  }

  keyAction(key, bySentence) {
    const item = this.selected;
    const among = bySentence ? this.items.filter((one) => one.sentence && !one.finding) : undefined;
    const [first] = (item?.status === "open" && item.finding?.fixes) || [];
    return {
      j: () => this.step(1, among),
      k: () => this.step(-1, among),
      f: () => first && this.fix(item.id, first.replacement),
      d: () => item?.status === "open" && !item.decided.length && this.dismiss(item),
      n: () => this.writeNote(),
      e: () => (item ? this.enterText(item) : this.view.focus()),
    }[{ arrowright: "j", arrowleft: "k" }[key] ?? key];
  }
}

// The page outlives a visit to another of the dashboard's pages.
export default function (component) {
  (window.biascorePage ??= new Page()).mount(component);
}
