// What forms and their sheets are made of.

import { html } from "../shared/dom.js";
import { button, mainButton } from "./controls.js";
import { patch } from "./patching.js";
import { closeSheet, openSheet } from "./sheet.js";

/** @import { Child } from "../shared/dom.js" */

const LONGEST_TITLE = 200;

/** @type {(label: string, attributes?: import("../shared/dom.js").Attributes) => { row: HTMLElement, input: HTMLInputElement }} */
export function field(label, attributes = {}) {
  const input = html("input", {
    type: "text",
    autocomplete: "off",
    maxlength: LONGEST_TITLE,
    ...attributes,
  });
  return {
    input,
    row: html("label", { class: "row" }, html("span", { class: "row-label" }, label), input),
  };
}

/** Runs one action at a time, and shows its refusal. So nothing is done twice, and no typing is lost. */
export class Attempts {
  problem = html("p", { class: "problem", role: "alert" });
  #isBusy = false;

  /** @param {() => Promise<unknown>} action */
  async run(action) {
    if (this.#isBusy) return;
    const around = this.problem.parentElement;
    this.#isBusy = true;
    this.problem.textContent = "";
    around?.setAttribute("aria-busy", "true");
    await action().catch((error) => {
      this.problem.textContent = error.message;
      this.problem.scrollIntoView({ block: "nearest" });
    });
    around?.removeAttribute("aria-busy");
    this.#isBusy = false;
  }

  /** @type {(action: () => Promise<unknown>, ...children: (Child | Child[])[]) => HTMLElement} */
  form(action, ...children) {
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.run(action);
    };
    return html("form", { class: "form", onsubmit }, ...children);
  }
}

/** @param {string} label */
export const submitButton = (label) => html("button", { type: "submit", class: "main" }, label);

/** @type {(row: HTMLElement, label: string) => HTMLElement} */
export const withSubmit = (row, label) =>
  html("div", { class: "with-submit" }, row, submitButton(label));

/** @type {(title: string, label: string, value: string, save: (text: string) => Promise<unknown>) => void} */
export function askForText(title, label, value, save) {
  const { row, input } = field(label, { value, required: true });
  const attempts = new Attempts();
  async function submit() {
    if (input.value.trim() !== value) await save(input.value.trim());
    sheet.close();
  }
  const sheet = openSheet(
    title,
    attempts.form(submit, row, attempts.problem, submitButton("Save")),
  );
  input.focus();
  input.select();
}

/** @type {(question: string, about: Child[], label: string, action: () => Promise<unknown>) => void} */
export function askToConfirm(question, about, label, action) {
  const attempts = new Attempts();
  const confirm = mainButton(label, () => attempts.run(() => action().then(() => sheet.close())));
  const buttons = html("div", { class: "actions" }, button("Cancel", closeSheet), confirm);
  const sheet = openSheet(question, html("p", {}, about), attempts.problem, buttons);
}

/**
 * Draws a part of a sheet, and again whenever what is followed changes.
 * @type {(sheet: HTMLDialogElement, followed: { onChange: (listener: () => void) => () => void }, part: HTMLElement, draw: () => (Child | Child[])[]) => void}
 */
export function keepDrawn(sheet, followed, part, draw) {
  const again = () => patch(part, ...draw());
  sheet.addEventListener("close", followed.onChange(again));
  again();
}
