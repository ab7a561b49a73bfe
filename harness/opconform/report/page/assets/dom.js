// Small helpers. All text reaches the page through `element`, as text nodes and never as markup.

const byId = (id) => document.getElementById(id);

/** `element("a.check.wide", {href, onclick}, ...children)`. Children that are false or null are dropped. */
function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** An outcome as a symbol and text, so that it never rests on colour. */
const mark = (outcome, text = outcome) => element(`span.mark.${outcome}`, {}, text);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const sortedGroups = (items, keyOf) => [...groupBy(items, keyOf)].sort(([a], [b]) => naturally(a, b));

/** Error over bound, as a share of the bound or a multiple of it. */
function usedText(used) {
  if (used === 0) return "exact";
  if (used < 0.01) return "<1%";
  if (used > 0.99 && used < 1) return ">99%";
  if (used <= 1) return `${Math.round(used * 100)}%`;
  return used >= 1e6 ? ">10⁶×" : `${number(used)}×`;
}
