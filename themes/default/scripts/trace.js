// The trace search. A key's hash names the one small file of the index that holds its events.
for (const section of document.querySelectorAll(".trace")) {
  const MOST_EVENTS = 500;
  const TONES = { error: "bad", ignore: "muted" };
  const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
  const [field, status, results] = ["input", '[role="status"]', ".scroller"].map((part) => section.querySelector(part));
  section.querySelector(".no-script").hidden = true;
  field.hidden = false;

  function crc32(text) {
    let crc = ~0;
    for (const byte of new TextEncoder().encode(text)) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc >>> 0;
  }

  async function eventsOf(key) {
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

  /** Times in the index are already on the site's clock. */
  function timeText(time) {
    const when = new Date(time);
    const day = `${when.getUTCDate()} ${MONTHS[when.getUTCMonth()]} ${when.getUTCFullYear()}`;
    return `${day} ${when.toISOString().slice(11, 23)}`;
  }

  function eventRow({ time, flow, step, type, took, code, message }) {
    const kind = tableCell("status", type, "", Object.hasOwn(TONES, type) ? TONES[type] : "accent");
    const path = [tableCell("second", timeText(time)), tableCell("text", flow), tableCell("text", step), kind];
    return element("tr", {}, ...path, tableCell("number", took), tableCell("code", code), tableCell("prose", message));
  }

  function summary(own, elsewhere) {
    const others = elsewhere ? ` Other environments have ${plural(elsewhere, "event")} with this key.` : "";
    if (!own.length) {
      return `None of the events that this site holds has this key. Type all of it, in its own case.${others}`;
    }
    const errors = own.filter(({ type }) => type === "error").length;
    const cut = ` The latest ${MOST_EVENTS} are shown; tallybook events --trace-key gives all.`;
    return `${plural(own.length, "event")}, ${plural(errors, "error")}.${own.length > MOST_EVENTS ? cut : ""}${others}`;
  }

  async function search() {
    const typed = field.value;
    try {
      let events = typed ? await eventsOf(typed) : [];
      if (!events.length && typed !== typed.trim()) events = await eventsOf(typed.trim());
      if (field.value !== typed) return;
      const own = events.filter(({ environment }) => environment === section.dataset.environment);
      results.querySelector("tbody").replaceChildren(...own.slice(-MOST_EVENTS).map(eventRow));
      results.hidden = !own.length;
      status.textContent = typed && summary(own, events.length - own.length);
    } catch (error) {
      results.hidden = true;
      status.textContent = error.message;
    }
  }

  function followAddress() {
    field.value = addressState().get("key") ?? "";
    search();
  }

  field.addEventListener("input", () => {
    keepInAddress([["key", field.value]]);
    search();
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}
