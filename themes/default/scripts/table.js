// Filtering, sorting and CSV, over all of a table's rows.
// Each column comes as its distinct values, in order and already formatted, and a code for each row.
const ROWS_A_PAGE = 200;
const ROWS_A_SCREEN = 25;
const TYPING_PAUSE = 300;
const TEXT_HEADS = ".text, .prose, .code, .status, .url, .file";

class DataTable {
  /** `prefix` goes before its keys in the address, so that the tables of one page keep theirs apart. */
  constructor(section, prefix) {
    this.section = section;
    this.prefix = prefix;
    this.heads = [...section.querySelectorAll("thead th")];
    this.keys = section.dataset.keys.split(" ");
    this.heading = section.querySelector("h2");
    this.title = this.heading.textContent;
    this.body = section.querySelector("tbody");
    this.search = section.querySelector('[name="q"]');
    this.menus = [...section.querySelectorAll("select")];
    this.chips = section.querySelector(".chips");
    this.status = section.querySelector('[role="status"]');
    this.moreButton = section.querySelector(".more");
    this.csvLink = section.querySelector(".csv");
    this.csvAddress = this.csvLink.getAttribute("href");
    /** Narrows the rows further, as the calendar does for one cell. */
    this.isWanted = null;
    /** What the rows on the page answer. The HTML has those of an address with no choices. */
    this.answered = this.question(new URLSearchParams());

    for (const tool of section.querySelectorAll(".tool")) tool.hidden = false;
    this.heads.forEach((head, column) => {
      const button = element("button", { type: "button", onclick: () => this.sortBy(column) }, head.textContent);
      head.replaceChildren(button);
    });
    this.search.oninput = () => this.change("q", this.search.value ? [this.search.value] : [], this.search);
    for (const menu of this.menus) menu.onchange = () => this.change(menu.name, menu.selectedOptions[0].values);
    this.moreButton.onclick = () => this.showMore();
    this.csvLink.onclick = () => this.prepareCsv();
  }

  change(key, values, field) {
    changeAddress({ [this.prefix + key]: values }, field);
  }

  wanted(key) {
    return addressState.getAll(this.prefix + key);
  }

  /** All in an address that bears on this table, as text that can be compared. */
  question(state) {
    const own = ["q", "sort", ...this.keys].map((key) => this.prefix + key);
    return JSON.stringify([...own, ...NARROWING_KEYS].map((key) => state.getAll(key)));
  }

  /** Resolves to whether the rows are there. */
  load() {
    this.loading ??= loadScript(this.section.dataset.script).then(
      (data) => {
        this.data = data;
        this.columns = data.columns;
        const [column, part] = this.section.dataset.part?.split(" ") ?? [];
        const all = Array.from(data.columns[0].codes.keys());
        this.ownRows = column ? all.filter((row) => data.parts[column][row] === Number(part)) : all;
        this.moreButton.hidden = this.body.rows.length >= this.narrowedRows().length;
        this.showChoices();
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

  async followAddress() {
    const question = this.question(addressState);
    if (question === this.answered) return;
    this.answered = question;
    const typed = this.wanted("q")[0] ?? "";
    if (this.search.value !== typed) this.search.value = typed;
    const { range, choices } = narrowing();
    if (range && !holds(PAGE_DAYS, range)) return;
    const { hasDays, regroups } = this.section.dataset;
    const canPick = (!range || hasDays !== undefined) && choices.every(([key]) => this.keys.includes(key));
    const canFollow = canPick || regroups !== undefined;
    this.isRegrouped = !canPick;
    leaveOut(this.section, !canFollow);
    if (canFollow) await this.refresh();
  }

  /** Gives the table the columns of what is in view. Resolves to false if the page has moved on meanwhile. */
  async regroup() {
    const question = this.answered;
    this.body.replaceChildren();
    const daily = await dailyOfPage().catch(() => null);
    if (question !== this.answered) return false;
    leaveOut(this.section, !daily);
    if (!daily) return false;
    this.columns = regroupedColumns(this.data, this.keys, daily);
    return true;
  }

  /** Says which columns are left out. Returns false if the address filters by one, since no rows could be right. */
  explainLeftOut() {
    const leftOut = [...this.columns.keys()].filter((at) => this.columns[at].isLeftOut);
    const isAnswerable = !leftOut.some((at) => this.wanted(this.keys[at]).length);
    this.heads.forEach((head, at) => (head.hidden = leftOut.includes(at)));
    leaveOut(this.section, !isAnswerable);
    if (isAnswerable && leftOut.length) {
      this.section.append(notAddedUp(quotedList(leftOut.map((at) => this.heads[at].textContent))));
    }
    return isAnswerable;
  }

  sortBy(column) {
    const key = this.keys[column];
    const [sort] = this.wanted("sort");
    const startsDescending = this.heads[column].matches(".number, .day, .minute, .second");
    const descending = sort === key || (sort !== `-${key}` && startsDescending);
    this.change("sort", [descending ? `-${key}` : key]);
  }

  async refresh() {
    if (!this.data) {
      this.body.replaceChildren(); // Those are the rows of another question.
      this.status.textContent = "Loading the rows";
      if (!(await this.load())) return;
    }
    if (!this.isRegrouped) this.columns = this.data.columns;
    else if (!(await this.regroup())) return;
    if (!this.explainLeftOut()) return;
    this.rows = this.narrowedRows();
    let rows = this.rows;
    for (const key of this.keys.filter((each) => !CHOICE_KEYS.includes(each))) {
      rows = this.rowsOfValues(rows, key, this.wanted(key));
    }
    this.matches = this.sorted(rowsWith(this.search.value, rows, this.columns));
    this.showChoices();
    this.show();
  }

  /** The rows of the days, the flow or job, and the calendar's cell that are in view. */
  narrowedRows() {
    const { days, choices } = narrowing();
    let rows = this.isWanted ? this.ownRows.filter(this.isWanted) : this.ownRows;
    if (this.data.days) rows = rows.filter((row) => countsIn(this.data.days, row, days));
    for (const [key, values] of choices) rows = this.rowsOfValues(rows, key, values);
    return rows;
  }

  rowsOfValues(rows, key, values) {
    const at = this.keys.indexOf(key);
    if (!values.length || at < 0) return rows;
    const { codes, shown, plain } = this.columns[at];
    const isoDays = this.heads[at].matches(".day") ? plain : shown;
    const isHit = shown.map((text, code) => values.includes(text) || values.includes(isoDays[code]));
    return rows.filter((row) => isHit[codes[row]]);
  }

  sorted(rows) {
    const columnOf = (order) => this.keys.indexOf(order.replace(/^-/, ""));
    const ownOrder = this.isRegrouped ? this.data.regrouping.sort : "";
    const sort = this.wanted("sort").find((order) => columnOf(order) >= 0) ?? ownOrder;
    const at = columnOf(sort);
    for (const head of this.heads) head.removeAttribute("aria-sort");
    // A title such as "Runs, latest first" would be false of another order.
    this.heading.textContent = at < 0 || sort === ownOrder ? this.title : this.title.replace(/, [^,]+ first$/, "");
    if (at < 0) return rows;
    const direction = sort.startsWith("-") ? -1 : 1;
    this.heads[at].setAttribute("aria-sort", direction < 0 ? "descending" : "ascending");
    const column = this.columns[at];
    const { codes, shown } = column;
    const ranks = (column.ranks ??= this.heads[at].matches(TEXT_HEADS) ? naturalRanks(shown) : [...shown.keys()]);
    const [filled, blank] = [true, false].map((has) => rows.filter((row) => Boolean(shown[codes[row]]) === has));
    return filled.sort((a, b) => direction * (ranks[codes[a]] - ranks[codes[b]])).concat(blank);
  }

  /** Every column that the address filters by shows it: in its menu, or else as a button that removes it. */
  showChoices() {
    for (const menu of this.menus) {
      const { codes, shown } = this.data.columns[this.keys.indexOf(menu.name)];
      menu.texts ??= [...new Set(this.ownRows.map((row) => shown[codes[row]]))];
      fillMenu(menu, menu.texts, this.wanted(menu.name));
    }
    const hasMenu = (key) => CHOICE_KEYS.includes(key) || this.menus.some(({ name }) => name === key);
    const chips = this.keys.flatMap((key, at) => {
      if (hasMenu(key) || !this.wanted(key).length) return [];
      const text = `${this.heads[at].textContent}: ${valuesText(this.wanted(key))}`;
      const remove = () => {
        this.change(key, []);
        this.search.focus();
      };
      return [element("button", { type: "button", className: "chip", title: "Remove this filter", onclick: remove }, text)];
    });
    this.chips.replaceChildren(...chips);
  }

  /** Rows below the first screen wait for a pause in the typing, since laying them out is most of the work. */
  show() {
    this.body.replaceChildren();
    this.showUpTo(ROWS_A_SCREEN);
    this.filling = setTimeout(() => this.showUpTo(ROWS_A_PAGE), TYPING_PAUSE);
    this.report(ROWS_A_PAGE);
  }

  showMore() {
    this.rows ??= this.narrowedRows();
    this.matches ??= this.rows;
    const most = Math.max(this.body.rows.length, ROWS_A_PAGE) + ROWS_A_PAGE;
    this.showUpTo(most);
    this.report(most);
  }

  showUpTo(most) {
    clearTimeout(this.filling);
    this.body.append(...this.matches.slice(this.body.rows.length, most).map((row) => this.rowElement(row)));
  }

  report(most) {
    const { length } = this.matches;
    this.moreButton.hidden = length <= most;
    const all = plural(this.rows.length, "row");
    const parts = [length === this.rows.length ? all : `${count(length)} of ${all} match`];
    if (length > most) parts.push(`the first ${count(most)} are shown`);
    const cut = this.data.days?.hasSums ? this.matches.filter((row) => this.isCut(row)).length : 0;
    if (cut) parts.push(`no figures are given for ${plural(cut, "row")} that also had other days`);
    this.status.textContent = parts.join("; ");
  }

  /** Whether a row's sums take in days that are out of view. */
  isCut(row) {
    const { days } = this.data;
    if (!days?.hasSums) return false;
    const inView = narrowing().days;
    return days.first[row] < inView.first || days.last[row] > inView.last;
  }

  /** For each column, the code of the row's value. Code 0 is a blank. */
  codesOf(row) {
    const isCut = this.isCut(row);
    return this.columns.map(({ codes }, at) => (isCut && this.heads[at].matches(".number") ? 0 : codes[row]));
  }

  rowElement(row) {
    const hasLabels = this.body.closest("table").matches(".stacks");
    const cells = this.codesOf(row).map((code, at) => {
      const [column, head] = [this.columns[at], this.heads[at]];
      const label = hasLabels && !head.matches(".prose, .status") ? head.textContent : "";
      return tableCell(head.className, column.shown[code], addressOf(column, row), column.tones?.[code], label);
    });
    return element("tr", {}, ...cells.filter((_, at) => !this.columns[at].isLeftOut));
  }

  /** Points the link at the filtered rows, just before the browser follows it. */
  prepareCsv() {
    if (!this.matches) return;
    if (this.csvLink.protocol === "blob:") URL.revokeObjectURL(this.csvLink.href);
    const fields = this.columns.map(({ plain, shown }) => plain ?? shown);
    const line = (row) => this.codesOf(row).map((code, at) => fields[at][code]).join(",");
    const text = this.data.header + this.matches.map((row) => `${line(row)}\r\n`).join("");
    this.csvLink.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    this.csvLink.download = this.csvAddress;
  }
}

function addressOf(column, row) {
  return column.addresses?.[(column.linkCodes ?? column.codes)[row]];
}

/** Each text's place when they are all in natural order. */
function naturalRanks(texts) {
  const ranks = new Uint32Array(texts.length);
  [...texts.keys()].sort((a, b) => naturalOrder(texts[a], texts[b])).forEach((code, rank) => (ranks[code] = rank));
  return ranks;
}

const tables = new Map();
for (const section of document.querySelectorAll(".table[data-script]")) {
  // The first table of a page takes the plain keys, which links name and other tabs share.
  const isMain = section === document.querySelector("main > .table");
  const table = new DataTable(section, isMain ? "" : `${tables.size + 1}.`);
  tables.set(section, table);
  followAddress(() => table.followAddress());
}
document.querySelectorAll(".all-columns input").forEach((box, at) => {
  const key = box.closest(".table") === document.querySelector("main > .table") ? "columns" : `${at + 1}.columns`;
  box.onchange = () => changeAddress({ [key]: box.checked ? ["all"] : [] });
  followAddress(() => (box.checked = addressState.get(key) === "all"));
});
const tablesLoaded = painted.then(() => Promise.all([...tables.values()].map((table) => table.load())));
