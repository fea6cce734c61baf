// The calendar: numbers by the cell, arrow keys, and the list of items not sent.
const OPEN_CELL = "calendar.cell";
/** The text filter of the open cell's list, which is the first table of its page that is not the main one. */
const LIST_FILTER = "1.q";

for (const calendar of document.querySelectorAll(".calendar")) {
  const tooltip = element("div", { className: "tooltip", hidden: true });
  const drillDown = calendar.querySelector(".drill-down");
  const months = [...calendar.querySelectorAll(".month")]; // The latest first.
  let openCell = null;
  calendar.classList.add("scripted");
  calendar.append(tooltip);

  function describe(target) {
    const cell = target?.closest(".month .cell");
    tooltip.hidden = !cell;
    if (!cell) return;
    tooltip.textContent = cell.getAttribute("aria-label");
    const [box, frame] = [cell.getBoundingClientRect(), calendar.getBoundingClientRect()];
    const centred = box.left - frame.left + (box.width - tooltip.offsetWidth) / 2;
    tooltip.style.left = `${Math.max(0, Math.min(centred, frame.width - tooltip.offsetWidth))}px`;
    tooltip.style.top = `${box.top - frame.top - tooltip.offsetHeight - 6}px`;
  }

  /** Names a cell in the address. Cells of one day may share a page, so its row is part of the name. */
  function nameOf(cell) {
    const day = Number(cell.closest(".month").dataset.first) + cell.parentElement.cellIndex - 1;
    return `${isoText(day)} ${cell.closest("tr").cells[0].textContent}`;
  }

  function cellNamed(name) {
    const [day, label] = [dayNumber(name.slice(0, 10)), name.slice(11)];
    const month = months.find(({ dataset }) => dataset.first <= day);
    const row = [...(month?.querySelector("tbody").rows ?? [])].find(({ cells }) => cells[0].textContent === label);
    const cell = row?.cells[day - month.dataset.first + 1];
    return cell && !cell.hidden ? cell.querySelector("a") : null;
  }

  function toggle(cell) {
    changeAddress({ [OPEN_CELL]: cell === openCell ? [] : [nameOf(cell)], [LIST_FILTER]: [] });
  }

  async function showOpenCell() {
    const cell = addressState.has(OPEN_CELL) ? cellNamed(addressState.get(OPEN_CELL)) : null;
    if (cell === openCell) return;
    openCell?.setAttribute("aria-expanded", "false");
    openCell = cell;
    drillDown.hidden = !cell;
    if (!cell) return;
    const address = cell.getAttribute("href");
    cell.setAttribute("aria-expanded", "true");
    cell.setAttribute("aria-controls", drillDown.id);
    drillDown.querySelector("strong").textContent = cell.getAttribute("aria-label");
    drillDown.querySelector(".drill-title a").href = address;
    cell.closest(".month").after(drillDown);

    const section = drillDown.querySelector(".table");
    const table = tables.get(section);
    section.hidden = true;
    if (table) {
      const isLoaded = await table.load();
      if (openCell !== cell) return;
      if (isLoaded) {
        // A row is the cell's if its day leads where the cell does.
        table.isWanted = (row) => addressOf(table.columns[0], row) === address;
        await table.refresh();
      }
      section.hidden = isLoaded && !table.rows.length;
    }
    drillDown.querySelector(".drill-title").scrollIntoView({ block: "nearest" });
  }

  /** Hides the days that a custom period leaves out. */
  function showDays({ first, last }) {
    for (const month of months) {
      const [names, days, ...rows] = month.querySelector("table").rows;
      const start = Number(month.dataset.first);
      const isHidden = [...days.cells].map((_, at) => !(first <= start + at && start + at <= last));
      month.hidden = isHidden.every(Boolean);
      isHidden.forEach((hidden, at) => {
        if (days.cells[at].hidden === hidden) return;
        days.cells[at].hidden = hidden;
        for (const row of rows) row.cells[at + 1].hidden = hidden;
      });
      for (const name of names.querySelectorAll("th")) {
        name.days ??= name.colSpan;
        const shown = isHidden.splice(0, name.days).filter((hidden) => !hidden).length;
        Object.assign(name, { hidden: !shown, colSpan: shown || 1 });
      }
    }
  }

  /** Hides the rows of the flows or jobs that were not chosen. The last choice of a report is its subject. */
  async function showSubjects() {
    const asked = narrowing();
    const daily = asked.choices.length ? await dailyOfPage().catch(() => null) : null;
    if (asked !== narrowing()) return;
    const { codes, shown } = daily?.texts[CHOICE_KEYS.at(-1)] ?? {};
    const names = daily && new Set(dailyRows(daily, { days: PAGE_DAYS }).map((row) => shown[codes[row]]));
    for (const row of calendar.querySelectorAll(".month tbody tr")) {
      row.hidden = Boolean(names) && !names.has(row.cells[0].textContent);
    }
  }

  /** One stop a row for the Tab key, not one a day. */
  function setTabStops() {
    for (const row of calendar.querySelectorAll(".month tbody tr")) {
      const cells = row.querySelectorAll("td:not([hidden]) > a");
      cells.forEach((cell, at) => (cell.tabIndex = at === cells.length - 1 ? 0 : -1));
    }
  }

  /** The nearest link in a direction, past cells that have none. */
  function neighbour(cell, across, down) {
    const { rows } = cell.closest("tbody");
    let [row, column] = [cell.closest("tr").sectionRowIndex, cell.parentElement.cellIndex];
    for (let next; (next = rows[(row += down)]?.cells[(column += across)]); ) {
      if (next.matches("tr:not([hidden]) > td:not([hidden]):has(a)")) return next.firstElementChild;
    }
    return null;
  }

  calendar.addEventListener("mouseover", ({ target }) => describe(target));
  calendar.addEventListener("mouseleave", () => describe(null));
  calendar.addEventListener("focusin", ({ target }) => describe(target));
  calendar.addEventListener("focusout", () => describe(null));
  calendar.addEventListener("click", (event) => {
    const cell = event.target.closest(".month a.cell");
    if (!cell || !drillDown || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    toggle(cell);
  });
  calendar.addEventListener("keydown", (event) => {
    const cell = event.target.closest(".month a.cell");
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (cell && step) {
      event.preventDefault();
      const next = neighbour(cell, ...step);
      if (next) {
        [cell.tabIndex, next.tabIndex] = [-1, 0];
        next.focus();
      }
    } else if (event.key === "Escape") {
      openCell?.focus();
      if (openCell) toggle(openCell);
      describe(null);
    }
  });

  let daysShown = PAGE_DAYS;
  followAddress(() => {
    const { days } = narrowing();
    if (days && calendar.matches(".follows")) {
      if (days.first !== daysShown.first || days.last !== daysShown.last) {
        showDays((daysShown = days));
        painted.then(setTabStops);
      }
      if (CHOICE_KEYS.length) showSubjects();
    }
    if (drillDown) showOpenCell();
  });
  painted.then(setTabStops);
  // On a narrow screen, the latest days matter most.
  const latest = calendar.querySelector(".month:not([hidden]) .scroller");
  requestAnimationFrame(() => latest?.scrollTo(latest.scrollWidth, 0));
}
