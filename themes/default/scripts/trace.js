// The trace search. A key's hash names the one small file of the index that holds its events.
function crc32(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

async function traceEventsOf(key) {
  const index = await loadScript(`${ROOT}trace/index.js`);
  if (!index.files) return [];
  const hash = crc32(key);
  const file = await loadScript(`${ROOT}trace/${hash % index.files}.js`);
  const masked = `${index.masked} ${hash}`;
  return [...file.keys.keys()]
    .filter((row) => file.keys[row] === key || file.keys[row] === masked)
    .map((row) => {
      const [environment, flow, step, type, code, message] = file.labels[file.labelCodes[row]];
      const took = file.took[file.tookCodes[row]] ?? "";
      return { time: file.times[row], took, environment, flow, step, type, code, message };
    });
}

for (const section of document.querySelectorAll(".trace")) {
  const MOST_EVENTS = 500;
  const TONES = { error: "bad", ignore: "muted" };
  const [field, status, results] = ["input", '[role="status"]', ".scroller"].map((part) => section.querySelector(part));
  const allButton = section.querySelector(".more");
  section.querySelector(".no-script").hidden = true;
  field.hidden = false;

  /** Times in the index are already on the site's clock. */
  function timeText(time) {
    const when = new Date(time).toISOString();
    return `${dayText(dayNumber(when.slice(0, 10)))} ${when.slice(11, 23)}`;
  }

  function eventRow({ time, flow, step, type, took, code, message }) {
    const kind = tableCell("status", type, "", Object.hasOwn(TONES, type) ? TONES[type] : "accent");
    const cell = (style, text, label) => tableCell(style, text, "", "", label);
    const path = [cell("second", timeText(time), "Time"), cell("text", flow, "Flow"), cell("text", step, "Step"), kind];
    return element("tr", {}, ...path, cell("number", took, "Took"), cell("code", code, "Code"), cell("prose", message));
  }

  function summary(own, listed, elsewhere) {
    const others = elsewhere ? ` Other environments have ${plural(elsewhere, "event")} with this key.` : "";
    if (!own.length) {
      return `None of the events that this site holds has this key. Type all of it, in its own case.${others}`;
    }
    const errors = own.filter(({ type }) => type === "error").length;
    const cut = listed.length < own.length ? ` Every error is shown, and the latest ${MOST_EVENTS} events.` : "";
    return `${plural(own.length, "event")}, ${plural(errors, "error")}.${cut}${others}`;
  }

  async function search(most) {
    const typed = field.value;
    try {
      const events = typed.trim() ? await traceEventsOf(typed.trim()) : [];
      if (field.value !== typed) return;
      const own = events.filter(({ environment }) => environment === section.dataset.environment);
      const listed = own.filter(({ type }, at) => type === "error" || at >= own.length - most);
      const body = results.querySelector("tbody");
      body.replaceChildren();
      for (const event of listed) body.append(eventRow(event));
      allButton.hidden = listed.length === own.length;
      results.hidden = !own.length;
      status.textContent = typed && summary(own, listed, events.length - own.length);
    } catch (error) {
      results.hidden = true;
      status.textContent = error.message;
    }
  }

  field.oninput = () => changeAddress({ key: field.value ? [field.value] : [] }, field);
  allButton.onclick = () => search(Infinity);
  followAddress(() => {
    const key = addressState.get("key") ?? "";
    if (field.value !== key) field.value = key;
    search(MOST_EVENTS);
  });
}
