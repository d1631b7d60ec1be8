// The pawns, the ball and the shots on the court.

const RADIUS = data.pawn_radius;
const EARLIER_SHOTS = 3;
const bounds = byId("court").viewBox.baseVal;

// The pieces last from step to step, so that they can glide.
const pawns = Object.keys(lastStep.scene.seats).map((seat) => {
  const label = svg("text", { "font-size": RADIUS * 0.95 }, seat);
  const attributes = { id: `pawn-${seat}`, class: `piece pawn side-${seat[0]}` };
  return [seat, svg("g", attributes, svg("circle", { r: RADIUS }), label)];
});
const ball = svg("g", { id: "ball", class: "piece" }, svg("circle", { r: RADIUS * 0.5 }));
byId("pieces").append(...pawns.map(([, pawn]) => pawn), ball);

const isSamePoint = (a, b) => Boolean(a && b) && a[0] === b[0] && a[1] === b[1];

function place(piece, point, offset = 0) {
  piece.classList.toggle("away", !point);
  if (point) piece.style.transform = `translate(${point[0] + offset}px, ${point[1] - offset}px)`;
}

function toward(from, to, length) {
  const share = length / Math.hypot(to[0] - from[0], to[1] - from[1]);
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

// The middle of a straight path. A lob's is pulled toward the court's centre, to suggest height.
function bend({ start, end, lob }) {
  const middle = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
  if (!lob) return middle;
  const across = [(end[1] - start[1]) / 5, (start[0] - end[0]) / 5];
  const sign = across[0] * (bounds.x + bounds.width / 2 - middle[0]) < 0 ? -1 : 1;
  return [middle[0] + sign * across[0], middle[1] + sign * across[1]];
}

const hasLength = (mark) => mark.start && !isSamePoint(mark.start, mark.end);

function ring([cx, cy], r, kind) {
  return svg("g", { class: `mark ${kind}` }, ["casing", "stroke"].map((layer) =>
    svg("circle", { class: layer, cx, cy, r })));
}

function arrow(mark, kind, gap = RADIUS * 0.5) {
  if (mark.color) kind += ` shot-${mark.color}`;
  if (!hasLength(mark)) return ring(mark.end, RADIUS + 6, kind);
  const via = bend(mark);
  const tip = toward(mark.end, via, gap);
  const neck = toward(mark.end, via, gap + 13);
  const wing = [(tip[1] - neck[1]) * 0.55, (neck[0] - tip[0]) * 0.55];
  const corners = [1, -1].map((sign) => [neck[0] + sign * wing[0], neck[1] + sign * wing[1]]);
  const d = `M${mark.start}${mark.lob ? `Q${via} ` : "L"}${neck}`;
  return svg(
    "g",
    { class: `mark ${kind}` },
    svg("path", { class: "casing", d }),
    svg("path", { class: "stroke", d }),
    svg("path", { class: "head", d: `M${tip}L${corners[0]} ${corners[1]}z` }),
  );
}

const overlap = (a, b) =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

const boxAround = ([x, y], r) => ({ x: x - r, y: y - r, width: 2 * r, height: 2 * r });

// Words by a point, on whichever side they cover the least of what is `taken`.
function tag(words, [x, y], gap, kind, taken) {
  const text = svg("text", {}, words);
  const plate = svg("rect", { rx: 6 });
  byId("tags").append(svg("g", { class: `tag ${kind}` }, plate, text));
  const size = text.getBBox();
  const [width, height] = [size.width + 14, size.height + 6];
  const within = (value, least, room) => Math.max(least + 2, Math.min(value, least + room - 2));
  const sides = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];
  const boxes = sides.map(([right, down]) => ({
    x: within(x + right * (gap + width / 2) - width / 2, bounds.x, bounds.width - width),
    y: within(y + down * (gap + height / 2) - height / 2, bounds.y, bounds.height - height),
    width,
    height,
  }));
  const covered = (box) => taken.reduce((sum, other) => sum + overlap(box, other), 0);
  const box = boxes.reduce((best, each) => (covered(each) < covered(best) ? each : best));
  filled(plate, box, []);
  filled(text, { x: box.x + width / 2, y: box.y + height / 2 }, []);
  taken.push(box);
}

function pointAlong(mark, share) {
  if (!mark.start) return mark.end;
  const via = bend(mark);
  const rest = 1 - share;
  return [0, 1].map((axis) =>
    rest * rest * mark.start[axis] + 2 * rest * share * via[axis] + share * share * mark.end[axis]);
}

function drawTags({ seats, ball }, shot, aims, better) {
  const paths = [shot, better, ...aims].filter(Boolean);
  const taken = [
    ...[ball, better?.end, ...Object.values(seats).map((seat) => seat.pawn)]
      .filter(Boolean)
      .map((point) => boxAround(point, RADIUS + 4)),
    ...paths.flatMap((mark) =>
      Array.from({ length: 17 }, (_, n) => boxAround(pointAlong(mark, n / 16), 5))),
  ];
  fill(byId("tags"));
  if (better) tag(better.word, better.end, RADIUS + 11, "better", taken);
  if (shot?.word) tag(shot.word, pointAlong(shot, 0.5), 14, `shot-${shot.color ?? "plain"}`, taken);
  for (const aim of aims) tag(aim.word, aim.end, 12, `shot-${aim.color}`, taken);
}

function describe({ seats, ball_square: ballSquare }) {
  const standing = Object.entries(seats).filter(([, seat]) => seat.square);
  const parts = standing.map(([name, seat]) => `${name} on ${seat.square}`);
  if (ballSquare) parts.push(`the ball on ${ballSquare}`);
  return `The court: ${parts.join(", ") || "empty"}.`;
}

function showCourt(step) {
  const { scene } = step;
  const better = step.remark?.better;
  const shots = rallySoFar(step).map((each) => each.scene.shot).filter(Boolean);
  // While a shot is chosen, the last one steps back for the paths on offer.
  const shot = scene.aims.length ? undefined : shots.pop();
  const { aims, dinks } = scene;
  fill(
    byId("marks"),
    shots.slice(-EARLIER_SHOTS).map((each) => arrow(each, "earlier")),
    scene.tokens.map(([cx, cy]) => svg("circle", { class: "token", cx, cy, r: RADIUS * 0.85 })),
    scene.run && arrow(scene.run, "run", RADIUS),
    dinks.map((dink) => ring(dink.end, 6, `dink shot-${dink.color}`)),
    aims.map((aim) => arrow(aim, "aim", 0)),
    shot && arrow(shot, "shot"),
    better && hasLength(better) && arrow(better, "better", RADIUS),
    better && ring(better.end, RADIUS + 5, "better"),
  );
  for (const [seat, pawn] of pawns) {
    place(pawn, scene.seats[seat].pawn);
    pawn.classList.toggle("to-tap", step.next === seat);
  }
  const isHeld = Object.values(scene.seats).some((seat) => isSamePoint(seat.pawn, scene.ball));
  place(ball, scene.ball, isHeld ? RADIUS * 0.85 : 0);
  drawTags(scene, shot, aims, better);
  byId("court").setAttribute("aria-label", describe(scene));
}
