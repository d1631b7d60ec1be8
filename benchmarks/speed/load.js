'use strict';
// The peer's load, for rallylog: dice tennis, one tap in flight in each match, picked uniformly
// from the legal ones. Both players watch, and the next tap goes once both have the update.
//
// Usage: node load.js '{"address": …, "matches": 64, "streams": 0, "watched": 64, "spectators": 0}'
// The address is HOST:PORT for gRPC, or the web edge's URL for WebSockets. With 0 streams each
// player has a connection. Each spectator always has one, and the next tap waits for them too.
// In a match that is not watched, one player holds both seats.
// Each line on stdin is a number of seconds to play for, and is answered with a line of figures.
// Any refusal ends the run with status 1.

const path = require('node:path');
const readline = require('node:readline');
const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const grpc = require('@grpc/grpc-js');
const protobuf = require('protobufjs');
const WebSocket = require('ws');

const options = JSON.parse(process.argv[2]);
const MOST_IN_A_FRAME = 1000;

const root = new protobuf.Root();
root.resolvePath = (_, name) =>
  name.startsWith('google/') ? name : path.join(__dirname, '../../proto', name);
root.loadSync('rallylog/v1/match_service.proto');
const PlayRequest = root.lookupType('PlayRequest');
const PlayResponse = root.lookupType('PlayResponse');
const details = root.lookupEnum('Detail').values;
const DETAIL = details.DETAIL_TURN;

function fail(reason) {
  console.error(`load: ${reason}`);
  process.exit(1);
}

/** Opens a Play stream, and gives the function that sends a frame on it. */
function overGrpc(key, receive) {
  const metadata = new grpc.Metadata();
  metadata.set('authorization', `Bearer ${key}`);
  const client = new grpc.Client(options.address, grpc.credentials.createInsecure(), {
    'grpc.use_local_subchannel_pool': 1,
    'grpc.enable_http_proxy': 0,
    'grpc.enable_retries': 0,
    'grpc.enable_channelz': 0,
  });
  const same = (bytes) => bytes;
  const stream = client
    .makeBidiStreamRequest('/rallylog.v1.MatchService/Play', same, same, metadata)
    .on('error', (error) => fail(error.message))
    .on('data', receive);
  return (frame) => stream.write(frame);
}

let sockets = 0;

function overWebSocket(key, receive) {
  // The web edge takes 1,000 connections from one address, and two loads may run at once.
  const localAddress = `127.0.0.${1 + Math.floor(sockets++ / 500)}`;
  const early = [JSON.stringify({ hello: { key } })];
  const socket = new WebSocket(new URL('/socket', options.address), { localAddress })
    .on('error', (error) => fail(error.message))
    .on('close', () => fail('a WebSocket was closed'))
    .on('open', () => early.forEach((frame) => socket.send(frame)))
    .on('message', (frame, isBinary) => isBinary && receive(frame));
  return (frame) => (socket.readyState === WebSocket.OPEN ? socket.send(frame) : early.push(frame));
}

/** A player key with a connection and a Play stream of its own. */
class Player {
  constructor() {
    this.handlers = new Map();
    this.lastTag = 0;
    this.unsent = [];
    const open = options.address.startsWith('http') ? overWebSocket : overGrpc;
    this.write = open(randomUUID(), (frame) => {
      for (const reply of PlayResponse.decode(frame).replies) {
        if (reply.refusal) fail(reply.refusal.message);
        this.handlers.get(reply.tag)(reply);
      }
    });
  }

  send(command) {
    if (this.unsent.push(command) > 1) return;
    process.nextTick(() => {
      while (this.unsent.length) {
        const commands = this.unsent.splice(0, MOST_IN_A_FRAME);
        this.write(PlayRequest.encode({ commands }).finish());
      }
    });
  }

  ask(call, request, then) {
    const tag = ++this.lastTag;
    this.handlers.set(tag, (reply) => {
      this.handlers.delete(tag);
      then(reply[call]);
    });
    request.requestId = randomUUID();
    this.send({ tag, [call]: request });
  }

  /** Gives the function that ends the watch. */
  watch(view, each) {
    const tag = ++this.lastTag;
    this.handlers.set(tag, (reply) => each(reply.watch.view));
    const after = { seq: view.seq, hash: view.hash };
    this.send({ tag, watch: { matchId: view.matchId, after, detail: DETAIL } });
    return () => {
      this.handlers.delete(tag);
      this.send({ tag, unwatch: {} });
    };
  }
}

let isPlaying = false;
let latencies = []; // in ms
let paused = []; // what each table does next
let finished = 0;
let updates = 0;

function tap(player, view, detail, then) {
  const choice = view.legal[Math.floor(Math.random() * view.legal.length)];
  const seen = { seq: view.seq, hash: view.hash };
  const sentAt = performance.now();
  player.ask('tap', { matchId: view.matchId, seen, tap: choice, detail }, (answer) => {
    latencies.push(performance.now() - sentAt);
    then(answer.view);
  });
}

function whenPlaying(next) {
  if (isPlaying) next();
  else paused.push(next);
}

function playBothSeats(player) {
  const go = (view) => {
    if (!view.result) return whenPlaying(() => tap(player, view, DETAIL, go));
    finished++;
    playBothSeats(player);
  };
  player.ask('createMatch', { game: 'dice-tennis', detail: DETAIL }, ({ view }) => go(view));
}

/** The first two are the players, and any others are spectators. */
function playWatched(players) {
  const views = [];
  let awaited = players.length;
  let unwatch;
  const arrived = () => {
    if (--awaited > 0) return;
    if (views[0].seq !== views[1].seq) fail('the two players are at different events');
    if (views[0].result) {
      finished++;
      unwatch.forEach((end) => end());
      return playWatched(players);
    }
    const mover = views[0].next === 'S' ? 0 : 1;
    if (views[1 - mover].legal.length) fail("a view showed the opponent's taps");
    awaited = 1 + players.length; // the answer and the updates
    whenPlaying(() => tap(players[mover], views[mover], details.DETAIL_RECEIPT, arrived));
  };
  const seating = { seats: ['S'] };
  const detail = details.DETAIL_RECEIPT;
  players[0].ask('createMatch', { game: 'dice-tennis', seating, detail }, ({ view, invites }) =>
    players[1].ask('joinMatch', { matchId: view.matchId, code: invites.N, detail }, (joined) => {
      unwatch = players.map((player, seat) =>
        player.watch(joined.view, (view) => {
          views[seat] = view;
          updates++;
          arrived();
        })
      );
    })
  );
}

async function untilAllPause() {
  isPlaying = false;
  while (paused.length < options.matches) await sleep(5);
}

async function measure(seconds) {
  latencies = [];
  updates = 0;
  isPlaying = true;
  const start = performance.now();
  paused.splice(0).forEach((next) => next());
  await sleep(seconds * 1000);
  await untilAllPause();
  const elapsed = (performance.now() - start) / 1000;
  const sorted = Float64Array.from(latencies).sort();
  return {
    taps: sorted.length,
    taps_per_s: sorted.length / elapsed,
    p50_us: sorted[sorted.length >> 1] * 1000,
    updates,
    finished,
  };
}

async function main() {
  const shared = Array.from({ length: options.streams }, () => new Player());
  const player = (number) => shared[number % shared.length] ?? new Player();
  for (let number = 0; number < options.matches; number++) {
    if (number < options.watched) {
      const spectators = Array.from({ length: options.spectators }, () => new Player());
      playWatched([player(2 * number), player(2 * number + 1), ...spectators]);
    } else {
      playBothSeats(player(number));
    }
  }
  await untilAllPause();
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await measure(Number(line))));
  }
  process.exit(0);
}

main().catch((error) => fail(error.stack));
