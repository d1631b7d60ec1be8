// A link as a QR code. The server makes it from a call, so the link is in no URL and no log.

const SVG = "http://www.w3.org/2000/svg";

/**
 * Gives a picture that is dark on white in any theme, as cameras need. CSS sets its size.
 * @param {import("./index.js").Connection} server
 * @param {string} link
 */
export async function qrCode(server, link) {
  const { rows } = await server.call("MakeQrCode", { link });
  const runs = rows.flatMap((row, y) =>
    Array.from(row.matchAll(/1+/g), (run) => `M${run.index} ${y + 0.5}h${run[0].length}`),
  );
  const svg = shape("svg", {
    viewBox: `0 0 ${rows.length} ${rows.length}`,
    role: "img",
    "aria-label": "A QR code of the link",
    "shape-rendering": "crispEdges",
  });
  svg.append(
    shape("rect", { width: "100%", height: "100%", fill: "white" }),
    shape("path", { d: runs.join(""), stroke: "black" }),
  );
  return svg;
}

/**
 * @param {string} name
 * @param {Record<string, string>} attributes
 */
function shape(name, attributes) {
  const made = document.createElementNS(SVG, name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  return made;
}
