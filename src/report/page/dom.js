// Makes elements and words. Strings only ever become text nodes, so nothing in a report is markup.

/// h("p.note.wide", {title: "…"}, children…). Children that are null or false are skipped.
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

function fill(element, ...children) {
  const kept = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : visible(child))));
  return element;
}

/// Control characters would hide or reorder what follows them.
const visible = (text) => `${text}`.replace(/[\0-\b\v-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

/// A message, with what it has between backticks as code.
const prose = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

const range = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);
const number = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 1 });
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const rankOf = (sizes) => Math.max(1, sizes.findLastIndex((size) => size !== 1) + 1);
const shape = (sizes, rank = rankOf(sizes)) => sizes.slice(0, rank).map(number).join(" × ");

/// Only all is 100%, and only none is 0%.
function percent(share) {
  const rounded = Math.round(100 * share);
  if (rounded === 100 && share < 1) return ">99%";
  return rounded === 0 && share > 0 ? "<1%" : `${rounded}%`;
}

/// At most `most` of the indices below `count`. A null stands for those that are left out.
function elide(count, most) {
  if (count <= most) return range(count);
  return [...range(most - 3), null, count - 2, count - 1];
}

const meter = (share) => h("span.meter", { "--share": share, "aria-hidden": true });
const card = (id, title, aside, ...body) =>
  h("section.card", { id }, h("header", h("h2", title), aside && h("p", aside)), body);

/// Radio buttons, so the arrow keys work. Each label is a list of children.
function choice(name, legend, labels, chosen, choose) {
  const option = (label, i) =>
    h("label", h("input", { type: "radio", name, checked: i === chosen, onchange: () => choose(i) }), label);
  return h("fieldset.choice", { id: name }, h("legend", legend), labels.map(option));
}
