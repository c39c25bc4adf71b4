// Small parts that every view uses. Preact puts text into the page only as text nodes.

const { h, render } = self.preact;

const classes = (...names) => names.filter(Boolean).join(" ");
const button = (label, onClick, attributes = {}) => h("button", { type: "button", onClick, ...attributes }, label);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const isSubmitKey = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey);

function filePicker(label, suffixes, onFile, attributes = {}) {
  const onChange = ({ target }) => {
    if (target.files[0]) onFile(target.files[0]);
    target.value = ""; // The same file may be chosen again.
  };
  return h("label", { class: "button", ...attributes }, label, h("input", { type: "file", class: "unseen", accept: suffixes.join(","), onChange }));
}

function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function saveFile({ name, mime, data }) {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([bytes], { type: mime })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
