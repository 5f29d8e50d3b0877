// Every node is made here, and a string only ever becomes a text node or an attribute's value.
const byId = (id) => document.getElementById(id);
const number = (count) => Number(count).toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const present = (children) => children.flat(Infinity).filter(Boolean);
const fill = (node, ...children) => node.replaceChildren(...present(children));

function dressed(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  for (const child of present(children)) node.append(child);
  return node;
}

const element = (tag, attributes, ...children) => dressed(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const paragraph = (...children) => element("p", {}, children);
const remark = (...children) => element("p", { class: "muted" }, children);
const code = (text) => element("code", {}, text);

// A name may break after each dot.
const breakable = (name) => name.split(/(?<=[./])/).map((part) => [part, element("wbr", {})]);

// What may be wider than the window. It takes the focus, so that the arrow keys scroll it.
const scroller = (label, ...children) =>
  element("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": label }, children);

// navigator.clipboard is missing from a page that a CI server sends over plain HTTP.
function copyButton(label, text) {
  const copy = () => {
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text());
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    button.textContent = document.execCommand("copy") ? "Copied" : "Cannot copy";
    document.removeEventListener("copy", supply);
    setTimeout(() => { button.textContent = label; }, 1500);
  };
  const button = element("button", { type: "button", class: "copy", "aria-live": "polite", click: copy }, label);
  return button;
}

// A line must not break after an option's dashes.
function command(text) {
  const words = text.split(/(?<= )(--[a-z-]+)/).map((part, at) => (at % 2 ? element("span", {}, part) : breakable(part)));
  return element("div", { class: "command" }, code(words), copyButton("Copy", () => text));
}
