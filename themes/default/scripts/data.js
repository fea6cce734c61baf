// What the other scripts share. They are joined into one file, in order.
"use strict";

const ROOT = document.body.dataset.root;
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

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The same markup as table_cell in cells.html. */
function tableCell(style, text, address, tone) {
  const isPill = style === "status" && tone;
  const content = isPill ? element("span", { className: `pill ${tone}` }, text) : text;
  const className = tone && !isPill ? `${style} ${tone}` : style;
  return element("td", { className }, address ? element("a", { href: address }, content) : content);
}

/** By hand, since the first call of toLocaleString is slow enough to feel. */
function count(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** A page keeps its filters in its address, so that they can be sent to someone. */
function addressState() {
  return new URLSearchParams(location.hash.slice(1));
}

function keepInAddress(values) {
  const state = new URLSearchParams(values.filter(([, value]) => value)).toString();
  try {
    history.replaceState(null, "", state ? `#${state}` : location.pathname + location.search);
  } catch {
    // A sandboxed page may not, and works as well without.
  }
}
