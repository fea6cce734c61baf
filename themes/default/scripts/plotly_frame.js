// Where Plotly runs. Its script takes about half a second, so it runs in a sandboxed frame, to which Chromium gives a
// process of its own. Such a frame may not load from file://, and sends no cookie to a server that wants a login, so the
// page loads the script as a function, and hands the frame its text.
const PLOTLY_OPTIONS = { displayModeBar: false, responsive: true };

/** Resolves to a function that draws Plotly's `data` and `layout` in `holder`, and resolves once it has. */
async function startPlotly(holder, title) {
  const makePlotly = await loadScript(`${ROOT}assets/plotly.min.js`);
  const inFrame = allowsInlineScripts() && (await plotlyInFrame(holder, title, makePlotly));
  return inFrame || plotlyInPage(holder, makePlotly);
}

/** The frame's own script is inline, and is under the page's Content-Security-Policy. */
function allowsInlineScripts() {
  const probe = element("script", { text: "document.currentScript.hasRun = true" });
  document.head.append(probe);
  probe.remove();
  return Boolean(probe.hasRun);
}

/** Resolves to null if the frame may not run the script. */
async function plotlyInFrame(holder, title, makePlotly) {
  const srcdoc = `<!DOCTYPE html><html lang="en"><body><script>(${answerThePage})()</script>`;
  const frame = element("iframe", { title, sandbox: "allow-scripts", srcdoc });
  await new Promise((resolve) => holder.replaceChildren(Object.assign(frame, { onload: resolve })));
  const ask = (request) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data: failure }) => (failure ? reject(new Error(failure)) : resolve());
      frame.contentWindow.postMessage(request, "*", [port2]);
    });
  try {
    // The first line has Chromium compile it in the background, for a phone, where the frame shares the page's process.
    await ask({ script: `//# allFunctionsCalledOnLoad\nwindow.Plotly = (${makePlotly})();` });
  } catch {
    return null;
  }
  return (figure) => ask({ figure: { ...figure, config: PLOTLY_OPTIONS } });
}

/** Runs in the frame, so it can use nothing else of these scripts. */
function answerThePage() {
  const canvas = document.body.appendChild(document.createElement("div"));
  Object.assign(document.body.style, { margin: 0, overflow: "hidden" });
  canvas.style.height = "100vh";
  const run = (text) =>
    new Promise((onload, onerror) => {
      const src = URL.createObjectURL(new Blob([text], { type: "text/javascript;charset=utf-8" }));
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    });
  addEventListener("message", async ({ source, data: { script, figure }, ports: [reply] }) => {
    if (source !== parent) return;
    try {
      await (script ? run(script) : Plotly.react(canvas, figure));
      reply.postMessage(null);
    } catch (error) {
      reply.postMessage(String(error));
    }
  });
}

async function plotlyInPage(holder, makePlotly) {
  const canvas = element("div");
  holder.replaceChildren(canvas);
  await nextPaint();
  const plotly = makePlotly();
  await nextPaint(); // Running the script and drawing are both long, so input gets a turn between them.
  return (figure) => plotly.react(canvas, { ...figure, config: PLOTLY_OPTIONS });
}
