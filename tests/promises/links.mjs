// Prints an example of each shape of the app's links, a line each, as the app itself writes them.

import { links } from "../../clients/web/rallylog_web/static/routes.js";

const tried = ["S stand 4", "* land 3"];
const EXAMPLES = {
  menu: [[]],
  learn: [[]],
  match: [["MATCH"]],
  join: [["MATCH", "CODE"]],
  moveSeat: [["MATCH", "PLAYER"]],
  device: [["KEY", "MATCH"]],
  analysis: [["MATCH"], ["MATCH", { step: 7, tried }]],
  file: [["FILE"], ["FILE", { step: 7, tried }]],
  retry: [["MATCH", 7]],
  events: [[]],
  newEvent: [[]],
  event: [["EVENT"], ["EVENT", "CODE"]],
  projector: [["EVENT"]],
  goOn: [["MATCH"]],
  studies: [[]],
  study: [["STUDY"], ["STUDY", "CHAPTER", "NODE", tried]],
  studyInvite: [["STUDY", "CODE"]],
  player: [["PLAYER"]],
  ladder: [[], ["GAME", "MODE"]],
};

for (const [name, link] of Object.entries(links)) {
  if (!EXAMPLES[name]) throw new Error(`tests/promises/links.mjs needs an example of ${name}.`);
  for (const parts of EXAMPLES[name]) console.log(link(...parts));
}
