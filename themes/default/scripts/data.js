// What the other scripts share. They are joined into one file, in order.
"use strict";

const ROOT = document.body.dataset.root;
const NOTHING = "–";
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const DAY_MILLISECONDS = 86_400_000;
const FIRST_DAY_OF_1970 = 719_163;
const loadedScripts = new Map();

// A page opened from file:// may not fetch, but it may load a script. Data files call this.
window.tallybookData = (data) => {
  document.currentScript.data = data;
};

function loadScript(address) {
  if (!loadedScripts.has(address)) {
    const loading = new Promise((resolve, reject) => {
      const script = element("script", { src: address, charset: "utf-8" });
      script.onload = () => resolve(script.data);
      script.onerror = () => {
        loadedScripts.delete(address);
        reject(new Error(`${address} could not be loaded. Copy the whole site, or reload the page.`));
      };
      document.head.append(script);
    });
    loadedScripts.set(address, loading);
  }
  return loadedScripts.get(address);
}

function nextPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** Resolves once the page has been painted, so that what follows never delays it. */
const painted = new Promise((resolve) => addEventListener("load", resolve)).then(nextPaint);

// The first paint leaves out what is far below the first screen, unless the browser is about to scroll there.
if (!location.hash && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  document.body.classList.add("first-paint");
  painted.then(() => document.body.classList.remove("first-paint"));
}

// Paper cannot be unfolded. A browser that knows ::details-content does the same with no script.
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details.more:not([open])")) {
    folded.open = true;
    addEventListener("afterprint", () => (folded.open = false), { once: true });
  }
});

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The same markup as table_cell in cells.html. */
function tableCell(style, text, address, tone, label) {
  const isPill = style === "status" && tone;
  const content = isPill ? element("span", { className: `pill ${tone}` }, text) : text;
  const className = tone && !isPill ? `${style} ${tone}` : style;
  const cell = element("td", text ? { className } : {}, address ? element("a", { href: address }, content) : content);
  if (label && text) cell.dataset.label = label;
  return cell;
}

/** By hand, since the first call of toLocaleString is slow enough to feel. */
function count(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** The same rule as wording.rounded_percent: it never rounds up to 100 or down to 0. */
function roundedPercent(percent, digits) {
  if (percent === 0 || percent === 100) return String(percent);
  const step = 10 ** -digits;
  const bounded = Math.min(Math.max(percent, step), 100 - step);
  // Python rounds an exact half to the even digit, and toFixed rounds it up.
  const isHalfAboveEven = Number.isInteger(bounded * 8) && (bounded * 10 ** digits) % 2 === 0.5;
  return (isHalfAboveEven ? bounded - step / 2 : bounded).toFixed(digits);
}

function shareText(percent) {
  return percent === null ? NOTHING : `${roundedPercent(percent, 1)}%`;
}

/** Days are numbered as Python numbers them. Text that is no day gives NaN. */
function dayNumber(isoDay) {
  const day = Date.parse(`${isoDay}T00:00Z`) / DAY_MILLISECONDS + FIRST_DAY_OF_1970;
  return day && isoText(day) === isoDay ? day : NaN;
}

function isoText(day) {
  return new Date((day - FIRST_DAY_OF_1970) * DAY_MILLISECONDS).toISOString().slice(0, 10);
}

function dayText(day) {
  const [year, month, number] = isoText(day).split("-").map(Number);
  return `${number} ${MONTHS[month - 1]} ${year}`;
}

/** The same wording as wording.span. */
function spanText({ first, last }) {
  const [start, end] = [dayText(first), dayText(last)];
  if (first === last) return start;
  return `${start.slice(-4) === end.slice(-4) ? start.slice(0, -5) : start} to ${end}`;
}

let collator;
/** Orders texts as people do: "apple", "Item 2", "Item 10". */
function naturalOrder(one, other) {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(one, other);
}
