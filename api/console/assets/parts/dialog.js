// @ts-check
// The dialog behind every command: a form, a review, and one confirmation.

import { newKey } from '../api.js';
import { fill, h } from '../dom.js';
import { go, realm } from '../realm.js';
import { button, field, notice, toast } from '../ui.js';
import { refusal } from './refusals.js';
import { settle, unsettle, unsettledNotices } from './unsettled.js';

/** @import {Content, Failure, Values} from './types.js' */
/** @typedef {{position: number, at: string, result: any}} Answer */
/**
 * @template {object} Body
 * @typedef {object} Action
 * @property {string} title
 * @property {string} command
 * @property {string} confirm The text of the button that sends the command.
 * @property {boolean} [danger]
 * @property {boolean} [wide]
 * @property {Content} [fields] The form's controls. Without any, the dialog starts at the review.
 * @property {(values: Values) => Body | Promise<Body>} body Makes the command's body, or throws.
 * @property {boolean} [preview] Whether the review is given the result of the ledger's preview.
 * @property {(body: Body, previewed: any) => Content | Promise<Content>} review Says what the body will do, or throws.
 * @property {string | ((result: any) => string)} [done] The words for a success.
 * @property {(answer: Answer) => Content} [result] What to show in the dialog instead of those, if anything.
 * @property {(error: Failure) => Content | Promise<Content>} [refused] Words for a failure, if the usual ones will not do.
 * @property {(answer: Answer) => void} [accepted]
 * @property {string | ((result: any) => string)} [then] The address to show after a success, if it is not this page.
 */

export const reasonField = () =>
  field('Reason', 'reason', { rows: 2, required: true, maxlength: 1000, hint: 'It stays in the log for ever.' });

/** @param {HTMLFormElement} form */
const valuesOf = (form) => /** @type {Values} */ (Object.fromEntries(new FormData(form)));

/** @param {HTMLFormElement} form */
const controlsOf = (form) => /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll('[name]:not([name=""], [type=file])')]);

/**
 * The form of the last dialog, unless its user closed it. Back or a new sign-in takes a dialog away.
 * @type {{place: string, form: HTMLFormElement} | undefined}
 */
let interrupted;

/**
 * @param {HTMLFormElement} from
 * @param {HTMLFormElement} to
 */
function copyValues(from, to) {
  const typed = controlsOf(from);
  controlsOf(to).forEach((control, i) => {
    if (typed[i]?.name !== control.name) return;
    Object.assign(control, { value: typed[i].value, checked: typed[i].checked });
    control.dispatchEvent(new Event('change', { bubbles: true }));
  });
}

/** @param {HTMLFormElement} form */
function isFilledIn(form) {
  for (const control of controlsOf(form)) {
    if (control.required && !control.value.trim()) control.value = '';
  }
  return form.reportValidity();
}

/**
 * The second half of a double click must not press the button that has just appeared under it.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest('footer button'))) return;
  event.preventDefault();
  event.stopPropagation();
}

let made = 0;

/** @template {object} Body */
class ActionDialog {
  #realm = realm;
  #page = location.pathname;
  #id = `dialog-${++made}`;
  #busy = false;
  /**
   * The request that has no sure answer. Confirming it again reuses its key, and so never does it twice.
   * @type {{request: string, key: string} | undefined}
   */
  #pending;
  /** @type {Answer | undefined} */
  #answer;
  #mayHaveActed = false;

  /** @param {Action<Body>} action */
  constructor(action) {
    this.action = action;
    /** @type {HTMLFormElement} */
    this.form = h('form.stack', { id: `${this.#id}-form` }, action.fields);
    this.earlier = h('div.stack');
    this.trouble = h('div.stack.trouble');
    /** @type {HTMLDialogElement} */
    this.element = h('dialog', { class: action.wide && 'wide', 'aria-labelledby': `${this.#id}-title` });
    this.element.addEventListener('click', ignoreSecondClick, true);
    this.element.addEventListener('cancel', (event) => this.#busy && event.preventDefault());
    this.element.addEventListener('close', () => this.#closed());
    this.form.addEventListener('submit', (event) => {
      event.preventDefault();
      if (isFilledIn(this.form)) this.#attempt(() => this.#showReview());
    });
  }

  open() {
    const place = `${this.#page} ${this.action.title} ${document.activeElement?.closest('tr')?.textContent}`;
    if (interrupted?.place === place) copyValues(interrupted.form, this.form);
    interrupted = { place, form: this.form };
    this.#raise();
    // The last action's success must not seem to be this one's.
    fill(document.getElementById('toasts'));
    fill(this.earlier, unsettledNotices());
    if (this.action.fields) {
      this.#showForm();
      return;
    }
    this.#show(null, this.#leave('Cancel'));
    this.#attempt(() => this.#showReview());
  }

  /** Shows the dialog, or shows it again: a browser lets a second Escape close it while it waits. */
  #raise() {
    if (!this.element.isConnected) this.element.removeAttribute('open');
    if (this.element.open) return;
    document.body.append(this.element);
    this.element.showModal();
  }

  #closed() {
    if (this.element.open) return;
    this.element.remove();
    if (interrupted?.form === this.form) interrupted = undefined;
    if (!this.#busy && this.#mayHaveActed) this.#redraw();
  }

  #redraw() {
    const { then } = this.action;
    if (location.pathname !== this.#page || document.querySelector('dialog')) return;
    go(this.#answer && (typeof then === 'function' ? then(this.#answer.result) : then));
  }

  /** @param {string} text */
  #leave(text) {
    return button(text, () => this.#busy || this.element.close());
  }

  /**
   * @param {Content} content
   * @param {HTMLElement[]} buttons
   */
  #show(content, ...buttons) {
    const title = h('h2', { id: `${this.#id}-title`, tabindex: -1 }, this.action.title);
    fill(this.element, title, h('div.stack.body', { tabindex: 0 }, this.earlier, content), fill(this.trouble), h('footer', buttons));
    (this.element.querySelector('form :is(input:not([type=hidden]), textarea, select)') ?? title).focus();
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.#busy = busy;
    this.element.ariaBusy = String(busy);
    for (const one of this.element.querySelectorAll('footer button')) one.ariaDisabled = String(busy);
  }

  /** @param {() => Promise<void>} work */
  async #attempt(work) {
    if (this.#busy) return;
    this.#setBusy(true);
    try {
      await work();
    } catch (error) {
      await this.#explain(/** @type {Failure} */ (error));
    }
    this.#setBusy(false);
  }

  /** @param {Failure} error */
  async #explain(error) {
    const own = await Promise.resolve(error).then(this.action.refused ?? (() => null)).catch(() => null); // The usual words serve too.
    const unsure = this.#pending && this.element.querySelector('[name=confirm]');
    fill(this.trouble, own || refusal(error, this.form),
      unsure && notice('warn', 'It may have been done all the same. Confirming again here is safe: it is never done twice.'));
  }

  #showForm() {
    this.#show(this.form, this.#leave('Cancel'), h('button.primary', { form: this.form.getAttribute('id') }, 'Review'));
  }

  async #showReview() {
    const { command, confirm, danger, fields, preview, review } = this.action;
    const body = await this.action.body(valuesOf(this.form));
    if (this.#pending && this.#pending.request !== JSON.stringify(body)) {
      this.#pending = undefined;
      fill(this.earlier, unsettledNotices());
    }
    const previewed = preview ? (await this.#realm.api.post(`previews/${command}`, body)).result : undefined;
    const send = () => this.#attempt(() => this.#send(body));
    this.#show(await review(body, previewed),
      fields ? button('Back', () => this.#busy || this.#showForm()) : this.#leave('Cancel'),
      h('button', { class: danger ? 'danger' : 'primary', name: 'confirm', onclick: send }, confirm));
  }

  /** @param {Body & {player?: string}} body */
  async #send(body) {
    const { command } = this.action;
    const retried = Boolean(this.#pending);
    this.#pending ??= { request: JSON.stringify(body), key: newKey() };
    const { key } = this.#pending;
    unsettle({ realm: this.#realm.id, key, command, at: new Date().toISOString(), player: body.player });
    try {
      this.#answer = /** @type {Answer} */ (await this.#realm.api.command(command, body, key));
    } catch (error) {
      const { undecided, status } = /** @type {Failure} */ (error);
      // Only a refusal by the rules is the key's answer. Any other says nothing of an earlier try.
      if (undecided === false && (status === 409 || !retried)) this.#settle(key);
      else this.#mayHaveActed = true;
      this.#raise();
      throw error;
    }
    this.#settle(key);
    this.#succeed(this.#answer);
  }

  /** @param {string} key */
  #settle(key) {
    settle(key);
    this.#pending = undefined;
  }

  /** @param {Answer} answer */
  #succeed(answer) {
    const { accepted, done = 'Done.', result } = this.action;
    this.#mayHaveActed = true;
    if (interrupted?.form === this.form) interrupted = undefined;
    accepted?.(answer);
    const shown = result?.(answer);
    if (shown) {
      this.#raise();
      fill(this.earlier);
      this.#show(shown, this.#leave('Close'));
      return;
    }
    toast(typeof done === 'function' ? done(answer.result) : done, ` Commit ${answer.position}.`);
    if (this.element.open && this.element.isConnected) this.element.close();
    else this.#redraw();
  }
}

/**
 * Opens a command's dialog. Each dialog is an action of its own, with its own idempotency key.
 * @template {object} Body
 * @param {Action<Body>} action
 */
export function act(action) {
  if (!document.querySelector('dialog')) new ActionDialog(action).open();
}
