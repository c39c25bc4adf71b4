// What this tab keeps, and the actions that the server has yet to confirm. See ui/actions.py.

// No other tab can read sessionStorage. The browser may refuse it, or it may be full.
const tab = {
  refused: new Set(),
  get(key) {
    try {
      return sessionStorage.getItem(`biascore.${key}`);
    } catch {
      return null;
    }
  },
  json(key, otherwise) {
    return JSON.parse(this.get(key)) ?? otherwise;
  },
  set(key, value) {
    try {
      if (value === null) sessionStorage.removeItem(`biascore.${key}`);
      else sessionStorage.setItem(`biascore.${key}`, value);
      this.refused.delete(key);
    } catch {
      // The original file can be asked for again, so it makes room for everything else.
      if (key !== "original" && this.get("original")) {
        this.set("original", null);
        this.set(key, value);
      } else if (key !== "original") this.refused.add(key);
    }
  },
};

// Whatever is typed stays here, key by key, until the server has confirmed it.
const typed = {
  entries: new Map(tab.json("unsaved", [])),
  get(key) {
    return this.entries.get(key) ?? null;
  },
  set(key, value) {
    if (value === null) this.entries.delete(key);
    else this.entries.set(key, value);
    tab.set("unsaved", JSON.stringify([...this.entries]));
  },
  clear() {
    this.entries.clear();
    tab.set("unsaved", null);
  },
};

const replyTo = (id, data) => data.replies.findLast((reply) => reply.id === id) ?? {};

class Outbox {
  constructor() {
    this.actions = tab.json("outbox", []);
    this.last = tab.json("last", 0);
  }

  // Returns the actions that are now done, each with its reply.
  receive(data, setState) {
    const isNews = !data.restored && data.session !== this.data?.session;
    const isFirst = !this.data;
    Object.assign(this, { data, setState });
    this.last = Math.max(this.last, data.done);
    const done = data.restored ? this.actions.filter((action) => action.id <= data.done) : [];
    if (data.restored) tab.set("saved", data.saved);
    this.keep(this.actions.filter((action) => !done.includes(action)));
    // Streamlit repeats the last message on every run, so a file must not stay in it.
    if (isNews || (isFirst && this.actions.length) || done.some((action) => action.data)) this.send();
    return done.map((action) => ({ ...action, reply: replyTo(action.id, data) }));
  }

  add(action) {
    tab.set("last", String(++this.last));
    this.keep([...this.actions, { ...action, id: this.last }]);
    this.send();
  }

  keep(actions) {
    this.actions = actions;
    tab.set("outbox", JSON.stringify(actions.filter((action) => !action.data)));
  }

  // Streamlit drops what is sent while the connection is down, and tells of its return only in this attribute.
  resendOnReconnecting() {
    this.watcher ??= new MutationObserver(([{ target }]) => target.dataset.testConnectionState === "CONNECTED" && this.actions.length && this.send());
    this.watcher.observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });
    return this.watcher;
  }

  send() {
    const message = { session: this.data.session, actions: this.actions };
    if (!this.data.restored) message.stored = { saved: tab.get("saved"), original: tab.json("original", null) };
    this.setState("outbox", message);
  }
}
