// Saves the Plotly figure in the same container, dark on white whatever the page's theme.
export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = () => {
      const plot = document.querySelector(`.st-key-${data.name} .js-plotly-plot`);
      if (!plot) return;
      const layout = { ...plot.layout, template: {}, paper_bgcolor: "#fff", plot_bgcolor: "#fff", font: { color: "#111" } };
      const format = button.dataset.format;
      const size = { width: Math.max(900, plot.clientWidth), height: plot.clientHeight };
      const options = { format, filename: data.name, scale: format === "png" ? 3 : 1, ...size };
      window.Plotly.downloadImage({ data: plot.data, layout }, options);
    };
  }
}
