// A client made from the .proto files alone.
//
//   npm install
//   node bot.js HOST:PORT               plays the server's strong bot, and has the game reviewed
//   node bot.js event:CODE@HOST:PORT    plays a tournament's games until you stop it
//
// Set PLAYER_KEY to a long random text, and it keeps its seat if it is restarted in mid-game.

import { createHmac, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [, code, address] = /^(?:event:(.+)@)?([^@]+:\d+)$/.exec(process.argv[2] ?? "") ?? [];
if (!address) {
  console.error("Usage: node bot.js HOST:PORT, or node bot.js event:CODE@HOST:PORT");
  process.exit(2);
}

const includeDirs = [fileURLToPath(new URL("../../proto", import.meta.url))];
const files = ["rallylog/v1/match_service.proto", "rallylog/v1/analysis_service.proto"];
const proto = loadSync(files, { includeDirs, enums: String, defaults: true });
const { AnalysisService, MatchService } = grpc.loadPackageDefinition(proto).rallylog.v1;
const options = {
  "grpc.enable_http_proxy": 0,
  "grpc.max_reconnect_backoff_ms": 1000,
  // A frozen server closes no connection. Pings notice it, and so does each call's deadline.
  "grpc.keepalive_time_ms": 10_000,
  "grpc.keepalive_timeout_ms": 5_000,
};
const service = new MatchService(address, grpc.credentials.createInsecure(), options);
// Each server gets a key of its own, since it could use that key on any other.
const key = createHmac("sha256", process.env.PLAYER_KEY || randomUUID()).update(address).digest("hex");
const metadata = new grpc.Metadata();
metadata.set("authorization", `Bearer ${key}`);

// A refusal changed nothing. After any other failure, the same request is safe to send again.
const isRefusal = (error) =>
  error.code !== grpc.status.UNAVAILABLE && error.metadata?.get("grpc-status-details-bin").length > 0;

async function call(method, request) {
  for (;;) {
    try {
      return await promisify(method).call(service, request, metadata, { deadline: Date.now() + 20_000 });
    } catch (error) {
      if (isRefusal(error)) throw error;
      await sleep(250);
    }
  }
}

function choose(view) {
  const faults = view.aims.filter((aim) => aim.color === "COLOR_GRAY").map((aim) => aim.tap);
  const sound = view.legal.filter((tap) => !faults.includes(tap));
  const taps = sound.length ? sound : view.legal;
  return taps[Math.floor(Math.random() * taps.length)];
}

// Returns once one of this entrant's matches has changed. A 1.0.0 server gives no cursor.
async function waitForChange(cursor) {
  if (!cursor) return sleep(500);
  const feed = service.feed({ after: cursor, filter: { invite: code }, follow: true }, metadata);
  feed.on("error", () => {}); // Cancelling it is reported as one.
  try {
    for await (const { changes } of feed) if (changes.length) return;
  } catch {
    await sleep(250); // The next listing waits for the server, and gives a new cursor.
  } finally {
    feed.cancel();
  }
}

async function nextMatch() {
  for (let pageToken = "", cursor = ""; ; ) {
    const page = await call(service.listMatches, { invite: code, pageToken });
    const open = page.matches.find((match) => match.status !== "STATUS_OVER");
    if (open) return open.created;
    if (!pageToken) cursor = page.cursor;
    pageToken = page.nextPageToken;
    if (!pageToken) await waitForChange(cursor);
  }
}

async function play(matchId) {
  const detail = "DETAIL_TURN";
  for (;;) {
    const { view: now } = await call(service.getView, { matchId, detail });
    const updates = service.watch({ matchId, after: { seq: now.seq, hash: now.hash }, detail }, metadata);
    updates.on("error", () => {}); // Cancelling it is reported as one.
    try {
      for await (const { view, latest } of updates) {
        if (view.result) return view.result;
        if (!latest || !view.seats.includes(view.next)) continue;
        const seen = { seq: view.seq, hash: view.hash };
        await call(service.tap, { requestId: randomUUID(), matchId, seen, tap: choose(view), detail });
      }
    } catch (error) {
      // The server is away, or the match moved on: look again.
      if (error.code === undefined) throw error;
      await sleep(250);
    } finally {
      updates.cancel();
    }
  }
}

async function playTournament() {
  for (;;) {
    const { matchId, labels } = await nextMatch();
    await call(service.joinMatch, { requestId: randomUUID(), matchId, code });
    const { winner } = await play(matchId);
    console.log(JSON.stringify({ round: labels.round, south: labels.south, north: labels.north, winner }));
  }
}

async function playTheServer() {
  const match = { game: "pickleball", settings: { points: "2" }, seating: { bots: { N: "strong" } } };
  const { matchId } = (await call(service.createMatch, { requestId: randomUUID(), ...match })).view;
  const { winner } = await play(matchId);
  console.log(`Match ${matchId}: ${winner === "S" ? "you win" : "the strong bot wins"}.`);

  const analysis = new AnalysisService(address, grpc.credentials.createInsecure(), options);
  for await (const { review } of analysis.reviewLine({ place: { matchId } }, metadata)) {
    if (!review) continue; // It only tells its progress.
    const graded = review.steps.filter((step) => step.by === "S" && step.decision?.grade);
    for (const { step, tap, decision } of graded) {
      console.log(`Step ${step}, ${tap}: ${decision.grade}. ${decision.why.sentence}`);
    }
    console.log(`${graded.length} of your ${review.seats.S.decisions} decisions could have been better.`);
  }
}

await (code ? playTournament() : playTheServer());
