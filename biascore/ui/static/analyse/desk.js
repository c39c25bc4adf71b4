// The visitor's articles: opening, saving, checking and handing back. `Page` adds the cards to it.

const CHECK_MILLISECONDS = 200; // the pause in typing before a check
const NOT_BEGUN = { ...startingFrom(""), first: null, profile: "news", rules: [], packs_off: [], file: null };
const EARLIER_RELEASES = ["saved", "original", "draft", "unsaved", "author", "outbox", "last", "composing"];

class Desk {
  server = new Server();
  store = new Store(this);
  view = new EditorView();
  asking = 0;

  get settings() {
    return this.store.settings;
  }

  get work() {
    return this.view.state.field(workField);
  }

  get original() {
    return this.store.records.get(`file ${this.article.id}`);
  }

  get isBusy() {
    return Boolean(this.asking || this.checking || this.checkTimer);
  }

  async start() {
    await this.store.load();
    const { articles } = this.store;
    const last = articles.find(({ id }) => id === openInTab.get()) ?? (openInTab.get() ? null : articles[0]);
    if (last) this.open(last);
    else this.add();
    await this.attempt(() => this.takeOver());
  }

  // What earlier releases kept in this tab stays there until it is safely stored.
  async takeOver() {
    const slots = EARLIER_RELEASES.map((name) => [name, slot("sessionStorage", name)]);
    const stored = Object.fromEntries(slots.map(([name, one]) => [name, one.get()]).filter(([, value]) => value));
    if (!stored.saved && !stored.draft) return;
    const { articles, settings, problems } = await this.ask("take-over", { stored });
    this.changeSettings(({ rules }) => ({
      ...settings,
      rules: [...without(rules, settings.rules), ...settings.rules],
    }));
    for (const opened of articles.toReversed()) {
      const kept = this.store.records.get(`article ${opened.id}`);
      if (kept) this.open(kept);
      else
        this.addOpened(
          opened,
          opened.original && { name: opened.original.name, blob: fromBase64(opened.original.data) },
        );
    }
    this.mentionKeeping();
    if (problems.length) throw new Error(problems.join(" "));
    await this.store.flushing;
    if (!this.store.failed) slots.forEach(([, one]) => one.set(null));
  }

  async ask(kind, details) {
    this.set({ asking: this.asking + 1 });
    try {
      return await this.server.ask(kind, details);
    } finally {
      this.set({ asking: this.asking - 1 });
    }
  }

  async attempt(act) {
    try {
      await act();
    } catch (error) {
      this.complain(error);
    }
  }

  async upload(file, name = file.name) {
    const { bytes } = this.data.limits;
    if (file.size <= bytes) return { name, data: await toBase64(file) };
    throw new Error(
      `${name} is larger than ${Math.round(bytes / 1e6)} MB, which is the limit. Save a copy without pictures, or paste its text.`,
    );
  }

  openFile(file) {
    this.attempt(async () => {
      const sent = await this.upload(file);
      const opened = await this.ask("open", { file: sent });
      const same = opened.steps.length && this.store.articles.find(({ first, file }) => file && first === opened.text);
      const original = opened.comes_back
        ? { name: file.name, blob: fromBase64(sent.data) }
        : this.store.records.get(`file ${same?.id}`);
      this.addOpened(opened, original);
    });
  }

  // See `Opened` in ui/opening.py.
  addOpened(opened, original) {
    const { id, text, warning, begun, reading, profile, crlf } = opened;
    const known = new Set([...this.data.desk, ...this.settings.rules].map((rule) => JSON.stringify(rule)));
    const rules = opened.rules.filter((rule) => !known.has(JSON.stringify(rule)));
    const packs_off = without(opened.packs_off, this.settings.packs_off);
    const first = begun ? text : null;
    this.add({
      ...replayed(opened),
      ...(id && { id }),
      ...(reading && { reading }),
      first,
      warning,
      profile,
      crlf,
      rules,
      packs_off,
    });
    if (original) this.keepOriginal(original);
  }

  keepOriginal(original) {
    this.store.put(`file ${this.article.id}`, original);
    this.changeArticle({ file: original.name });
  }

  attach(file) {
    this.attempt(async () => {
      const [{ id, first }, sent] = [this.article, await this.upload(file)];
      await this.ask("attach", { file: sent, first });
      if (id === this.article.id) this.keepOriginal({ name: file.name, blob: fromBase64(sent.data) });
    });
  }

  add(article) {
    this.open({ ...NOT_BEGUN, id: newId(), reading: this.settings.reading, ...article });
    this.save();
  }

  open(article, isElsewhere = false) {
    const left = this.article && this.article.id !== article.id && this.store.records.get(`article ${this.article.id}`);
    if (left && (left.example ? !hasWork(left) : left.first === null && !left.text.trim()))
      this.store.put(`article ${left.id}`, null);
    this.article = { ...article, base: article.stamp };
    openInTab.set(article.id);
    this.view.setState(stateOf(article, editorExtensions(this)));
    Object.assign(this, { checking: null, trouble: null, check: { since: ChangeSet.empty(article.text.length) } });
    this.recheck(isElsewhere ? 5 * CHECK_MILLISECONDS : 0); // the other tab may be typing
    if (isElsewhere) this.draw();
    else this.opened();
  }

  // The text as it stands becomes the first draft.
  begin() {
    if (this.article.first !== null) return;
    const text = this.view.state.doc.toString();
    if (!text.trim()) return this.complain(new Error("There is no text to analyse. Paste an article, or open a file."));
    this.changeSettings(() => ({ told: true }));
    this.open({ ...this.article, ...startingFrom(text), stamp: this.article.base, first: text, warning: "" });
    this.save();
    if (this.store.keeps) navigator.storage?.persist?.();
  }

  save() {
    const article = { ...this.article, ...storedForm(this.view.state) };
    if (article.text || article.first !== null || this.store.records.has(`article ${article.id}`))
      this.store.save(article);
  }

  changeArticle(change) {
    Object.assign(this.article, change);
    this.save();
    this.recheck();
    this.draw();
  }

  changeSettings(change) {
    const before = this.settings;
    this.store.changeSettings(change);
    if (before.rules !== this.settings.rules || before.packs_off !== this.settings.packs_off) this.recheck();
    this.draw();
  }

  // For this article, and for new ones.
  read(change) {
    this.trouble = null;
    this.changeSettings(({ reading }) => ({ reading: { ...reading, ...change } }));
    this.changeArticle({ reading: { ...this.article.reading, ...change } });
  }

  changedElsewhere(key, record) {
    if (key === "settings") this.recheck();
    if (key !== `article ${this.article?.id}`) return this.draw();
    if (record) this.open(record, true);
    else this.add();
  }

  keepApart(article) {
    const copy = { ...article, id: newId(), isCopy: true };
    if (article.file) this.store.put(`file ${copy.id}`, this.store.records.get(`file ${article.id}`));
    this.store.save(copy);
    if (this.article?.id === article.id) {
      Object.assign(this.article, { id: copy.id, isCopy: true });
      openInTab.set(copy.id);
    }
    this.tell("Another tab changed this article at the same time. Both versions are kept under Articles.");
  }

  erase(articles) {
    for (const { id } of articles) for (const kind of ["article", "file"]) this.store.put(`${kind} ${id}`, null);
    if (!this.store.articles.length) EARLIER_RELEASES.forEach((name) => slot("sessionStorage", name).set(null));
    if (!this.store.records.has(`article ${this.article.id}`)) this.add();
    slot("sessionStorage", "places").set(null); // the Attention page's sentences
    this.attempt(() => this.ask("forget"));
  }

  // For a visitor who has not seen the first screen.
  mentionKeeping() {
    if (this.settings.told || !this.store.keeps) return;
    this.changeSettings(() => ({ told: true }));
    this.tell("Your work is kept in this browser, even after it is closed.", [
      "Don't keep anything on this computer",
      () => this.stopKeeping(),
    ]);
  }

  async stopKeeping() {
    const isAnyKept = this.store.articles.length || this.settings.rules.length;
    const question =
      "Erase your articles and house style from this computer? They stay in this tab until you reload or close it.";
    if (!isAnyKept || (await this.confirm(question, "Yes, erase"))) this.keep(false);
  }

  keep(wanted) {
    this.attempt(() => this.store.keep(wanted));
    this.draw();
  }

  // See `Work` in ui/workspace.py.
  request() {
    const { first, reading, profile, rules: borrowed, packs_off } = this.article;
    const style = { borrowed, own: this.settings.rules, packs_off: [...packs_off, ...this.settings.packs_off] };
    return { work: { ...exactWork(first, this.view.state), reading, profile, ...style } };
  }

  edited({ changes, docChanged }) {
    if (docChanged) for (const one of [this.check, this.checking]) if (one) one.since = one.since.compose(changes);
    this.save();
  }

  recheck(pause = 0) {
    clearTimeout(this.checkTimer);
    // A model that failed is tried again only when the visitor says so.
    const isWanted = this.article && this.article.first !== null && !this.trouble?.model;
    this.checkTimer = isWanted ? setTimeout(() => this.runCheck(), pause) : null;
  }

  // One at a time, so that a slow server gets no queue of stale texts.
  async runCheck() {
    this.checkTimer = null;
    if (this.checking) return void (this.checking.again = true);
    const text = this.view.state.doc.toString();
    const checking = (this.checking = { since: ChangeSet.empty(text.length) });
    const reply = await this.server.ask("check", this.request()).catch((error) => error);
    if (checking !== this.checking) return;
    this.checking = null;
    this.trouble = reply instanceof Error && !checking.again ? reply : null;
    if (checking.again) this.recheck();
    if (!(reply instanceof Error)) {
      const check = { ...fromPython(text, reply), since: checking.since };
      const now = (parts = [], since) => parts.map((part) => ({ ...moved(part, since), part }));
      for (const kind of ["sentences", "findings"])
        identify(now(check[kind], check.since), now(this.check[kind], this.check.since));
      this.check = check;
    }
    this.checked();
  }

  handBack(format) {
    this.attempt(async () => {
      const { original, article, settings } = this;
      const request = { ...this.request(), format, author: settings.author, crlf: Boolean(article.crlf) };
      const isNeeded = original?.name.toLowerCase().endsWith(`.${format}`);
      download(
        await this.ask("export", {
          ...request,
          notes: settings.notes,
          original: isNeeded ? await this.upload(original.blob, original.name) : null,
        }),
      );
    });
  }
}
