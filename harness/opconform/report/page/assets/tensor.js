// One wrong tensor: its worst elements, where the errors lie, and how large they are.

function tensorSection(tensor) {
  return element("section.tensor", {},
    element("h3", {},
      element("code", {}, tensor.name),
      element("span", {}, `${tensor.dtype} [${tensor.shape.join(", ")}] · ${number(tensor.wrong)} of ${number(tensor.size)} wrong`)),
    worstTable(tensor.worst),
    element("div.figures", {}, tensor.map.length > 0 && errorMap(tensor), histogram(tensor.histogram)));
}

function worstTable(worst) {
  const row = (tag, cells) => element("tr", {}, cells.map((text) => element(tag, {}, text)));
  return element("div.scroller", {},
    element("table.worst", {},
      row("th", ["Worst at", "Got", "Expected", "Bound"]),
      worst.map(({ index, got, expected, bound }) => row("td", [`[${index.join(", ")}]`, got, expected, `± ${bound}`]))));
}

function errorMap({ map, shape }) {
  const [height, width] = [map.length, map[0].length];
  const columns = shape.at(-1) ?? 1;
  const rows = shape.slice(0, -1).reduce((a, b) => a * b, 1);
  const shades = [...map.join("")];
  const label = `${shades.filter((shade) => shade !== "0").length} of ${shades.length} parts of the tensor hold wrong elements`;
  const range = (name, count) => element(`div.${name}`, {}, element("span", {}, "0"), count > 1 && element("span", {}, number(count - 1)));
  const down = shape.length > 2 ? "The leading axes run down, flattened, and the last across. " : "";
  return element("figure", {},
    element("figcaption", {}, "Where the errors lie"),
    element("div.map", { style: `--width:${width};--height:${height}` },
      range("down", rows),
      element("div.cells", { role: "img", "aria-label": label }, shades.map((shade) => element("i", { "data-shade": shade }))),
      range("across", columns)),
    element("p.caption", {}, down, "Wrong elements in a cell: ",
      element("span.scale", {}, "none ", [0, 1, 2, 3, 4].map((shade) => element("i", { "data-shade": shade })), " all")));
}

function histogram(counts) {
  const tallest = Math.log1p(Math.max(...counts));
  const bars = counts.map((count, at) => {
    const edge = index.edges[at];
    const label = edge === 0 ? "0" : edge === undefined ? `> ${number(index.edges[at - 1])}` : `≤ ${number(edge)}`;
    const outside = edge === undefined || edge > 1;
    return element(outside ? "div.fail" : "div.pass", {},
      element("span", {}, label),
      element("span", {}, element("i", { style: `width:${(100 * Math.log1p(count)) / tallest}%` })),
      element("span", {}, count > 0 && number(count)));
  });
  return element("figure", {},
    element("figcaption", {}, "Error ÷ bound"),
    element("div.histogram", {}, bars),
    element("p.caption", {}, "Elements, on a log scale. Those below the line are outside their bound."));
}
