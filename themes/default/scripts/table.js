// Filtering, sorting and CSV, over all of a table's rows.
// Each column comes as its distinct values, in order and already formatted, and a code for each row.
const ROWS_A_PAGE = 200;
const ROWS_A_SCREEN = 25;
const TYPING_PAUSE = 300;

class DataTable {
  constructor(section) {
    this.section = section;
    this.heads = [...section.querySelectorAll("thead th")];
    this.body = section.querySelector("tbody");
    this.search = section.querySelector('[name="q"]');
    this.menus = [...section.querySelectorAll("select")];
    this.status = section.querySelector('[role="status"]');
    this.moreButton = section.querySelector(".more");
    this.csvLink = section.querySelector(".csv");
    this.csvAddress = this.csvLink.getAttribute("href");
    this.sortedBy = null;

    for (const tool of section.querySelectorAll(".tool")) tool.hidden = false;
    this.heads.forEach((head, column) => {
      const button = element("button", { type: "button", onclick: () => this.sortBy(column) }, head.textContent);
      head.replaceChildren(button);
    });
    section.addEventListener("input", () => {
      if (this.ownsAddress) keepInAddress([this.search, ...this.menus].map((field) => [field.name, field.value]));
      this.refresh();
    });
    this.moreButton.onclick = () => this.showMore();
    this.csvLink.onclick = () => this.prepareCsv();
  }

  /** Resolves to whether the rows are there. */
  load() {
    this.loading ??= loadScript(this.section.dataset.script).then(
      (data) => {
        this.data = data;
        const { part } = this.section.dataset;
        const all = Array.from(data.columns[0].codes.keys());
        this.setRows(part === undefined ? all : all.filter((row) => data.parts[row] === Number(part)));
        return true;
      },
      (error) => {
        this.loading = null;
        this.status.textContent = error.message;
        return false;
      },
    );
    return this.loading;
  }

  setRows(rows) {
    this.rows = this.matches = rows;
    this.shownCount = Math.min(rows.length, ROWS_A_PAGE);
    this.moreButton.hidden = rows.length <= ROWS_A_PAGE;
    for (const menu of this.menus) {
      const { codes, shown } = this.data.columns[menu.dataset.column];
      const used = [...new Set(rows.map((row) => codes[row]))].sort((a, b) => a - b);
      const texts = new Set(used.map((code) => shown[code]).filter(Boolean));
      menu.replaceChildren(menu.options[0], ...[...texts].map((text) => new Option(text, text)));
    }
  }

  async followAddress() {
    const state = addressState();
    const isFiltered = [this.search, ...this.menus].some((field) => state.size || field.value);
    if (!isFiltered || !(await this.load())) return;
    this.search.value = state.get("q") ?? state.get("file") ?? state.get("cutoff") ?? "";
    for (const menu of this.menus) {
      // A link may ask for several values at once, or for one that these rows lack.
      const wanted = state.getAll(menu.name).join("|");
      if (![...menu.options].some(({ value }) => value === wanted)) {
        menu.add(new Option(wanted.replaceAll("|", " or "), wanted));
      }
      menu.value = wanted;
    }
    this.refresh();
  }

  sortBy(column) {
    const head = this.heads[column];
    const startsDescending = head.matches(".number, .day, .minute, .second");
    const descending = this.sortedBy?.column === column ? !this.sortedBy.descending : startsDescending;
    this.sortedBy = { column, descending };
    for (const other of this.heads) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", descending ? "descending" : "ascending");
    this.refresh();
  }

  async refresh() {
    if (!this.data && !(await this.load())) return;
    let rows = this.rows;
    for (const menu of this.menus.filter(({ value }) => value)) {
      const { codes, shown } = this.data.columns[menu.dataset.column];
      const wanted = new Set([menu.value, ...menu.value.split("|")]);
      rows = rows.filter((row) => wanted.has(shown[codes[row]]));
    }
    for (const word of this.search.value.toLowerCase().split(/\s+/).filter(Boolean)) {
      const hits = this.data.columns.map((column) => [column.codes, valuesWith(column, word)]).filter(([, hit]) => hit);
      const found = new Uint8Array(this.data.columns[0].codes.length);
      for (const [codes, hit] of hits) for (const row of rows) found[row] |= hit[codes[row]];
      rows = rows.filter((row) => found[row]);
    }
    if (this.sortedBy) {
      const { codes, shown } = this.data.columns[this.sortedBy.column];
      const direction = this.sortedBy.descending ? -1 : 1;
      const [filled, blank] = [true, false].map((has) => rows.filter((row) => Boolean(shown[codes[row]]) === has));
      rows = filled.sort((a, b) => direction * (codes[a] - codes[b])).concat(blank);
    }
    this.matches = rows;
    this.show();
  }

  /** Rows below the first screen wait for a pause in the typing, since laying them out is most of the work. */
  show() {
    this.body.replaceChildren();
    this.showUpTo(ROWS_A_SCREEN);
    this.filling = setTimeout(() => this.showUpTo(ROWS_A_PAGE), TYPING_PAUSE);
    this.report(ROWS_A_PAGE);
  }

  showMore() {
    this.showUpTo(this.shownCount + ROWS_A_PAGE);
    this.report(this.shownCount + ROWS_A_PAGE);
  }

  showUpTo(most) {
    clearTimeout(this.filling);
    this.body.append(...this.matches.slice(this.body.rows.length, most).map((row) => this.rowElement(row)));
  }

  report(most) {
    const { length } = this.matches;
    this.shownCount = Math.min(most, length);
    this.moreButton.hidden = this.shownCount === length;
    const all = plural(this.rows.length, "row");
    const found = length === this.rows.length ? all : `${count(length)} of ${all} match`;
    this.status.textContent = this.moreButton.hidden ? found : `${found}; the first ${count(most)} are shown`;
  }

  rowElement(row) {
    const cells = this.data.columns.map((column, at) => {
      const code = column.codes[row];
      return tableCell(this.heads[at].className, column.shown[code], addressOf(column, row), column.tones?.[code]);
    });
    return element("tr", {}, ...cells);
  }

  /** Points the link at the filtered rows, just before the browser follows it. */
  prepareCsv() {
    if (!this.data) return;
    if (this.csvLink.protocol === "blob:") URL.revokeObjectURL(this.csvLink.href);
    const line = (row) => this.data.columns.map(({ codes, plain, shown }) => (plain ?? shown)[codes[row]]).join(",");
    const text = this.data.header + this.matches.map((row) => `${line(row)}\r\n`).join("");
    this.csvLink.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    this.csvLink.download = this.csvAddress;
  }
}

function addressOf(column, row) {
  return column.addresses?.[(column.linkCodes ?? column.codes)[row]];
}

/** For each of a column's values, whether it has the word; or null if none has. */
function valuesWith(column, word) {
  column.lowered ??= column.shown.map((text) => text.toLowerCase());
  // A date can also be typed as 2026-11-03, as the CSV file has it.
  const plain = /^\d{4}-/.test(word) ? column.plain : null;
  const hits = new Uint8Array(column.lowered.length);
  column.lowered.forEach((text, code) => (hits[code] = text.includes(word) || plain?.[code].includes(word)));
  return hits.includes(1) ? hits : null;
}

const tables = new Map(
  [...document.querySelectorAll(".table[data-script]")].map((section) => [section, new DataTable(section)]),
);
const tablesLoaded = painted.then(() => Promise.all([...tables.values()].map((table) => table.load())));
{
  const main = tables.get(document.querySelector("main > .table"));
  if (main) {
    main.ownsAddress = true;
    main.followAddress();
    addEventListener("hashchange", () => main.followAddress());
  }
}
