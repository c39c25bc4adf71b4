// What this browser keeps in IndexedDB: "settings", "article ID" and "file ID".

const FORMAT = 1;
const NO_SETTINGS = { format: FORMAT, rules: [], packs_off: [], reading: {}, author: "", shortcuts: true, told: false };

// Web storage throws where the browser refuses it.
function slot(area, name) {
  const attempt = (act) => {
    try {
      return act(window[area], `biascore.${name}`);
    } catch {
      return null;
    }
  };
  return {
    get: () => attempt((storage, key) => storage.getItem(key)),
    set: (value) => attempt((storage, key) => (value === null ? storage.removeItem(key) : storage.setItem(key, value))),
  };
}

const keepNothing = slot("localStorage", "keep-nothing");
const openInTab = slot("sessionStorage", "open");
const unwritten = slot("sessionStorage", "unwritten");

class Store {
  database = idb.createStore("biascore", "work");
  channel = new BroadcastChannel("biascore");
  writer = newId();
  records = new Map();
  writes = new Map(); // by key, a function from what is stored to what should be

  constructor(page) {
    this.page = page;
    this.channel.onmessage = ({ data }) => this.refresh(data);
    addEventListener("beforeunload", (event) => this.isAtRisk && event.preventDefault());
    // A reload can cut a write short. Session storage takes it at once.
    addEventListener("pagehide", () => {
      const articles = this.articles.filter(({ id }) => this.writes.has(`article ${id}`));
      if (this.keeps && articles.length) unwritten.set(JSON.stringify(articles));
    });
  }

  get keeps() {
    return !keepNothing.get();
  }

  get isAtRisk() {
    return this.keeps ? this.writes.size > 0 : this.articles.some(hasWork);
  }

  get settings() {
    return { ...NO_SETTINGS, ...this.records.get("settings") };
  }

  get articles() {
    const found = [...this.records].filter(([key]) => key.startsWith("article "));
    return found.map(([, article]) => article).sort((one, other) => other.saved - one.saved);
  }

  async load() {
    try {
      if (this.keeps) this.records = new Map(await idb.entries(this.database));
    } catch {
      this.failed = true;
    }
    for (const article of JSON.parse(unwritten.get()) ?? []) this.putArticle(article);
    unwritten.set(null);
  }

  async refresh(key) {
    if (!this.keeps) return this.page.draw();
    const record = await idb.get(key, this.database);
    if (this.writes.has(key)) return;
    if (record) this.records.set(key, record);
    else this.records.delete(key);
    this.page.changedElsewhere(key, record);
  }

  save(article) {
    this.putArticle({ ...article, format: FORMAT, writer: this.writer, stamp: newId(), saved: Date.now() });
  }

  // `base` is the stamp that the article had when this tab took it up.
  putArticle(article) {
    const key = `article ${article.id}`;
    this.records.set(key, article);
    this.write(key, (stored) => {
      if (!stored || stored.writer === article.writer || stored.stamp === article.base) return article;
      queueMicrotask(() => {
        const ours = this.records.get(key);
        this.writes.delete(key);
        this.records.set(key, stored);
        this.page.keepApart(ours);
      });
      return stored;
    });
  }

  put(key, record) {
    if (record) this.records.set(key, record);
    else this.records.delete(key);
    this.write(key, () => record);
  }

  // A function, so that it adds to whatever another tab has just stored.
  changeSettings(change) {
    const changed = (settings) => ({ ...NO_SETTINGS, ...settings, ...change({ ...NO_SETTINGS, ...settings }) });
    const earlier = this.writes.get("settings") ?? ((stored) => stored);
    this.records.set("settings", changed(this.settings));
    this.write("settings", (stored) => changed(earlier(stored)));
  }

  write(key, update) {
    if (!this.keeps) return;
    this.writes.set(key, update);
    this.flushing ??= this.flush();
  }

  async flush() {
    const refused = new Set();
    for (let entry; (entry = [...this.writes].find(([, update]) => !refused.has(update)));) {
      const [key, update] = entry;
      try {
        await (async () =>
          this.records.has(key) ? idb.update(key, update, this.database) : idb.del(key, this.database))();
        if (this.writes.get(key) === update) this.writes.delete(key);
        this.channel.postMessage(key);
      } catch {
        refused.add(update);
      }
    }
    this.flushing = null;
    if (Boolean(this.failed) !== (this.failed = this.writes.size > 0)) this.page.draw();
  }

  async keep(wanted) {
    keepNothing.set(wanted ? null : "yes");
    this.writes.clear();
    this.failed = false;
    if (wanted) for (const [key, record] of this.records) this.put(key, record);
    else await idb.clear(this.database);
    this.channel.postMessage("settings");
  }
}
