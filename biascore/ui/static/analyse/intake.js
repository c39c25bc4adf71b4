// Bringing an article: paste it, open a file, or try an example.

function intakeOf(page) {
  const { limits, examples, suffixes } = page.data;
  const analyse = () => page.send({ kind: "analyse", text: page.draft });
  const reading = page.outbox.actions.some((action) => ["analyse", "example", "file"].includes(action.kind));
  return h(
    "section",
    { class: "intake" },
    h("h1", {}, page.review ? "Bring another article" : "Find biased wording before your readers do"),
    h("p", {}, "Paste an article to see the slanted words, why, and a fix. It is read on this server, never saved there, and sent nowhere else."),
    h("textarea", {
      "aria-label": "Article",
      placeholder: `Paste your article here (English, up to ${limits.characters.toLocaleString("en")} characters)`,
      value: page.draft,
      onInput: ({ target }) => page.setDraft(target.value),
      onKeyDown: (event) => isSubmitKey(event) && analyse(),
    }),
    h(
      "div",
      { class: "row" },
      button(reading ? "Reading…" : "Analyse", analyse, { class: "primary wide", disabled: reading }),
      filePicker("Open a file", suffixes.article, (file) => page.upload("file", file)),
      page.review && button("Back to the review", () => page.compose(false)),
      h("span", { class: "spacer" }),
      h("span", {}, button("House style", () => page.show("style"), { class: "quiet" }), button("Settings", () => page.show("settings"), { class: "quiet" })),
    ),
    h("p", { class: "muted small" }, `A file can be ${page.data.formats.join(", ")}, or a review saved as JSON.`),
    h("div", { class: "row examples" }, h("span", { class: "muted" }, "Or try an example:"), examples.map((name) => button(name, () => page.send({ kind: "example", name })))),
    !page.review && page.data.earlier.length > 0 && button("Earlier articles", () => page.show("articles"), { class: "link" }),
  );
}
