// The Period and System controls: closing their menus, and remembering the choice.
{
  const { period: pagePeriod, periods, systems } = document.body.dataset;
  const storageKey = `tallybook:${new URL(ROOT || ".", location.href).pathname}`;
  const controls = [...document.querySelectorAll("[data-control]")];

  /** Only a choice that this site has: an earlier build may have had others. */
  function remembered() {
    let stored = {};
    try {
      stored = JSON.parse(localStorage.getItem(storageKey)) ?? {};
    } catch {
      // Storage is refused, so nothing is remembered.
    }
    return {
      period: periods.split(" ").includes(stored.period) ? stored.period : "",
      system: systems.split(" ").includes(stored.system) ? stored.system : "",
    };
  }

  function remember(name, choice) {
    try {
      localStorage.setItem(storageKey, JSON.stringify({ ...remembered(), [name]: choice }));
    } catch {
      // As above.
    }
  }

  const tabAddress = (period, tab, system) => `${ROOT}${period}/${tab}${system && `.${system}`}.html`;

  for (const control of controls) {
    control.addEventListener("click", ({ target }) => {
      const link = target.closest("[data-choice]");
      if (link) remember(control.dataset.control, link.dataset.choice);
    });
    control.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") {
        control.open = false;
        control.querySelector("summary").focus();
      }
    });
  }
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      for (const control of controls) control.open &&= control.contains(target);
    });
  }

  const choice = remembered();
  const isFrontPage = !ROOT && pagePeriod;
  if (isFrontPage && (choice.system || (choice.period && choice.period !== pagePeriod))) {
    location.replace(tabAddress(choice.period || pagePeriod, "index", choice.system));
  } else if (!document.querySelector('[data-control="system"]')) {
    // This page belongs to no system, and perhaps to no period, so its menu leads back to the chosen ones.
    for (const link of document.querySelectorAll("[data-tab]")) {
      const period = pagePeriod || choice.period || link.pathname.split("/").at(-2);
      link.href = tabAddress(period, link.dataset.tab, "hasSystems" in link.dataset ? choice.system : "");
    }
  }
}
