// The things that have a card: each finding, sentence and question of the last check, and each mark on none of them.

// Gives findings and sentences the ids that they had in the last check, so that a card keeps the focus.
function identify(found, earlier) {
  const free = new Set(earlier);
  for (const one of found) {
    const was = [...free].find((old) => overlaps(old, one));
    free.delete(was);
    one.part.id = was?.id ?? newId();
  }
}

// `check.since` holds the changes made after the check was asked for.
function itemsOf(check, state) {
  const now = (parts) => (parts ?? []).map((part) => moved(part, check.since));
  const decisions = Object.entries(state.field(workField).marks).filter(([, mark]) => "verdict" in mark);
  const marks = decisions.map(([id, mark]) => ({ ...wholeWords(mark, state), id, verdict: verdictOf(mark, state) }));
  const verdicts = marks.filter((mark) => mark.verdict && mark.start < mark.end);
  const isDismissed = (item) => item.decided.some((mark) => mark.verdict === "dismissed");
  const free = new Set(marks);
  const taken = new Set(marks.map((mark) => mark.id));

  function itemOf({ start, end, id }, kind, more) {
    const mark = [...free].find((one) => one.kind === kind && one.start < one.end && overlaps(one, { start, end }));
    free.delete(mark);
    const holds = (one) => one.kind === kind || (one.kind === "sentence" && one.verdict === "dismissed");
    const decided = verdicts.filter((one) => overlaps(one, { start, end }) && holds(one));
    // A new mark takes its item's id, which must not be that of a mark left behind.
    while (!mark && taken.has(id)) id += "+";
    return { id: mark?.id ?? id, kind, start, end, mark, decided, ...more };
  }

  const standing = (part) => part.start < part.end;
  const sentences = now(check.sentences)
    .filter(standing)
    .map((sentence) => {
      const item = itemOf(sentence, "sentence", { sentence, level: sentence.level });
      const isOpen = item.decided.length || sentence.alone;
      return { ...item, status: isDismissed(item) ? "dismissed" : isOpen ? "open" : "plain" };
    });
  const intact = (finding) => state.sliceDoc(finding.start, finding.end) === finding.text;
  const findings = now(check.findings)
    .filter(intact)
    .map((finding) => {
      const sentence = sentences.find((one) => overlaps(one, finding))?.sentence;
      const item = itemOf(finding, "phrase", { finding, sentence, level: finding.level });
      return { ...item, status: isDismissed(item) ? "dismissed" : finding.allowed ? "allowed" : "open" };
    });
  const loose = [...free].map((mark) => {
    const status = mark.verdict === "dismissed" ? "dismissed" : "plain";
    return {
      id: mark.id,
      kind: mark.kind,
      start: mark.start,
      end: mark.end,
      mark,
      decided: mark.verdict ? [mark] : [],
      status,
    };
  });
  const questions = (check.sourcing?.questions ?? []).map((question) => {
    const { id, level, evidence } = question;
    const decided = state.field(workField).marks[id] ? [{ id }] : [];
    return {
      ...moved(evidence[0], check.since),
      id,
      kind: "question",
      question,
      level,
      decided,
      status: decided.length ? "dismissed" : "open",
    };
  });
  return [...sentences, ...findings, ...loose, ...questions].sort((one, other) => one.start - other.start);
}

const isSerious = (item) => item.level === "serious";
const isMinor = (item) => item.level === "note";

// The list of cards that an item is in, if any.
function groupOf(item) {
  if (item.status === "open") return isMinor(item) ? "minor" : "main";
  if (item.status === "plain") return item.mark?.note || item.mark?.verdict ? "main" : null;
  return "closed";
}

// The findings that one press of "Fix all" changes. Of two side by side, each fix counts on the other's words.
function alike(page, item, replacement) {
  const wording = ({ finding }) => `${finding.reason} ${finding.text.toLowerCase()}`;
  const found = [];
  for (const other of [item, ...page.items.filter((one) => one !== item)]) {
    if (!other.finding || other.status !== "open" || wording(other) !== wording(item)) continue;
    const offered = other.finding.fixes.find((fix) => fix.replacement.toLowerCase() === replacement.toLowerCase());
    const fix = offered && moved(offered, page.check.since);
    const isBeside = (one) => overlaps({ start: one.fix.start - 3, end: one.fix.end + 3 }, fix);
    if (fix && !found.some(isBeside)) found.push({ item: other, fix });
  }
  return found;
}

function wordingUnderlines(page) {
  return page.items.map((item) => {
    const { finding, sentence, mark } = item;
    const selected = item === page.selected && "selected";
    if (item.question) return [item, selected && "lit"];
    const noted = mark?.note && "noted";
    if (finding) {
      const status = page.passesFilter(item) ? item.status : "filtered";
      const looks = classes("finding", status, finding.level, noted, selected);
      return [item, looks, { "data-reason": finding.reason, "data-item": item.id }];
    }
    const marked = item.status !== "dismissed" && item.decided.length && "marked";
    const flagged = sentence?.flagged && item.status !== "dismissed" && !sentence.quoted && "flagged writer";
    const looks = classes(marked || flagged, noted, selected);
    return [item, looks && `sentence ${looks}`, groupOf(item) ? { "data-item": item.id } : {}];
  });
}
