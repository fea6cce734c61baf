// The masthead, the tabs, and the menus of the Period, System and Environment controls.

// On a phone the menu and the tabs scroll sideways, and the current one must be in view.
requestAnimationFrame(() => {
  for (const link of document.querySelectorAll(":is(.masthead nav, .tabs) > [aria-current]")) {
    link.parentElement.scrollLeft = link.offsetLeft + (link.offsetWidth - link.parentElement.clientWidth) / 2;
  }
});

// Menus close as a reader expects.
{
  const controls = [...document.querySelectorAll("details.control")];
  for (const control of controls) {
    control.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") {
        control.open = false;
        control.querySelector("summary").focus();
      }
    });
    control.addEventListener("click", ({ target }) => (control.open &&= !target.closest("a")));
  }
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      for (const control of controls) control.open &&= control.contains(target);
    });
  }
  // A click in the frame of Plotly's chart reaches the page only as a loss of focus.
  addEventListener("blur", () => {
    for (const control of controls) control.open &&= !document.activeElement.matches("iframe");
  });
}

// The page that lists the systems, where there are too many for a menu.
for (const list of document.querySelectorAll(".system-list")) {
  const field = document.querySelector(".heading input");
  field.hidden = false;
  field.oninput = () => {
    const typed = field.value.trim().toLowerCase();
    for (const item of list.querySelectorAll("li")) item.hidden = !item.textContent.toLowerCase().includes(typed);
  };
}
