// What Word, Google Docs or a web page puts on the clipboard, as paragraphs and block quotations.

const QUOTATION_INDENT = "\u2001"; // as in text/words.py
const BLOCKS = "p, div, li, h1, h2, h3, h4, h5, h6, blockquote, td, th, dt, dd, figcaption, pre, section, article";
const UNREAD = `head, style, script, del, [hidden], [style*="display:none"], [style*="display: none"],
  [style*="mso-element:comment"], [style*="mso-list:Ignore"], .MsoCommentReference`;
const POINTS = { pt: 1, px: 0.75, in: 72, cm: 28.35, mm: 2.835 };
const LEAST_INDENT_POINTS = 28;

function isIndented(block) {
  const [, size, unit] = block.style.marginLeft.match(/^([\d.]+)(\w+)$/) ?? [];
  return size * POINTS[unit] >= LEAST_INDENT_POINTS && !block.closest('li, [style*="mso-list"]');
}

// Null where the plain text says as much.
function fromRichText(markup) {
  const page = new DOMParser().parseFromString(markup, "text/html");
  if (page.querySelector('pre, [style*="white-space: pre;"]')) return null;
  page.querySelectorAll(UNREAD).forEach((node) => node.remove());
  const runs = [];
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node; (node = walker.nextNode());) {
    if (node.nodeType !== Node.TEXT_NODE && node.nodeName !== "BR") continue;
    const block = node.parentElement.closest(BLOCKS) ?? page.body;
    if (runs.at(-1)?.block !== block) runs.push({ block, text: "" });
    // Google Docs keeps its line ends as they are. In other markup they are only spaces.
    const keepsLines = node.parentElement.closest('[style*="pre-wrap"]');
    runs.at(-1).text += node.nodeName === "BR" ? "\n" : keepsLines ? node.data : node.data.replace(/[ \t\r\n]+/g, " ");
  }
  const paragraphs = runs.filter(({ text }) => text.trim());
  const indentTells = !paragraphs.every(({ block }) => isIndented(block));
  const isQuoted = ({ block }) => block.closest('blockquote, [class*="Quote"]') || (indentTells && isIndented(block));
  if (paragraphs.length < 2 && !paragraphs.some(isQuoted)) return null;
  const lines = (run) =>
    run.text
      .trim()
      .split(/ *\n */)
      .map((line) => (isQuoted(run) ? QUOTATION_INDENT : "") + line);
  return paragraphs.map((run) => lines(run).join("\n")).join("\n\n");
}
