// What the tests measure in the page. They look only at what is drawn.
const pageErrors = [];
addEventListener("error", (event) => pageErrors.push(event.message));
addEventListener("unhandledrejection", (event) => pageErrors.push(String(event.reason)));

const visible = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());

async function drawn() {
  const deadline = Date.now() + 60000;
  while (document.body?.dataset.shown !== location.hash) {
    if (pageErrors.length || Date.now() > deadline) throw new Error(`not drawn: ${pageErrors} ${document.body.innerText}`);
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
}

function choose(selector, value) {
  const [menu] = visible(selector);
  menu.value = value;
  menu.dispatchEvent(new Event("change"));
}

const go = (steps) => new Promise((resolve) => {
  addEventListener("popstate", () => resolve(), { once: true });
  history.go(steps);
});

// What a button puts on the clipboard.
function copiedBy(selector) {
  let text;
  addEventListener("copy", (event) => { text = event.clipboardData.getData("text/plain"); }, { once: true });
  visible(selector)[0].click();
  return text;
}

// Labels that cover each other or a thread, and texts that leave their box or the picture.
function overlaps(svg) {
  const boxes = (selector) => [...svg.querySelectorAll(selector)].map((node) => [node.textContent, node.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;
  const pairs = (all) => all.flatMap(([text, box], at) =>
    all.slice(0, at).filter(([, other]) => meet(box, other)).map(([other]) => `${text} / ${other}`));
  const frames = boxes(".thread, .label rect");
  const texts = boxes("text");
  const isLoose = ([, box]) => !holds(svg.getBoundingClientRect(), box) || !frames.some(([, each]) => holds(each, box));
  return [...pairs(texts), ...pairs(frames), ...texts.filter(isLoose).map(([text]) => text)];
}

// Steps from the test that is open to the last, as a reader would.
async function surveyGraphs() {
  const survey = { graphs: 0, undrawn: 0, faults: [] };
  for (;;) {
    const [svg] = visible("svg.graph");
    survey.graphs += !!svg;
    survey.undrawn += visible("#why pre").length;
    if (svg) survey.faults.push(...overlaps(svg).map((fault) => `${location.hash}: ${fault}`));
    const [next] = visible("#test a[rel=next]");
    if (!next) return survey;
    next.click();
    await drawn();
  }
}

// Texts under WCAG's ratio of 4.5 to their background.
function faintTexts() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colour) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const background = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(node.parentElement) : colour;
  };
  const hasText = (node) => [...node.childNodes].some((child) => child.data?.trim());
  return visible("body *").filter(hasText).filter((node) => {
    const style = getComputedStyle(node);
    const ratio = luminance(node instanceof SVGElement ? style.fill : style.color) / luminance(background(node));
    return Math.max(ratio, 1 / ratio) < 4.5;
  }).map((node) => node.textContent);
}
