// Two opponents with one device. What each hides from the other is covered until it changes hands.

import { mainButton } from "../parts/controls.js";
import { sideName } from "./names.js";
import { notice } from "./notice.js";

/** @import { Scene } from "../shared/scenes.js" */
/** @import { MatchScreen } from "./screen.js" */

export class Handover {
  /** The side that has the device, and may see its own secrets. Empty while all is covered. */
  holder = "";
  /** The side that had it last, which stays at the bottom. */
  bottom = "S";
  /** @type {{ scene: Scene, holder: string, covered: Scene } | undefined} */
  #last;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  get isOn() {
    const { guide, mySides, line, lesson } = this.#screen;
    return Boolean(guide.secrets) && mySides.length === 2 && !line.now.result && !lesson.isOn;
  }

  /** The side to which the device must go before play goes on, if any. */
  get awaited() {
    const side = this.#screen.line.now.next[0];
    return this.isOn && side in this.#screen.line.now.score && side !== this.holder ? side : "";
  }

  /** @param {Scene} scene */
  covered(scene) {
    const { lesson } = this.#screen;
    if (!this.isOn && !(lesson.isOn && this.#screen.guide.secrets)) return scene;
    const isPassing = Boolean(this.awaited) && this.#screen.isLive;
    if (isPassing) this.holder = "";
    const holder = lesson.isOn ? lesson.side : this.holder;
    if (this.#last?.scene === scene && this.#last.holder === holder) return this.#last.covered;
    const seats = Object.entries(scene.seats).map(([name, seat]) => {
      const piles = Object.entries(seat.piles).map(([key, pile]) => [
        key,
        { ...pile, faces: pile.faces.replaceAll(/\S+/g, "?") },
      ]);
      return [name, name[0] === holder ? seat : { ...seat, piles: Object.fromEntries(piles) }];
    });
    // What was played may be the other side's roll. The words say all that is public of it.
    const covered = { ...scene, seats: Object.fromEntries(seats), played: [] };
    this.#last = { scene, holder, covered };
    return covered;
  }

  notice() {
    const screen = this.#screen;
    if (!this.awaited || !screen.isLive) return undefined;
    const name = sideName(screen.line.match, this.awaited, screen.line.now.seats);
    const takeOver = () => {
      this.holder = this.bottom = this.awaited || this.holder;
      screen.draw();
      screen.choosing.makeForcedTap();
    };
    return notice("cover", {
      title: `Pass the device to ${name}`,
      text: `The ${screen.guide.secrets} stay covered until then.`,
      buttons: [mainButton(`Show my ${screen.guide.secrets}`, takeOver)],
    });
  }
}
