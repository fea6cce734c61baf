// The site's search. The box on every page leads to search.html, where the results follow it as the reader types.
{
  const MOST_SUGGESTIONS = 50;
  const MOST_OPENED = 3;
  const form = document.querySelector("form.search");
  const field = form?.querySelector("input");
  const results = document.querySelector(".results");
  const queryOf = (text) => `#${new URLSearchParams({ q: text })}`;

  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!results) location.href = `${ROOT}search.html${queryOf(field.value)}`;
  });

  async function entriesOf(index, key) {
    const wanted = key.toLowerCase();
    const entries = await loadScript(`${ROOT}search/${crc32(wanted) % index.files}.js`);
    return entries.filter(([, own]) => own.toLowerCase() === wanted);
  }

  /** The names that have every word, those that are the text itself first. */
  function namesWith(index, text) {
    const words = text.toLowerCase().split(/\s+/);
    index.lowered ??= index.names.map(([, key, name]) => `\n${key}\n${name}\n`.toLowerCase());
    const places = [...index.lowered.keys()].filter((at) => words.every((word) => index.lowered[at].includes(word)));
    const isWhole = (at) => index.lowered[at].includes(`\n${text.toLowerCase()}\n`);
    const [whole, partial] = [places.filter(isWhole), places.filter((at) => !isWhole(at))];
    return [whole, partial].map((own) => own.map((at) => index.names[at]));
  }

  function heading(kind, title, address, aside) {
    const name = address ? element("a", { href: address }, title) : title;
    const more = element("span", { className: "muted" }, aside);
    return element("h2", {}, element("span", { className: "pill muted" }, kind), " ", name, " ", more);
  }

  /** A row for each month, with a cell for each day. */
  function dayGrid([first, marks, legendNumber, link], legends) {
    const legend = legends[legendNumber];
    const months = new Map();
    const counts = new Map();
    [...marks].forEach((mark, at) => {
      if (mark === " ") return;
      const [status, tone] = legend[mark.charCodeAt(0) - "a".charCodeAt(0)];
      const [number, ...month] = dayText(first + at).split(" ");
      const title = `${dayText(first + at)}: ${status}`;
      const href = link.replace("{day}", isoText(first + at));
      const cell = element("a", { className: `day ${tone}`, href, title, ariaLabel: title }, number);
      cell.style.gridColumn = Number(number) + 1;
      months.set(month.join(" "), [...(months.get(month.join(" ")) ?? []), cell]);
      counts.set(status, [tone, (counts.get(status)?.[1] ?? 0) + 1]);
    });
    const sums = [...counts].map(([status, [tone, days]]) =>
      element("li", {}, element("span", { className: `day ${tone}` }), ` ${status} on ${plural(days, "day")}`),
    );
    const rows = [...months].reverse().map(([month, cells]) => element("div", {}, element("span", {}, month), ...cells));
    return [element("ul", { className: "legend" }, ...sums), element("div", { className: "days-by-month" }, ...rows)];
  }

  function lineList(lines) {
    const rows = lines.map(([status, tone, text, href]) =>
      element("li", {}, element("span", { className: `pill ${tone}` }, status), " ", element("a", { href }, text)),
    );
    return element("ul", { className: "lines" }, ...rows);
  }

  function entryBox([kind, key, name, context, address, days, lines], legends) {
    const box = element("section", { className: "box" });
    box.append(heading(kind, name || key, address, [name && key, context].filter(Boolean).join(" · ")));
    if (days) box.append(...dayGrid(days, legends));
    if (lines.length) box.append(lineList(lines));
    return box;
  }

  async function traceBoxes(key) {
    const tabs = JSON.parse(results.dataset.traces);
    const events = tabs.length ? await traceEventsOf(key) : [];
    return tabs.flatMap(([environment, tab]) => {
      const own = events.filter((event) => event.environment === environment);
      const errors = own.filter(({ type }) => type === "error").length;
      const aside = `${plural(own.length, "event")}, ${plural(errors, "error")} · ${environment}`;
      const title = heading("trace key", key, `${tab}#${new URLSearchParams({ key })}`, aside);
      return own.length ? [element("section", { className: "box" }, title)] : [];
    });
  }

  function suggestionList(names) {
    const rows = names.slice(0, MOST_SUGGESTIONS).map(([kind, key, name]) => {
      const aside = element("span", { className: "muted" }, name ? `${kind} · ${key}` : kind);
      return element("li", {}, element("a", { href: queryOf(key) }, name || key), " ", aside);
    });
    return element("ul", { className: "lines box" }, ...rows);
  }

  async function resultsFor(text) {
    const index = await loadScript(`${ROOT}search/index.js`);
    const [whole, partial] = namesWith(index, text);
    const opened = whole.length || partial.length > MOST_OPENED ? whole : partial;
    const keys = new Map([text, ...opened.map(([, key]) => key)].map((key) => [key.toLowerCase(), key]));
    const asked = [...keys.values()].slice(0, MOST_SUGGESTIONS);
    const [traces, ...entries] = await Promise.all([traceBoxes(text), ...asked.map((key) => entriesOf(index, key))]);
    const lineCount = (entry) => entry.at(-1).length;
    const all = entries.flat().sort((one, other) => lineCount(one) - lineCount(other));
    const boxes = [...all.slice(0, MOST_SUGGESTIONS).map((entry) => entryBox(entry, index.legends)), ...traces];
    const others = [...whole, ...partial].filter(([, key]) => !asked.includes(keys.get(key.toLowerCase())));
    const total = all.length + traces.length + others.length;
    const shown = boxes.length + Math.min(others.length, MOST_SUGGESTIONS);
    const notes = [
      total ? `${plural(total, "result")}${shown < total ? `, of which ${shown} are shown` : ""}.` : "Nothing in this site has this name or id.",
      index.leftOut ? `${plural(index.leftOut, "name")} can be found only in full.` : "",
    ];
    return { parts: others.length ? [...boxes, suggestionList(others)] : boxes, status: notes.join(" ") };
  }

  async function search() {
    const typed = addressState.get("q") ?? new URLSearchParams(location.search).get("q") ?? "";
    if (field.value !== typed) field.value = typed;
    const text = typed.trim();
    const failure = (error) => ({ parts: [], status: error.message });
    const { parts, status } = text ? await resultsFor(text).catch(failure) : { parts: [], status: "" };
    if (field.value !== typed) return;
    results.querySelector(".found").replaceChildren(...parts);
    results.querySelector('[role="status"]').textContent = status;
    document.querySelector(".directory").hidden = Boolean(text);
  }

  if (results) {
    results.querySelector(".no-script").hidden = true;
    field.oninput = () => changeAddress({ q: [field.value] }, field);
    followAddress(search);
    field.focus();
  }
}
