// Plotly's chart in place of the plain one. Its script is large, so it loads last; if it cannot, the plain one stays.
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
    .then(() => loadScript(`${ROOT}assets/plotly.min.js`))
    .then(nextPaint) // Running the script and drawing are both long, so input gets a turn between them.
    .then(
      () => {
        draw();
        matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
      },
      () => {},
    );
}
