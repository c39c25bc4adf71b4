// Requests to Python (ui/answers.py). None changes anything there, so any can be sent again.

const RESEND_MILLISECONDS = 3000;
const SLOW_BYTES_A_MILLISECOND = 100;

class Server {
  waiting = new Map();

  constructor() {
    addEventListener("biascore-reply", () => this.receive(window.biascoreRelay));
  }

  ask(kind, details = {}) {
    return new Promise((resolve, reject) => {
      this.waiting.set(newId(), { request: { kind, ...details }, resolve, reject });
      this.send();
    });
  }

  receive({ data: [session, replies], parentElement }) {
    for (const [id, reply] of Object.entries(replies)) {
      const asked = this.waiting.get(id);
      this.waiting.delete(id);
      if (reply.problem) asked?.reject(Object.assign(new Error(reply.problem), reply));
      else asked?.resolve(reply);
    }
    if (session !== this.session || parentElement !== this.relay) this.send();
    Object.assign(this, { session, relay: parentElement });
  }

  // Streamlit drops what is sent while the connection is down.
  send() {
    clearTimeout(this.timer);
    if (!this.waiting.size) return;
    const requests = Object.fromEntries([...this.waiting].map(([id, { request }]) => [id, request]));
    // Half an emoji fits no encoding.
    const json = JSON.stringify(requests, (_, value) => value?.toWellFormed?.() ?? value);
    if (window.biascoreRelay?.parentElement.isConnected)
      window.biascoreRelay.setStateValue("asked", { json, turn: newId() });
    this.timer = setTimeout(() => this.send(), RESEND_MILLISECONDS + json.length / SLOW_BYTES_A_MILLISECOND);
  }
}

// An emoji is one character to Python, and two to JavaScript.
const emojiIn = (text) => [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((found) => found.index);

function withOffsets(value, convert) {
  return JSON.parse(JSON.stringify(value), (key, at) => (key === "start" || key === "end" ? convert(at) : at));
}

function toPython(text, value) {
  const emoji = emojiIn(text);
  return emoji.length ? withOffsets(value, (at) => at - 1 - emoji.findLastIndex((place) => place < at)) : value;
}

function fromPython(text, value) {
  const emoji = emojiIn(text).map((place, before) => place - before);
  return emoji.length ? withOffsets(value, (at) => at + 1 + emoji.findLastIndex((place) => place < at)) : value;
}
