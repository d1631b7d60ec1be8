// A bot for either game, with no dependency: rallylog duel "node duel-bot.mjs" random pickleball
import { createInterface } from "node:readline";

function choose(view) {
  const faults = view.aims.filter((aim) => aim.color === "COLOR_GRAY").map((aim) => aim.tap);
  const sound = view.legal.filter((tap) => tap !== "miss" && !faults.includes(tap));
  const taps = sound.length ? sound : view.legal;
  return taps[view.step % taps.length]; // Unlike Math.random, this lets a duel be repeated.
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const answer = message.protocol ? { protocol: 1 } : { tap: choose(message) };
  console.log(JSON.stringify(answer));
}
