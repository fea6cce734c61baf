"""Parts to HTML, SVG, Plotly, CSV and text."""
