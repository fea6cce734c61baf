// Executions: ids that copy in one click, and an address that names the one that is open.
if (document.querySelector(".tree")) {
  let current = null;

  async function copy(button) {
    try {
      await navigator.clipboard.writeText(button.textContent);
    } catch {
      // Plain http has no clipboard API.
      getSelection().selectAllChildren(button);
      if (!document.execCommand("copy")) return;
    }
    button.dataset.copied = "copied";
    setTimeout(() => delete button.dataset.copied, 1500);
  }

  function markCurrent(execution) {
    current?.classList.remove("current");
    current = execution;
    current?.classList.add("current");
  }

  /** Opens the execution that the address names, in place of the one that it named before. */
  function openTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const execution = target?.closest(".tree > details");
    if (current && current !== execution) current.open = false;
    markCurrent(execution);
    if (!execution) return;
    // A page too full to hold its executions lists them, and each leads on to its own page.
    const onward = [...target.querySelectorAll("a")].find((a) => a.hash === location.hash && a.pathname !== location.pathname);
    if (onward) return location.replace(onward.href);
    for (let outer = target.closest("details"); outer; outer = outer.parentElement.closest("details")) outer.open = true;
    target.scrollIntoView();
  }

  /** The address names the execution that the reader opened last. */
  function followReader({ target }) {
    const execution = target.closest(".tree > details > summary")?.parentElement;
    if (!execution || target.closest("a") || (execution.open && execution !== current)) return;
    markCurrent(execution.open ? null : execution);
    showInAddress(current?.querySelector(":scope > [id]")?.id ?? "");
  }

  function offerCopies({ target }) {
    if (!target.parentElement.matches(".tree")) return;
    for (const id of target.querySelectorAll("code.id")) {
      const button = element("button", { type: "button", className: "id", title: "Copy" }, id.textContent);
      button.onclick = () => copy(button);
      id.replaceWith(button);
    }
  }

  // A day has thousands of ids, so an execution gets its buttons when it opens.
  document.addEventListener("toggle", offerCopies, { capture: true });
  for (const target of document.querySelectorAll(".tree > [open]")) offerCopies({ target });
  document.addEventListener("click", followReader);
  addEventListener("hashchange", openTarget);
  openTarget();
}
