// The calendar: numbers by the cell, arrow keys, and the list of items not sent.
for (const calendar of document.querySelectorAll(".calendar")) {
  const tooltip = element("div", { className: "tooltip", hidden: true });
  const drillDown = calendar.querySelector(".drill-down");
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

  async function toggle(cell) {
    openCell?.setAttribute("aria-expanded", "false");
    openCell = cell === openCell ? null : cell;
    drillDown.hidden = !openCell;
    if (!openCell) return;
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
        const [day] = table.data.columns;
        table.isWanted = (row) => addressOf(day, row) === address;
        table.change("q", []);
        table.refresh();
      }
      section.hidden = isLoaded && !table.rows.length;
    }
    drillDown.querySelector(".drill-title").scrollIntoView({ block: "nearest" });
  }

  /** The nearest link in a direction, past cells that have none. */
  function neighbour(cell, across, down) {
    const { rows } = cell.closest("tbody");
    let [row, column] = [cell.closest("tr").sectionRowIndex, cell.parentElement.cellIndex];
    for (let next; (next = rows[(row += down)]?.cells[(column += across)]); ) {
      if (next.firstElementChild?.matches("a")) return next.firstElementChild;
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

  painted.then(() => {
    // One stop a row for the Tab key, not one a day.
    for (const row of calendar.querySelectorAll(".month tbody tr")) {
      for (const cell of [...row.querySelectorAll("a")].slice(0, -1)) cell.tabIndex = -1;
    }
  });
  // On a narrow screen, the latest days matter most.
  const latest = calendar.querySelector(".month .scroller");
  requestAnimationFrame(() => latest.scrollTo(latest.scrollWidth, 0));
}
