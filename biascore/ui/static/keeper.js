// Keeps the draft and its review in this tab's sessionStorage, which no other tab can read.
const SAVED = "biascore.saved";
const DRAFT = "biascore.draft";
const UNSAVED = "biascore.unsaved"; // what desk.js keeps
const BOX = ".st-key-draft textarea";

function store(key, value) {
  try {
    sessionStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

function read(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

// The server hears of typing only when the box loses focus, which a reload does not wait for.
function keepTyping(event) {
  if (event.target.matches?.(BOX)) store(DRAFT, event.target.value);
}

export default function ({ data, parentElement, setTriggerValue }) {
  document.addEventListener("input", keepTyping, true);
  if (data.ask) {
    setTriggerValue("stored", { saved: read(SAVED), draft: read(DRAFT) });
  } else {
    const typed = document.activeElement?.matches?.(BOX) && document.activeElement.value;
    const kept = store(DRAFT, typed || data.draft) && store(SAVED, data.saved);
    if (data.empty) store(UNSAVED, "[]");
    parentElement.querySelector("p")?.remove();
    if (!kept) {
      const warning = document.createElement("p");
      warning.setAttribute("role", "alert");
      warning.textContent =
        "This browser would not store the review, so a reload would lose it. Download it as JSON to keep it.";
      parentElement.append(warning);
    }
  }
  return () => document.removeEventListener("input", keepTyping, true);
}
