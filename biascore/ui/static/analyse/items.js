// The things that have a card: every finding, and a sentence where no finding speaks for it.

const SAME_PLACE = 300; // An edit nearby moves an item by fewer characters than this.

const isOpenSentence = (sentence) => sentence.status === "flagged" || sentence.status === "marked";
const editKey = (sentence) => `text ${sentence.text}`;
const noteKey = (item) => (item.finding ? `note ${item.sentence.text} ${item.start - item.sentence.start}` : `note ${item.text}`);

function sentenceItem(sentence) {
  const open = sentence.stands_alone && isOpenSentence(sentence);
  const status = open ? "open" : sentence.stands_alone && sentence.status !== "plain" ? sentence.status : "plain";
  return { key: `s${sentence.start}`, start: sentence.start, text: sentence.text, sentence, status, quoted: open && sentence.voice === "quoted", note: sentence.note };
}

function findingItem(finding, sentence) {
  const { start, text, status, quoted, note, reason } = finding;
  return { key: `f${start}`, start, text, sentence, finding, status, quoted, note, reason };
}

// A fix or a dismissal shows at once, while the server is still at work on it.
function itemsOf(review, pending) {
  const items = review.view.paragraphs.flat().flatMap((sentence, number) => [sentenceItem(sentence), ...sentence.findings.map((finding) => findingItem(finding, sentence))].map((item) => ({ ...item, number })));
  // A card's id outlasts an edit above it, so that what is being typed in it keeps the focus.
  const seen = new Map();
  for (const item of items) {
    const name = `${item.key[0]} ${item.text}`;
    seen.set(name, (seen.get(name) ?? 0) + 1);
    item.id = `${name} ${seen.get(name)}`;
  }
  for (const action of pending.filter((action) => action.kind === "fix" || action.verdict === "dismissed")) {
    const item = locate(items, action, action.edits === review.edits ? 0 : SAME_PLACE);
    if (item) item.status = action.kind === "fix" ? "fixing" : "dismissed";
  }
  return items;
}

function locate(items, { start, text, on_phrase }, within = SAME_PLACE) {
  const distance = (item) => Math.abs(item.start - start);
  const alike = items.filter((item) => item.text === text && Boolean(item.finding) === on_phrase && distance(item) <= within);
  return alike.sort((a, b) => distance(a) - distance(b))[0];
}

// When an edit takes the selected words away, the next open finding in their sentence is selected, or else the sentence.
function successor(items, { start, number }) {
  const [sentence, ...findings] = items.filter((item) => item.number === number);
  return findings.find((item) => item.status === "open" && item.start + item.text.length > start) ?? sentence;
}

const addressOf = (item) => ({ start: item.start, text: item.text, on_phrase: Boolean(item.finding) });
