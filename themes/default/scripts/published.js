// Links to what lies beside a site. A site is the same bytes wherever it is put, so only a script can add them.
{
  const top = new URL(document.body.dataset.root || ".", location.href);

  /** The index of a published folder or an archive. A seal that is opened from a disk may have been copied alone. */
  function indexAddress() {
    if (/\/snapshots\/\d{4}-\d\d-\d\d-[0-9a-f]{12}\/$/.test(top.pathname)) return new URL("../../index.html", top);
    const isServedSeal = top.protocol !== "file:" && /\/\d{4}-[-\dWQto]+-r\d+\/data\/site\/$/.test(top.pathname);
    return isServedSeal ? new URL("../../../index.html", top) : null;
  }

  function linkInputs(addresses) {
    for (const link of document.querySelectorAll('main a[href*="inputs.html#"]')) {
      link.href = new URL(addresses.get(link.textContent.trim()) ?? link.href, top);
    }
  }

  const index = indexAddress();
  if (index) document.querySelector(".masthead nav")?.append(element("a", { href: index }, "All reports"));

  // The list of a seal's inputs is withheld along with them, so a published copy keeps its links to the page that says so.
  if (document.querySelector(".seal-mark") && /\/sources(\.html)?$/.test(location.pathname)) {
    window.tallybookInputs = (pairs) => {
      const addresses = new Map(pairs);
      const observer = new MutationObserver(() => linkInputs(addresses));
      observer.observe(document.querySelector("main"), { childList: true, subtree: true });
      linkInputs(addresses);
    };
    document.head.append(element("script", { src: new URL("../inputs.js", top) }));
  }
}
