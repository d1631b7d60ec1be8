// A study that is open: how it stands, kept up to date, and the way to change it.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { reopen } from "../routes.js";
import { toast } from "../parts/messages.js";
import { afterTheSheet } from "../parts/sheet.js";

/** @import { Refusal } from "../connection/index.js" */
/** @import { Calls, Study, StudyEntry, WatchStudyResponse } from "../connection/messages.js" */

/** @typedef {WatchStudyResponse & { study: Study }} Update */

const STALE_REASONS = ["REASON_NO_STUDY", "REASON_LOG_GONE"];

export class FollowedStudy {
  /** How many of this page's edits the server has yet to answer. */
  unanswered = 0;
  /** @type {StudyEntry | undefined} The last thing that someone else did since it was opened. */
  news;
  /** @type {(update: Update) => Promise<void>} Is done before `study` changes and listeners hear. */
  prepare = async () => {};
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #updates = Promise.resolve();
  #isOver = false;

  /** @type {(studyId: string, signal: AbortSignal) => Promise<FollowedStudy>} */
  static async open(studyId, signal) {
    const [{ study }, me] = await Promise.all([
      server.call("GetStudy", { studyId, chapter: "" }),
      server.player(),
    ]);
    return new FollowedStudy(given(study), me, signal);
  }

  /**
   * @param {Study} study
   * @param {string} me
   * @param {AbortSignal} signal
   */
  constructor(study, me, signal) {
    this.study = study;
    this.id = study.studyId;
    this.me = me;
    this.signal = signal;
  }

  get isOwner() {
    return this.study.role === "STUDY_ROLE_OWNER";
  }

  get mayEdit() {
    return this.isOwner || this.study.role === "STUDY_ROLE_EDITOR";
  }

  follow() {
    const { seq, hash } = this.study;
    /** @param {WatchStudyResponse} update */
    const take = (update) => {
      const inTurn = () => this.#take({ ...update, study: given(update.study) });
      this.#updates = this.#updates.then(inTurn).catch(reportError);
    };
    const request = { studyId: this.id, after: { seq, hash } };
    /** @param {Refusal} [refusal] */
    const onEnd = (refusal) => {
      if (!refusal || STALE_REASONS.includes(refusal.reason)) return this.openAfresh();
      this.#end();
      toast(`This study no longer updates by itself. ${refusal.message}`);
    };
    const stop = server.stream("WatchStudy", request, take, onEnd);
    this.signal.addEventListener("abort", () => {
      stop();
      this.#end();
    });
  }

  /** What is shown no longer holds. A note that is being typed is not taken away for that. */
  openAfresh() {
    if (this.#isOver) return;
    this.#end();
    afterTheSheet(() => this.signal.aborted || reopen());
  }

  /**
   * Calls the listener after each change. Gives a function that ends this.
   * @param {() => void} listener
   */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * Makes an edit, and gives its entry once `study` has it.
   * @param {Calls["EditStudy"]["request"]} fields
   */
  async edit(fields) {
    this.unanswered++;
    const answer = server.edits.send({ studyId: this.id, seenSeq: this.study.seq, ...fields });
    this.#tell();
    try {
      const { entry, study } = await answer;
      await this.#reach(given(study).seq);
      return given(entry);
    } finally {
      this.unanswered--;
      this.#tell();
    }
  }

  /** @param {Calls["ShareStudy"]["request"]} change */
  async share(change) {
    const response = await server.call("ShareStudy", { studyId: this.id, ...change });
    await this.#reach(given(response.study).seq);
    return response;
  }

  /** @param {Update} update */
  async #take(update) {
    if (this.#isOver) return;
    await this.prepare(update).catch(() => this.openAfresh());
    this.study = update.study;
    this.news =
      update.entries.filter(({ editor }) => editor?.player !== this.me).at(-1) ?? this.news;
    this.#tell();
  }

  /** @type {(seq: number) => Promise<void>} */
  #reach(seq) {
    return new Promise((resolve) => {
      const check = () => {
        if (this.study.seq < seq && !this.#isOver) return;
        stop();
        resolve();
      };
      const stop = this.onChange(check);
      check();
    });
  }

  #end() {
    this.#isOver = true;
    this.#tell();
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }
}
