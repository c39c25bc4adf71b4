// House style: the desk's rules, which a host sets, and the visitor's own on top of them.

const ROWS_SHOWN = 50;
const STATUSES = [
  ["avoid", "Avoid"],
  ["ban", "Ban"],
  ["allow", "Allow"],
];
const COLUMN_ROLES = [
  ["", "Leave out"],
  ["term", "Term"],
  ["status", "Status"],
  ["replacement", "Replacement"],
  ["note", "Note"],
  ["ban", "Banned terms"],
  ["avoid", "Terms to avoid"],
  ["allow", "Allowed terms"],
  ["needs", "Only near"],
  ["unless", "Not near"],
];

// A term in capitals matches capitals only, so "US" and "us" are two.
const termOf = ({ term }) => (term === term.toUpperCase() ? term : term.toLowerCase());
const without = (rules, gone) => rules.filter((rule) => !gone.some((other) => isSame(rule, other)));

// Returns whether it was done.
async function changeRules(page, added, removed, report) {
  const lifted = new Set(added.filter((rule) => rule.status !== "ban").map(termOf));
  const bans = page.data.desk.filter((rule) => rule.status === "ban" && lifted.has(termOf(rule)));
  const terms = shorten(bans.map(({ term }) => `“${term}”`).join(", "), 300);
  if (bans.length && !(await page.confirm(`Your desk bans ${terms}. Override that for yourself?`, "Override the ban")))
    return false;
  const swap = (out, into) => page.changeSettings(({ rules }) => ({ rules: [...without(rules, out), ...into] }));
  swap(removed, added);
  page.tell(report, ["Undo", () => swap(added, removed)]);
  return true;
}

function addRules(page, rules, report, replaced = []) {
  const terms = new Set(rules.map(termOf));
  return changeRules(
    page,
    rules,
    [...page.settings.rules.filter((rule) => terms.has(termOf(rule))), ...replaced],
    report,
  );
}

// A ban of the visitor's own stays in the list, so that removing the later rule brings it back.
async function allowTerm(page, finding) {
  const term = finding.term ?? finding.text.replace(/^["“]|["”]$/g, "").replace(/\s+/g, " ");
  const isOtherBan = finding.banned && !page.data.desk.some((rule) => rule.term === term && rule.status === "ban");
  if (isOtherBan && !(await page.confirm(`A rule bans “${term}”. Override that for yourself?`, "Override the ban")))
    return;
  page.attempt(async () => {
    const { rules } = await page.ask("rule", { row: { term, status: "allow" } });
    await changeRules(page, rules, [], `“${term}” is now among your allowed terms, under House style.`);
  });
}

function loadList(page, file, layouts = {}) {
  page.attempt(async () => {
    const { rules, summary, unclear } = await page.ask("list", { file: await page.upload(file), layouts });
    page.set({ unclear: unclear && { ...unclear, file, layouts } });
    if (rules) await addRules(page, rules, `${file.name} gave ${summary}.`);
  });
}

function unclearList(page) {
  const { message, sheet, rows, layout, file, layouts } = page.unclear;
  const change = (part) => page.set({ unclear: { ...page.unclear, layout: { ...layout, ...part } } });
  const role = (chosen, at) =>
    choice(`Column ${at + 1}`, COLUMN_ROLES, chosen, (role) => change({ columns: layout.columns.with(at, role) }));
  return html`
    <p class="warning" role="alert">${message} Or say here how to read it.</p>
    <div class="table" tabindex="0" role="region" aria-label="What was read"><table>
      <tr><th>Row</th>${layout.columns.map((chosen, at) => html`<th>${role(chosen, at)}</th>`)}</tr>
      ${rows.map(
        ([number, cells]) => html`<tr class=${number < layout.first_row && "muted"}>
        <td>${number}</td>${cells.map((cell) => html`<td>${shorten(cell, 80)}</td>`)}
      </tr>`,
      )}
    </table></div>
    ${choice(
      "The terms start in row",
      rows.map(([number]) => [number]),
      layout.first_row,
      (row) => change({ first_row: Number(row) }),
    )}
    ${choice("Terms with no status", [["", "Choose…"], ...STATUSES], layout.status ?? "", (status) => change({ status: status || null }))}
    <p class="row">
      ${button("Read it this way", () => loadList(page, file, { ...layouts, [sheet]: layout }), "primary")}
      ${button("Cancel", () => page.set({ unclear: null }))}
    </p>`;
}

function ruleForm(page) {
  const { editing } = page;
  const cell = (items = []) => items.map((item) => `${item || "(delete)"};`).join(" ");
  const save = (typed, form) =>
    page.attempt(async () => {
      const row = { ...typed, needs: cell(editing?.needs), unless: cell(editing?.unless) };
      const { rules, summary } = await page.ask("rule", { row });
      if (!(await addRules(page, rules, `Saved ${summary}.`, editing ? [editing] : []))) return;
      form.reset();
      page.set({ editing: null });
    });
  const box = (name, label, value = "") =>
    html`<input type="text" name=${name} aria-label=${label} placeholder=${label} defaultValue=${value} required=${name === "term"} />`;
  return html`<form key=${JSON.stringify(editing)} class="rule" onSubmit=${onSubmit(save)}>
    ${box("term", "Term", editing?.term)}
    <select name="status" aria-label="Status">
      ${STATUSES.map(([name, title]) => html`<option value=${name} defaultSelected=${name === editing?.status}>${title}</option>`)}
    </select>
    ${box("replacement", "Replacement", cell(editing?.replacements))}
    ${box("note", "Note for the writer", editing?.note)}
    <button class="primary">${editing ? "Save" : "Add"}</button>
  </form>`;
}

function ruleList(page, rules, actions) {
  const found = rules.filter(({ term }) => term.toLowerCase().includes(page.search.toLowerCase()));
  const line = (rule) => html`<li class="head">
    <span>
      <strong>${rule.term}</strong> <span class="tag">${rule.status}</span>
      ${rule.replacements.length > 0 && ` → ${rule.replacements.map((one) => one || "(delete)").join("; ")}`}
      ${" "}<span class="muted">${rule.note}</span>
    </span>
    ${actions?.(rule)}
  </li>`;
  return html`<ul class="rules">${found.slice(-ROWS_SHOWN).reverse().map(line)}</ul>
    ${found.length > ROWS_SHOWN && hint(`${counted(found.length - ROWS_SHOWN, "more term")}. Search to reach them.`)}`;
}

function stylePanel(page) {
  if (page.unclear) return unclearList(page);
  const { rules, packs_off } = page.settings;
  const { desk, packs, suffixes } = page.data;
  const actions = (rule) => [
    button("Edit", () => page.set({ editing: rule }), "link", { "aria-label": `Edit ${rule.term}` }),
    button("Remove", () => changeRules(page, [], [rule], `Removed “${rule.term}”.`), "link", {
      "aria-label": `Remove ${rule.term}`,
    }),
  ];
  const share = () => page.attempt(async () => download(await page.ask("share", { rules })));
  const turn = (id, on) =>
    page.changeSettings((now) => ({ packs_off: [...now.packs_off.filter((one) => one !== id), ...(on ? [] : [id])] }));
  const pack = ({ id, title, description }) =>
    checkbox(
      html`<strong>${title}.</strong> <span class="muted">${description}</span>`,
      !packs_off.includes(id),
      (on) => turn(id, on),
    );
  return html`
    <h3>Your own terms (${rules.length})</h3>
    ${hint("A term to avoid or ban is underlined wherever it stands, and an allowed one never is.")}
    ${ruleForm(page)}
    <p class="row">
      ${filePicker("Add from a spreadsheet", suffixes.style, (file) => loadList(page, file))}
      ${button("Download to share", share, "", { disabled: !rules.length })}
    </p>
    ${
      (rules.length + desk.length > 10 || page.search) &&
      html`<input type="search" aria-label="Find a term" placeholder="Find a term"
      value=${page.search} onInput=${({ target }) => page.set({ search: target.value })} />`
    }
    ${ruleList(page, rules, actions)}
    ${
      desk.length > 0 &&
      html`<h3>Your desk's terms (${desk.length})</h3>
      ${hint(`Everyone here has these ${page.data.desk_summary}. Your own come on top of them.`)}${ruleList(page, desk)}`
    }
    <h3>Bundled rules</h3>
    ${packs.map(pack)}`;
}
