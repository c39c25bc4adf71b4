// Small parts that every view uses. Preact puts text into the page only as text nodes.

const { ChangeSet, Decoration, EditorSelection, EditorState, EditorView, StateEffect, StateField } = vendor;
const { idb, keymap, placeholder, render, standardKeymap } = vendor;
const html = vendor.htm.bind(vendor.h);

const classes = (...names) => names.filter(Boolean).join(" ");
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);
const overlaps = (one, other) => one.start < other.end && other.start < one.end;
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const shorten = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

const button = (label, onClick, looks = "", more = {}) =>
  html`<button type="button" class=${looks} onClick=${onClick} ...${more}>${label}</button>`;

const hint = (...words) => html`<p class="muted small">${words}</p>`;

function choice(label, options, value, onChange) {
  return html`<label class="field">${label}
    <select value=${value} onChange=${({ target }) => onChange(target.value)}>
      ${options.map(([name, title = name]) => html`<option value=${name}>${title}</option>`)}
    </select>
  </label>`;
}

function checkbox(label, checked, onChange) {
  return html`<label class="check">
    <input type="checkbox" checked=${checked} onChange=${({ target }) => onChange(target.checked)} />
    <span>${label}</span>
  </label>`;
}

function filePicker(label, suffixes, onFile, looks = "button") {
  const onChange = ({ target }) => {
    if (target.files[0]) onFile(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  };
  return html`<label class=${looks}>
    ${label}<input type="file" class="unseen" accept=${suffixes.join(",")} onChange=${onChange} />
  </label>`;
}

function onSubmit(act) {
  return (event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(event.target)), event.target);
  };
}

function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error("That file could not be opened. Choose it again."));
    reader.readAsDataURL(blob);
  });
}

const fromBase64 = (data, type) => new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], { type });

function download({ name, mime, data }) {
  const href = URL.createObjectURL(fromBase64(data, mime));
  Object.assign(document.createElement("a"), { download: name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
