// An editor's work as part of the editor's state: changes since the first draft, marks, and one history.
//
// A mark is anything decided, by its id:
//   { kind: "phrase" | "sentence", start, end, text, verdict, note }, where `text` is the words when it was made
//   { kind: "speaker", start, end, speaker }, { kind: "merge", name, into } or { kind: "question" }
// The history is ours because CodeMirror's leaves effects out when it is stored, and marks are effects.

const KEPT_STEPS = 1000;
const typingIn = (transaction) =>
  ["input.type", "delete.backward", "delete.forward", "note"].find((kind) => transaction.isUserEvent(kind));

const setMarks = StateEffect.define(); // marks by id, and null for one that goes

// Words typed at an edge stay outside. With its words gone, a range is empty.
function moved(range, changes) {
  if (range.start === undefined || changes.empty) return range;
  const end = changes.mapPos(range.end, -1);
  const start = Math.min(changes.mapPos(range.start, 1), end);
  return start === range.start && end === range.end ? range : { ...range, start, end };
}

function marksAfter(marks, changes, patch) {
  const mapped = Object.fromEntries(Object.entries(marks).map(([id, mark]) => [id, moved(mark, changes)]));
  return Object.fromEntries(Object.entries({ ...mapped, ...patch }).filter(([, mark]) => mark));
}

// A step holds only the marks that mapping alone would not bring back.
function stepBack(changes, now, then) {
  const mapped = marksAfter(now, changes);
  const differing = Object.keys({ ...mapped, ...then }).filter((id) => !isSame(mapped[id], then[id]));
  return { changes: changes.toJSON(), marks: Object.fromEntries(differing.map((id) => [id, then[id] ?? null])) };
}

const workField = StateField.define({
  create: () => null,
  update(work, transaction) {
    const patch = transaction.effects.find((effect) => effect.is(setMarks))?.value;
    if (!transaction.docChanged && !patch) return work;
    const marks = marksAfter(work.marks, transaction.changes, patch);
    const back = transaction.changes.invert(transaction.startState.doc);
    const next = { ...work, marks, changes: work.changes.compose(transaction.changes), run: null };
    const step = stepBack(back, marks, work.marks);
    if (transaction.isUserEvent("undo"))
      return { ...next, past: work.past.slice(0, -1), future: [...work.future, step] };
    if (transaction.isUserEvent("redo"))
      return { ...next, past: [...work.past, step], future: work.future.slice(0, -1) };

    // One step is a typed word with the space after it, a run of deletions, or the typing of a note.
    const kind = typingIn(transaction);
    const runAt = ({ selection }) =>
      `${kind} ${kind === "note" ? Object.keys(patch) : [selection.main.from, selection.main.to]}`;
    const run = kind && runAt({ selection: transaction.newSelection });
    const { head } = transaction.startState.selection.main;
    const opensWord =
      kind === "input.type" && /^\s\S/.test(transaction.newDoc.sliceString(Math.max(head - 1, 0), head + 1));
    if (!kind || opensWord || work.run !== runAt(transaction.startState)) {
      return { ...next, run, past: [...work.past.slice(1 - KEPT_STEPS), step], future: [] };
    }
    const last = work.past.at(-1);
    const earlier = ChangeSet.fromJSON(last.changes);
    const joined = stepBack(back.compose(earlier), marks, marksAfter(work.marks, earlier, last.marks));
    return { ...next, run, past: work.past.with(-1, joined) };
  },
});

// The transaction for "undo" or "redo", if there is one to make.
function travel(state, userEvent) {
  const step = state.field(workField)[userEvent === "undo" ? "past" : "future"].at(-1);
  if (!step) return null;
  const changes = ChangeSet.fromJSON(step.changes);
  let anchor;
  changes.iterChangedRanges((_from, _to, _start, end) => (anchor ??= end));
  const place = changes.empty ? {} : { selection: { anchor }, scrollIntoView: true };
  return { changes, effects: setMarks.of(step.marks), userEvent, ...place };
}

const hasWork = (article) => Boolean(article.past.length || article.future.length || Object.keys(article.marks).length);

function stateOf(article, extensions = []) {
  const { text, marks, past, future } = article;
  const work = { changes: ChangeSet.fromJSON(article.changes), marks, past, future };
  const exactLines = EditorState.lineSeparator.of("\n");
  return EditorState.create({ doc: text, extensions: [workField.init(() => work), exactLines, extensions] });
}

function storedForm(state) {
  const { changes, marks, past, future } = state.field(workField);
  return { text: state.doc.toString(), changes: changes.toJSON(), marks, past, future };
}

const startingFrom = (text) => ({
  text,
  changes: ChangeSet.empty(text.length).toJSON(),
  marks: {},
  past: [],
  future: [],
});

// Makes the history of a stored review (see ui/opening.py), so that its edits can be undone.
function replayed({ text, steps, undone }) {
  let state = stateOf(startingFrom(text));
  for (const step of steps) {
    const now = storedForm(state);
    const marks = { ...now.marks, ...fromPython(now.text, step.marks) };
    const changes = fromPython(now.text, step.changes).map(({ start, end, inserted }) => ({
      from: start,
      to: end,
      insert: inserted,
    }));
    state = stateOf({ ...now, marks }).update({ changes }).state;
  }
  for (let step = 0; step < undone; step++) state = state.update(travel(state, "undo") ?? {}).state;
  return storedForm(state);
}

// A dismissal was about the words that stood there.
function verdictOf(mark, state) {
  return mark.verdict === "dismissed" && state.sliceDoc(mark.start, mark.end) !== mark.text ? null : mark.verdict;
}

// Typing over a word leaves its mark on the first letter only.
function wholeWords(mark, state) {
  if (mark.start === mark.end || state.sliceDoc(mark.start, mark.end) === mark.text) return mark;
  const [first, last] = [state.wordAt(mark.start), state.wordAt(mark.end)];
  return {
    ...mark,
    start: first?.to > mark.start ? first.from : mark.start,
    end: last?.from < mark.end ? last.to : mark.end,
  };
}

// The work as Python takes it, with exact positions.
function exactWork(first, state) {
  const work = state.field(workField);
  const changes = [];
  work.changes.iterChangedRanges((start, end, from, to) => {
    const [left, right] = [start, end].map((at) => Number(first.codePointAt(at - 1) > 0xffff)); // inside an emoji
    changes.push({ start: start - left, end: end + right, inserted: state.sliceDoc(from - left, to + right) });
  });
  const isDecision = (mark) => "verdict" in mark;
  const settled = (mark) => (isDecision(mark) ? { ...wholeWords(mark, state), verdict: verdictOf(mark, state) } : mark);
  const marks = Object.entries(work.marks).map(([id, mark]) => ({ ...settled(mark), id }));
  return { first, changes: toPython(first, changes).map(Object.values), marks: toPython(state.doc.toString(), marks) };
}

// A fix as its least changes, so that a mark on the words beside it keeps its place.
function changesOf(finding, fix, state) {
  const { inserted, replacement } = fix;
  const at = replacement ? inserted.toLowerCase().indexOf(replacement.toLowerCase()) : 0;
  if (at < 0 || fix.start > finding.start || fix.end < finding.end) return repairs(state, fix.start, fix.end, inserted);
  if (!replacement)
    return repairs(state, fix.start, fix.end, inserted, fix.end - finding.end, finding.start - fix.start);
  return [
    ...repairs(state, fix.start, finding.start, inserted.slice(0, at)),
    { from: finding.start, to: finding.end, insert: inserted.slice(at, at + replacement.length) },
    ...repairs(state, finding.end, fix.end, inserted.slice(at + replacement.length)),
  ];
}

// Leaves alone up to `tail` and `head` characters at the ends that differ at most in case.
function repairs(state, from, to, insert, tail = Infinity, head = Infinity) {
  const changes = [];
  const isKept = (at, letter) => {
    const old = state.sliceDoc(at, at + 1);
    if (from === to || old.toLowerCase() !== letter?.toLowerCase() || !old.isWellFormed()) return false;
    if (old !== letter) changes.push({ from: at, to: at + 1, insert: letter });
    return true;
  };
  for (; tail > 0 && isKept(to - 1, insert.at(-1)); tail--, to--) insert = insert.slice(0, -1);
  for (; head > 0 && isKept(from, insert[0]); head--, from++) insert = insert.slice(1);
  return [...changes, { from, to, insert }];
}
