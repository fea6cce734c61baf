// The period and system that were chosen last. They never replace the front page, whose verdict covers all systems.
{
  const { periods, systems } = document.body.dataset;
  const storageKey = `tallybook:${new URL(ROOT || ".", location.href).pathname}`;

  /** Only a choice that this site has: an earlier build may have had other periods or systems. */
  function remembered() {
    let stored = {};
    try {
      stored = JSON.parse(localStorage.getItem(storageKey)) ?? {};
    } catch {
      // Storage is refused, so nothing is remembered.
    }
    return {
      period: periods.split(" ").includes(stored.period?.key) ? stored.period : null,
      system: stored.systems === systems && stored.system?.key ? stored.system : null,
    };
  }

  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-choice]");
    if (!link) return;
    const choice = { key: link.dataset.choice, text: link.firstChild.textContent.trim() };
    const stored = { ...remembered(), systems, [link.closest("[data-control]").dataset.control]: choice };
    try {
      localStorage.setItem(storageKey, JSON.stringify(stored));
    } catch {
      // As above.
    }
  });

  // The first reading of storage waits for another process, so only a page that needs it makes one.
  const isFrontPage = !ROOT && PAGE_PERIOD;
  const tabLinks = document.querySelector(".masthead")?.querySelectorAll("[data-tab]") ?? [];
  if (isFrontPage) {
    const { period, system } = remembered();
    const other = [system, period?.key === PAGE_PERIOD ? null : period].filter(Boolean);
    const href = tabAddress({ tab: "index", period: period?.key, system: system?.key });
    const link = element("a", { href }, `Your last view: ${other.map(({ text }) => text).join(", ")}`);
    if (other.length) document.querySelector(".heading p").append(" · ", link);
  } else if (tabLinks.length) {
    const { period, system } = remembered();
    // The menu of a page that belongs to no system, and perhaps to no period, leads back to the chosen ones.
    for (const link of tabLinks) {
      link.href = tabAddress({
        tab: link.dataset.tab,
        period: PAGE_PERIOD || period?.key || link.pathname.split("/").at(-2),
        system: "hasSystems" in link.dataset ? system?.key : "",
      });
    }
  }
}
