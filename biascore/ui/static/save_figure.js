// Saves the Plotly figure in the same container, dark on white whatever the page's theme.
// This takes the place of the page's template. Without automargin, axis numbers are cut off.
const AXIS = { automargin: true, gridcolor: "#e4e4e4", zerolinecolor: "#bbb", title: { standoff: 10 } };
const FOR_PRINT = {
  layout: { xaxis: AXIS, yaxis: AXIS, title: { x: 0, xref: "paper", xanchor: "left" } },
  data: { heatmap: [{ colorbar: { outlinewidth: 0 } }] },
};

export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = () => {
      const plot = document.querySelector(`.st-key-${data.name} .js-plotly-plot`);
      if (!plot) return;
      const font = { color: "#111", family: "Helvetica, Arial, sans-serif" };
      const layout = { ...plot.layout, template: FOR_PRINT, paper_bgcolor: "#fff", plot_bgcolor: "#fff", font };
      const format = button.dataset.format;
      const size = { width: layout.meta.width, height: plot.clientHeight };
      const options = { format, filename: data.name, scale: format === "png" ? 3 : 1, ...size };
      window.Plotly.downloadImage({ data: plot.data, layout }, options);
    };
  }
}
