// Executions: ids that copy in one click, and opening the one that the address names.
if (document.querySelector(".tree")) {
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

  function openTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const execution = target?.closest("details");
    if (execution) {
      execution.open = true;
      target.scrollIntoView();
    }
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
  addEventListener("hashchange", openTarget);
  openTarget();
}
