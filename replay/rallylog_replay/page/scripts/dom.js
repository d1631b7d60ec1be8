// Making elements. Text only ever becomes a text node, so a label is never read as markup.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
}

const sideChip = (seat) => html("span", { class: `chip side-${seat[0]}` }, seat);
const colorWord = (color) => html("span", { class: `color shot-${color}` }, color);
const percent = (share) => `${Math.round(100 * share)}%`;
