// The dialogs: articles, house style, settings and handing back.

const ROWS_SHOWN = 50;
const STATUSES = ["avoid", "ban", "allow"];

function articlesPanel(page) {
  const { earlier, limits } = page.data;
  const andClose = (act) => () => {
    page.show(null);
    act();
  };
  const erase = page.confirming
    ? [h("span", {}, "Erase them all from this tab? This cannot be undone."), button("Yes, erase", andClose(() => page.send({ kind: "erase" })), { class: "danger" }), button("Keep them", () => page.confirm(false))]
    : button("Erase this article and all earlier ones", () => page.confirm(true), { class: "link" });
  return [
    page.review && h("div", { class: "row" }, button("New article", andClose(() => page.compose(true)), { class: "primary" }), button("Edit the whole text", andClose(() => page.type(page.wholeKey, page.review.text.replaceAll("\r\n", "\n"))))),
    h("h3", {}, "Earlier articles"),
    h("p", { class: "muted small" }, `This browser tab keeps up to ${limits.kept}, with your work.`),
    h("div", { class: "stack" }, earlier.map((label, index) => button(label, andClose(() => page.send({ kind: "earlier", index }))))),
    h("div", { class: "row erase" }, erase),
  ];
}

function rulesTable(page) {
  const rows = typed.get("rules") ?? page.data.rules;
  const change = (index, column, value) => page.type("rules", Object.assign([...rows], { [index]: { ...blank, ...rows[index], [column]: value } }));
  const blank = { term: "", status: STATUSES[0], replacement: "", note: "" };
  const wanted = page.search.toLowerCase();
  const found = [...rows.keys()].filter((index) => rows[index].term.toLowerCase().includes(wanted) || index >= page.data.rules.length);
  const line = (index) => {
    const row = rows[index] ?? blank;
    const box = (column, label) => h("input", { type: "text", "aria-label": label, placeholder: label, value: row[column], onInput: ({ target }) => change(index, column, target.value) });
    return h(
      "div",
      { key: index, class: "rule" },
      box("term", "Term"),
      h("select", { "aria-label": "Status", value: row.status, onChange: ({ target }) => change(index, "status", target.value) }, STATUSES.map((status) => h("option", {}, status))),
      box("replacement", "Replacement"),
      box("note", "Note for the writer"),
      button("×", () => page.type("rules", rows.filter((_, at) => at !== index)), { class: "quiet close", "aria-label": `Remove ${row.term}`, disabled: index === rows.length }),
    );
  };
  return [
    rows.length > ROWS_SHOWN && h("input", { type: "search", "aria-label": "Find a term", placeholder: `Find among ${counted(rows.length, "term")}`, value: page.search, onInput: ({ target }) => page.searchFor(target.value) }),
    found.length > ROWS_SHOWN && h("p", { class: "muted small" }, `These are the last ${ROWS_SHOWN}. Search to reach the others.`),
    h("div", { class: "rules" }, [...found.slice(-ROWS_SHOWN), rows.length].map(line)),
  ];
}

function stylePanel(page) {
  const isOn = (pack) => page.outbox.actions.findLast((action) => action.pack === pack.id)?.on ?? pack.on;
  const pack = (pack) =>
    h("label", { class: "pack" }, h("input", { type: "checkbox", checked: isOn(pack), onChange: ({ target }) => page.send({ kind: "pack", pack: pack.id, on: target.checked }) }), h("span", {}, h("strong", {}, `${pack.title}.`), " ", h("span", { class: "muted" }, pack.description)));
  const afterSaving = (act) => (value) => {
    page.saveRules();
    act(value);
  };
  return [
    h("h3", {}, "Your desk's terms"),
    h("p", { class: "muted small" }, "A term to avoid or ban is underlined wherever it stands, and an allowed one never is. What you type is saved when you close this."),
    rulesTable(page),
    h(
      "div",
      { class: "row" },
      filePicker("Add from a spreadsheet", page.data.suffixes.style, afterSaving((file) => page.upload("rules-file", file))),
      button("Download to share", afterSaving(() => page.send({ kind: "export-rules" })), { disabled: !(typed.get("rules") ?? page.data.rules).length }),
    ),
    h("h3", {}, "Bundled rules"),
    page.data.packs.map(pack),
  ];
}

function settingsPanel(page) {
  const { review } = page;
  const { models } = page.data;
  const level = page.outbox.actions.findLast((action) => action.level)?.level ?? review?.level;
  const chosen = page.outbox.actions.findLast((action) => action.kind === "models") ?? { detector: models.detector.chosen, types: models.types.chosen };
  const choice = (job, label) => {
    const onChange = ({ target }) => page.send({ kind: "models", detector: chosen.detector, types: chosen.types, [job]: target.value });
    const names = new Set([...Object.keys(models[job].about), chosen[job]]);
    return [h("label", { class: "field" }, label, h("select", { value: chosen[job], onChange }, [...names].map((name) => h("option", {}, name)))), h("p", { class: "muted small" }, models[job].about[chosen[job]])];
  };
  return [
    review && [
      h("h3", {}, "Sensitivity"),
      h("div", { class: "row levels", role: "group", "aria-label": "Sensitivity" }, review.levels.map((name) => button(name, () => page.send({ kind: "sensitivity", level: name }), { "aria-pressed": name === level }))),
      h("p", { class: "muted small" }, "Lower shows only the strongest findings. Higher misses less, with more false alarms."),
      h("p", { class: "record small" }, review.caveats[0]),
    ],
    h("h3", {}, "Models"),
    choice("detector", "Finds bias"),
    choice("types", "Names its type"),
  ];
}

function handBackPanel(page) {
  const { exports, original, text } = page.review;
  const author = tab.get("author") ?? "";
  const download = (format, attributes) => button(exports[format], () => page.send({ kind: "export", format, author: tab.get("author") ?? "" }), attributes);
  const copy = () => navigator.clipboard.writeText(text).then(() => page.tell("The revised text is on the clipboard."), () => page.complain("The browser would not copy it. Download the revised text instead."));
  const unsaved = page.unsavedEdits();
  return [
    unsaved > 0 && h("p", { class: "warning" }, `You have ${counted(unsaved, "edit")} that you have not saved. No file will have ${unsaved === 1 ? "it" : "them"} until you do.`),
    h("div", { class: "stack" }, download("docx", { class: "primary" })),
    /\.docx$/i.test(original ?? "")
      ? h("p", { class: "muted small" }, `You get ${original} back, with your edits tracked and the open findings as comments.`)
      : h("p", { class: "muted small" }, "You get a new document, with your edits tracked and the open findings as comments. ", !original && ["If the article came as a Word or Markdown file, ", filePicker("choose that file", [".docx", ".md"], (file) => page.upload("attach", file), { class: "link" }), " to get it back with its layout."]),
    h("label", { class: "field" }, "Your name, for the changes and comments", h("input", { type: "text", placeholder: "biascore", value: author, onInput: ({ target }) => tab.set("author", target.value) })),
    h("h3", {}, "Other ways"),
    h("div", { class: "stack two" }, navigator.clipboard && button("Copy the revised text", copy), Object.keys(exports).filter((format) => format !== "docx").map((format) => download(format))),
  ];
}

const PANELS = {
  articles: ["Articles", articlesPanel],
  style: ["House style", stylePanel],
  settings: ["Settings", settingsPanel],
  export: ["Hand it back", handBackPanel],
};

function dialogOf(page) {
  if (!page.panel) return null;
  const [title, contents] = PANELS[page.panel];
  const close = (event) => {
    event.preventDefault();
    page.show(null);
  };
  return h(
    "dialog",
    { key: page.panel, class: page.panel, "aria-label": title, ref: (node) => node && queueMicrotask(() => node.isConnected && !node.open && node.showModal()), onCancel: close, onMouseDown: (event) => event.target === event.currentTarget && close(event) },
    h("div", { class: "body" }, h("div", { class: "head" }, h("h2", {}, title), button("Done", close)), contents(page), noticeOf(page)),
  );
}

// A message floats over the page, so that it is seen wherever the visitor has scrolled to.
function noticeOf(page) {
  const { notice } = page;
  if (!notice) return null;
  const usesAnother = Object.values(page.data.models).some((model) => model.chosen !== "biascore");
  const useDefault = () => page.send({ kind: "models", detector: "biascore", types: "biascore" });
  return h(
    "div",
    { class: classes("notice", notice.isProblem && "problem"), role: notice.isProblem ? "alert" : "status" },
    h("span", {}, notice.text),
    notice.model && button(usesAnother ? "Use the default model" : "Stay with the default model", useDefault),
    button("×", () => page.tell(null), { class: "quiet close", "aria-label": "Close the message" }),
  );
}
