// The article with its underlines. Python has cut the text into runs, so nothing counts characters.

function articleOf(page) {
  const byKey = new Map(page.items.map((item) => [item.key, item]));
  const choose = (item) => (event) => {
    event.stopPropagation();
    page.select(item, "card");
  };

  function runOf(run) {
    const item = byKey.get(`f${run.finding}`);
    if (!item) return run.loaded ? h("span", { class: "loaded" }, run.text) : run.text;
    const { finding } = item;
    const status = page.passesFilter(item) ? item.status : "filtered";
    const looks = classes("finding", status, finding.clear && "clear", finding.quoted && "quoted", item === page.selected && "selected");
    return h("span", { class: looks, "data-reason": finding.reason, "data-place": item.key, title: finding.title, onClick: choose(item) }, run.text);
  }

  function sentenceOf(sentence) {
    const item = byKey.get(`s${sentence.start}`);
    const looks = classes("sentence", sentence.status, sentence.voice, item === page.selected && "selected");
    return [sentence.gap, h("span", { class: looks, "data-place": item.key, onClick: choose(item) }, sentence.runs.map(runOf))];
  }

  const key = [["finding open clear", "clear case"], ["finding open", "mild case"], ["finding open quoted", "in a quotation"], ["sentence flagged writer", "biased sentence"]];
  const { view } = page.review;
  return h(
    "div",
    { class: "sheet" },
    h("article", { class: "article" }, view.paragraphs.map((sentences) => h("p", { class: classes(sentences[0].indented && "indented") }, sentences.map(sentenceOf)))),
    h("div", { class: "key" }, key.map(([looks, label]) => h("span", { class: looks }, label)), h("span", { class: "credit" }, view.credit)),
  );
}

function wholeTextEditor(page) {
  const key = page.wholeKey;
  const save = () => page.send({ kind: "rewrite", inserted: typed.get(key), clears: [key, typed.get(key)] });
  const isChanged = typed.get(key) !== page.review.text.replaceAll("\r\n", "\n");
  return h(
    "section",
    { class: "intake" },
    h("h2", {}, "Edit the whole text"),
    h("textarea", { "aria-label": "The whole text", value: typed.get(key), onInput: ({ target }) => page.type(key, target.value), onKeyDown: (event) => isSubmitKey(event) && save() }),
    h("div", { class: "row" }, button("Save and recheck", save, { class: "primary" }), button(isChanged ? "Discard these changes" : "Cancel", () => page.type(key, null))),
  );
}
