// Keeps each address's scroll position and value in this tab alone, for Back and for a reload.
const KEY = "biascore.places";
const address = () => location.pathname + location.search;

// A browser may refuse storage, and the page then only forgets.
function kept(change) {
  try {
    const places = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    places[address()] = { ...places[address()], ...change };
    if (change) sessionStorage.setItem(KEY, JSON.stringify(places));
    return places[address()];
  } catch {
    return {};
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const page = document.querySelector("[data-testid=stMain]");
  if (data.value) kept({ value: data.value });
  else if (kept().value) setTriggerValue("kept", kept().value);
  if (!parentElement.hasReturned) page.scrollTop = kept().top ?? page.scrollTop;
  parentElement.hasReturned = true;
  // At a click and not a scroll, since leaving the page scrolls it to the top.
  page.onclick = () => kept({ top: page.scrollTop });
}
