// Keeps each address's scroll position and value in this tab alone, for Back and for a reload.
export default function ({ data, parentElement, setTriggerValue }) {
  const page = document.querySelector("[data-testid=stMain]");
  const key = () => `biascore-place:${location.pathname}${location.search}`;
  const kept = () => JSON.parse(sessionStorage.getItem(key()) ?? "{}");
  const keep = (part) => sessionStorage.setItem(key(), JSON.stringify({ ...kept(), ...part }));
  if (data.value) keep({ value: data.value });
  else if (kept().value) setTriggerValue("kept", kept().value);
  if (!parentElement.hasReturned) page.scrollTop = kept().top ?? page.scrollTop;
  parentElement.hasReturned = true;
  // A link's click, and not the scroll: leaving the page scrolls it to the top.
  page.onclick = () => keep({ top: page.scrollTop });
}
