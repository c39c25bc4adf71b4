// The article as a CodeMirror editor. Its underlines move with the text until the page draws new ones.

const setUnderlines = StateEffect.define();

const underlineField = StateField.define({
  create: () => Decoration.none,
  update: (set, transaction) =>
    transaction.effects.find((e) => e.is(setUnderlines))?.value ?? set.map(transaction.changes),
  provide: (field) => EditorView.decorations.from(field),
});

// The headline, block quotations, and the gaps between paragraphs.
const lineLooks = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const lines = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const isHeadline = number === 1 && doc.lines > 2 && !doc.line(2).length && /^.{0,160}[^.\s]\s*$/.test(text);
    const looks = text.startsWith(QUOTATION_INDENT)
      ? "indented"
      : isHeadline
        ? "headline"
        : !text && number > 1 && "gap";
    if (looks) lines.push(Decoration.line({ class: looks }).range(from));
  }
  return Decoration.set(lines);
});

// A lone line end can be read as a wrap, so Enter leaves a blank line, unless the article never does.
function breakLine(view, isParagraph) {
  const { doc, selection } = view.state;
  const line = doc.lineAt(selection.main.to);
  const hasGaps = doc.lines === 1 || doc.toString().includes("\n\n");
  const isSecondPress =
    isParagraph && !line.length && view.state.sliceDoc(Math.max(line.from - 2, 0), line.from) === "\n\n";
  if (isSecondPress && selection.main.empty) return;
  // The rest of a quotation is still the source's.
  const isInQuotation =
    line.text.startsWith(QUOTATION_INDENT) && line.from < selection.main.to && selection.main.to < line.to;
  const insert = (isParagraph && hasGaps && line.length ? "\n\n" : "\n") + (isInQuotation ? QUOTATION_INDENT : "");
  view.dispatch(view.state.replaceSelection(insert), { userEvent: "input.type", scrollIntoView: true });
}

function editorExtensions(page) {
  const limit = page.data.limits.characters.toLocaleString("en");
  const keys = {
    Enter: (view) => breakLine(view, true),
    "Shift-Enter": (view) => breakLine(view, false),
    "Mod-Enter": () => page.begin(),
    Escape: () => page.leaveText(),
  };
  const handled = (act) => (view) => (act(view), true);
  return [
    underlineField,
    lineLooks,
    EditorView.lineWrapping,
    placeholder(`Paste your article here (English, up to ${limit} characters)`),
    keymap.of([...Object.entries(keys).map(([key, act]) => ({ key, run: handled(act) })), ...standardKeymap]),
    EditorView.contentAttributes.of({
      "aria-label": "Article",
      spellcheck: "true",
      autocorrect: "on",
      autocapitalize: "sentences",
    }),
    EditorView.scrollMargins.of(() => ({ top: 70, bottom: page.isNarrow ? 70 : 20 })),
    EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
    EditorView.updateListener.of((update) => page.edited(update)),
    EditorView.domEventHandlers({
      paste(event, view) {
        const text = fromRichText(event.clipboardData.getData("text/html"));
        if (text === null) return false;
        view.dispatch(view.state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true });
        return true;
      },
      drop: (event) => event.dataTransfer.files.length > 0, // the page opens it
      // Undo and Redo in the browser's own menu.
      beforeinput(event) {
        const way = { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
        if (way) page.travel(way);
        return Boolean(way);
      },
      // On a phone the first tap opens the card, with no keyboard over it.
      mousedown(event) {
        const id = event.target.closest("[data-item]")?.dataset.item;
        if (!page.isNarrow || !id || id === page.selection) return false;
        page.view.contentDOM.blur();
        page.select(id, { reveal: true });
        return true;
      },
    }),
  ];
}

// `ranges` are [range, classes, attributes].
function underline(view, ranges) {
  const shown = ranges.filter(([{ start, end }, looks]) => looks && start < end);
  const marks = shown.map(([{ start, end }, looks, attributes]) =>
    Decoration.mark({ class: looks, attributes }).range(start, end),
  );
  view.dispatch({ effects: setUnderlines.of(Decoration.set(marks, true)) });
}
