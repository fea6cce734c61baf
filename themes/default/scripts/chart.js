// Plotly's chart in place of the plain one. Its script is large, so it loads last; if it cannot, the plain one stays.
const QUIET_MILLISECONDS = 1500;
let lastInput = -Infinity;
for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => (lastInput = performance.now()), true);

/** Running Plotly's script holds the page up, so it waits while the reader is typing or clicking. */
async function quiet() {
  while (performance.now() - lastInput < QUIET_MILLISECONDS) await new Promise((resolve) => setTimeout(resolve, 100));
}

for (const source of document.querySelectorAll('.chart script[type="application/json"]')) {
  const chart = source.closest(".chart");
  const { data, layout } = JSON.parse(source.textContent);
  const canvas = element("div", { className: "live-chart" });

  function draw() {
    const style = getComputedStyle(chart);
    const colour = (name) => style.getPropertyValue(`--${name}`).trim();
    if (!canvas.isConnected) chart.append(canvas);
    chart.classList.add("drawn");
    Plotly.react(
      canvas,
      data.map((series) => ({ ...series, marker: { color: colour(series.meta) } })),
      {
        ...layout,
        font: { family: style.fontFamily, size: 12, color: colour("text-muted") },
        paper_bgcolor: colour("surface"),
        plot_bgcolor: colour("surface"),
        hoverlabel: { bgcolor: colour("surface"), bordercolor: colour("line"), font: { color: colour("text") } },
        xaxis: { ...layout.xaxis, automargin: true },
        yaxis: { ...layout.yaxis, gridcolor: colour("line"), zerolinecolor: colour("line") },
      },
      { displayModeBar: false, responsive: true },
    );
  }

  tablesLoaded
    .then(quiet)
    .then(() => loadScript(`${ROOT}assets/plotly.min.js`))
    .then(nextPaint) // Running the script and drawing are both long, so input gets a turn between them.
    .then(quiet)
    .then(
      () => {
        draw();
        matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
      },
      () => {},
    );
}
