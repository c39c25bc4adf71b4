// Bringing an article, and the dialogs: articles, settings and handing back.

const titleOf = (article) => shorten(article.text.trim().split("\n")[0], 60) || "An empty article";

function keepingLine(page) {
  if (page.store.keeps) {
    const stop = button("Don't keep anything on this computer", () => page.stopKeeping(), "link");
    return hint("Your articles, decisions and house style are kept in this browser, even after it is closed. ", stop);
  }
  return hint(
    "Nothing is kept on this computer, so your work goes when you reload or close this tab. ",
    button("Keep my work here", () => page.keep(true), "link"),
  );
}

function intakeHead({ article }) {
  return html`<header>
    <h1>${article.warning ? "Check the text that was read" : "Find biased wording before your readers do"}</h1>
    ${
      article.warning
        ? html`<p class="warning">${article.warning}</p>`
        : html`<p>Paste an article to see the slanted words, why, and a fix. It is read on this server, never saved there, and sent nowhere else.</p>`
    }
  </header>`;
}

function intakeFoot(page) {
  const { suffixes, formats, examples } = page.data;
  const example = ([name, text]) => button(name, () => page.add({ ...startingFrom(text), first: text, example: true }));
  return html`<div class="stack">
    <div class="row">
      ${button("Analyse", () => page.begin(), "primary wide")}
      ${filePicker("Open a file", suffixes.article, (file) => page.openFile(file))}
      <span class="spacer" />
      <span>${panelButtons(page)}</span>
    </div>
    ${hint(`A file can be ${formats.join(", ")}, or a review saved as JSON.`)}
    <div class="row"><span class="muted">Or try an example:</span>${Object.entries(examples).map(example)}</div>
    ${keepingLine(page)}
  </div>`;
}

const panelButtons = (page) =>
  ["articles", "style", "settings"].map((name) => button(PANELS[name][0], () => page.show(name), "quiet"));

function articlesPanel(page) {
  const remove = async (article) => {
    if (await page.confirm(`Erase “${titleOf(article)}” and your work on it? This cannot be undone.`, "Yes, erase"))
      page.erase([article]);
  };
  const removeAll = async () => {
    if (await page.confirm("Erase every article and your work on them? This cannot be undone.", "Yes, erase"))
      page.erase(page.store.articles);
  };
  const line = (article) => {
    const when = new Date(article.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const about = [
      when,
      article.first === null && "not analysed",
      article.isCopy && "a second version",
      article.id === page.article.id && "open",
    ];
    return html`<li key=${article.id} class="head">
      ${button(html`${titleOf(article)}<br /><span class="muted small">${about.filter(Boolean).join(", ")}</span>`, () => page.open(article), "earlier")}
      ${button("Erase", () => remove(article), "link", { "aria-label": `Erase ${titleOf(article)}` })}
    </li>`;
  };
  return html`
    <p class="row">
      ${button("New article", () => page.add(), "primary")}
      ${filePicker("Open a file", page.data.suffixes.article, (file) => page.openFile(file))}
    </p>
    <ul class="stack">${page.store.articles.map(line)}</ul>
    <p>${button("Erase all articles", removeAll, "link")}</p>
    ${keepingLine(page)}`;
}

function settingsPanel(page) {
  const { reading } = page.article;
  const chosen = typeof reading.threshold === "number" ? null : (reading.level ?? "Standard");
  const level = (name) =>
    button(name, () => page.read({ level: name, threshold: null }), "", { "aria-pressed": name === chosen });
  const model = (job, label) => {
    const [about, name] = [page.data.models[job], reading[job] ?? page.data.default_model];
    const choose = (other) => page.read({ [job]: other === page.data.default_model ? null : other, threshold: null });
    return [
      choice(
        label,
        [...new Set([...Object.keys(about), name])].map((one) => [one]),
        name,
        choose,
      ),
      hint(about[name]),
    ];
  };
  return html`
    <h3>Sensitivity</h3>
    <div class="row levels" role="group" aria-label="Sensitivity">${page.data.levels.map(level)}</div>
    ${hint("Lower shows only the strongest findings. Higher misses less, with more false alarms.")}
    <p class="record small">${page.check.record}</p>
    <h3>Models</h3>
    ${model("detector", "Finds bias")}${model("types", "Names its type")}
    ${page.trouble && warningsOf(page)}
    <h3>Keys</h3>
    ${checkbox("Use single keys, such as J and K, outside the text", page.settings.shortcuts, (shortcuts) => page.changeSettings(() => ({ shortcuts })))}`;
}

function handBackPanel(page) {
  const { exports } = page.data;
  const { original, article } = page;
  const offer = (format, looks) => button(exports[format], () => page.handBack(format), looks);
  const copy = () =>
    navigator.clipboard.writeText(page.view.state.doc.toString()).then(
      () => page.tell("The revised text is on the clipboard."),
      () => page.complain(new Error("The browser would not copy it. Download the revised text instead.")),
    );
  const attach = (label) => filePicker(label, [".docx", ".md"], (file) => page.attach(file), "link");
  const unusable = { docx: true, md: !/\.md$/i.test(original?.name), labels: !page.check.has_labels };
  const holds = "with your edits tracked and the open findings as comments.";
  const isWord = /\.docx$/i.test(original?.name);
  return html`
    ${
      article.file &&
      !original &&
      html`<p class="warning">
      This browser no longer has ${article.file}. To get it back with its layout, ${attach("choose that file")}.
    </p>`
    }
    <div class="stack">${offer("docx", "primary")}</div>
    ${hint(
      isWord ? `You get ${original.name} back, ${holds}` : `You get a new document, ${holds} `,
      !article.file &&
        html`If the article came as a Word or Markdown file, ${attach("choose that file")} to get it back with its layout.`,
    )}
    ${checkbox("Also comment on quotations and minor findings", page.settings.notes, (notes) => page.changeSettings(() => ({ notes })))}
    <label class="field">Your name, for the changes and comments
      <input type="text" placeholder="biascore" value=${page.settings.author}
        onInput=${({ target: { value } }) => page.changeSettings(() => ({ author: value }))} />
    </label>
    <h3>Other ways</h3>
    <div class="stack two">
      ${navigator.clipboard && button("Copy the revised text", copy)}
      ${Object.keys(exports)
        .filter((format) => !unusable[format])
        .map((format) => offer(format))}
    </div>`;
}

const PANELS = {
  articles: ["Articles", articlesPanel],
  style: ["House style", stylePanel],
  settings: ["Settings", settingsPanel],
  export: ["Hand it back", handBackPanel],
};

function dialog(name, label, close, contents) {
  const show = (node) => node && queueMicrotask(() => node.isConnected && !node.open && node.showModal());
  const onMouseDown = ({ target, currentTarget }) => target === currentTarget && close();
  const onCancel = (event) => {
    event.preventDefault();
    if (event.target === event.currentTarget) close(); // a file chooser's cancel comes here too
  };
  return html`<dialog key=${name} class=${name} aria-label=${label} ref=${show} onCancel=${onCancel} onMouseDown=${onMouseDown}>
    <div class="body">${contents}</div>
  </dialog>`;
}

function panelDialog(page) {
  const [title, contents] = PANELS[page.panel];
  const close = () => page.show(null);
  const head = html`<div class="head"><h2>${title}</h2>${button("Done", close)}</div>`;
  return dialog(page.panel, title, close, [head, html`<div>${contents(page)}</div>`, noticeOf(page)]);
}

function questionDialog({ question: { text, yes, answer } }) {
  const buttons = html`<div class="row">${button("Cancel", () => answer(false))}${button(yes, () => answer(true), "danger")}</div>`;
  return dialog("question", text, () => answer(false), [html`<p>${text}</p>`, buttons]);
}

// A message floats, so that it moves nothing and is seen wherever the visitor has scrolled to.
function noticeOf(page) {
  if (!page.notice) return null;
  const { text, isProblem, action } = page.notice;
  const act = () => {
    page.tell(null);
    action[1]();
  };
  return html`<div class=${classes("notice", isProblem && "problem")} role=${isProblem ? "alert" : "status"}>
    <span>${text}</span>
    ${action && button(action[0], act)}
    ${button("×", () => page.tell(null), "quiet close", { "aria-label": "Close the message" })}
  </div>`;
}

function toolbar(page) {
  const { headline = "Reading…", progress } = page.trouble ? { headline: "Not checked" } : page.check;
  const travel = (label, way, steps) =>
    button(label, () => page.travel(way), "quiet repeats", { "aria-disabled": !steps.length });
  const asked = openQuestions(page).length;
  const tab = (label, shown) =>
    button(label, () => page.set({ showsSources: shown, selection: null, chosen: null }), "", {
      "aria-pressed": page.showsSources === shown,
    });
  return html`
    <header class="toolbar">
      <div class="status" role="status"><h1>${headline}</h1><span class="progress muted small">${progress}</span></div>
      <div class="row tools">
        ${travel("Undo", "undo", page.work.past)}${travel("Redo", "redo", page.work.future)}
        ${panelButtons(page)}
        ${button("Hand it back", () => page.show("export"), "primary")}
      </div>
    </header>
    <nav class="views" aria-label="View">
      ${tab("Wording", false)}
      ${tab(["Sources", asked > 0 && html`<span class="asked">${counted(asked, "question")}</span>`], true)}
      ${choice("Kind of copy", Object.entries(page.data.profiles), page.article.profile, (profile) => page.changeArticle({ profile }))}
    </nav>`;
}

function legend(page) {
  const wording = [
    ["finding open serious", "serious"],
    ["finding open", "to check"],
    ["finding open note", "minor or quoted"],
    ["sentence flagged writer", "biased sentence"],
  ];
  const entries = page.showsSources
    ? [
        ["statement", "quoted or reported"],
        ["lit", "selected"],
      ]
    : wording;
  return html`<div class="key">
    ${entries.map(([looks, label]) => html`<span class=${looks}>${label}</span>`)}<span class="credit">${page.check.credit}</span>
  </div>`;
}

// The editor keeps its place in the tree, so that it keeps the focus.
function pageView(page) {
  const isNew = page.article.first === null;
  const hold = (node) => node && !node.contains(page.view.dom) && node.append(page.view.dom);
  const hasSheet = page.selected || page.chosen !== null;
  return html`<div class=${classes("biascore page", isNew && "intake", hasSheet && "has-sheet")}>
    <div>${isNew ? intakeHead(page) : toolbar(page)}</div>
    <div class=${classes("columns", page.showsSources && "sources")}>
      <div class="sheet"><div class="article" ref=${hold} />${!isNew && legend(page)}</div>
      ${isNew ? intakeFoot(page) : page.showsSources ? sourcesPanel(page) : findingsPanel(page)}
    </div>
    ${
      page.store.failed &&
      html`<p class="warning unkept" role="alert">
      This browser would not store your work: it is full, or refuses. Erase some articles, or download the review under Hand it back.
    </p>`
    }
    <div>${page.panel ? panelDialog(page) : noticeOf(page)}</div>
    <div>${page.question && questionDialog(page)}</div>
  </div>`;
}
