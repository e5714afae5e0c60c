// @ts-check
// The ledger words a refusal for a programmer, with ids, fields and smallest units. This puts it as the screen does.

import { h } from '../dom.js';
import { amountOf, duration, exactTime, money, sentence } from '../format.js';
import { cardName, currency, player, realm, reference } from '../realm.js';
import { failure, notice } from '../ui.js';

/** @import {Content, Failure} from './types.js' */
/** @typedef {[pattern: RegExp, put: (...groups: string[]) => Content]} Rewrite A match for which put gives nothing stays. */

const SECONDS = { h: 3600, m: 60, s: 1 };

/**
 * A length of time as the API spells it, such as 168h, in words.
 * @param {string} text
 */
export function lengthOf(text) {
  const parts = [...text.matchAll(/(\d+)([hms])/g)];
  return duration(parts.reduce((sum, [, n, unit]) => sum + Number(n) * SECONDS[/** @type {'h'} */ (unit)], 0));
}

/** @param {string} id */
const isCurrency = (id) => id === 'stars' || Boolean(realm.currencies?.has(id));

/**
 * The label of a form's control.
 * @param {HTMLFormElement | undefined} form
 * @param {string} name
 */
const labelOf = (form, name) =>
  form?.querySelector(`[name="${CSS.escape(name)}"]`)?.closest('.field, .card-list')?.querySelector('span, label')?.textContent;

/**
 * @param {string} clause
 * @param {HTMLFormElement} [form]
 * @returns {Rewrite[]}
 */
function rewritesFor(clause, form) {
  const unit = [...clause.matchAll(/\d ([\w-]+)/g)].map(([, id]) => id).find(isCurrency);
  /** @param {string} name */
  const instruction = (name) => {
    const label = labelOf(form, name);
    const ticked = form?.querySelector(`[name="${CSS.escape(name)}"][type=checkbox]`);
    return label && h('span', `${ticked ? 'tick' : 'fill in'} “${label}”`);
  };
  /** @param {string} id */
  const subject = (id) => (isCurrency(id) ? h('bdi', currency(id).name) : player(id));
  return [
    [/^([\w.]+):/g, (name) => labelOf(form, name) && h('span', `${labelOf(form, name)}:`)],
    [/\bsend ([\w.]+)/g, instruction],
    [/"?\b([a-z]+-[0-9a-f]{8}-[0-9a-f-]{27})\b"?/g, reference],
    [/^(?!(?:there|it|this|that|they|one|nobody) )(\S+)(?= (?:has|had|is|owns|cannot|lacks|already|no longer) )/g, subject],
    [/\b(\d{4}-\d\d-\d\dT[\d:.]+Z)/g, exactTime],
    [/\bcard[ :](\d+)/g, (id) => h('bdi', realm.cards?.has(Number(id)) ? cardName(Number(id)) : `card #${id}`)],
    [/(?<= )((?:\d+[hms])+)\b/g, (length) => h('span', lengthOf(length))],
    [/(?<= )(\d+) ([\w-]+)/g, (amount, id) => isCurrency(id) && money(id, Number(amount))],
    [/(?<!commit|version) (\d+)(?=$|[ ,:])/g, (amount) => unit && h('span', ' ', amountOf(unit, Number(amount)))],
  ];
}

/**
 * @param {string} text
 * @param {Rewrite[]} rewrites
 * @returns {Content[]}
 */
function rewrite(text, [first, ...later]) {
  if (!first) return [text];
  const [pattern, put] = first;
  /** @type {Content[]} */
  const parts = [];
  let from = 0;
  for (const match of text.matchAll(pattern)) {
    const replacement = put(...match.slice(1));
    if (!replacement) continue;
    parts.push(...rewrite(text.slice(from, match.index), later), replacement);
    from = match.index + match[0].length;
  }
  return [...parts, ...rewrite(text.slice(from), later)].filter(Boolean);
}

/**
 * A refusal's detail, with names, labels, decimals and the realm's time.
 * @param {string} detail
 * @param {HTMLFormElement} [form]
 * @returns {Content}
 */
export function inWords(detail, form) {
  // Advice to send some command is for a game server.
  const said = detail.replace(/; send [a-z]+-[a-z][^;]*/g, '').replace(/\.$/, '');
  const [first, ...rest] = said.split(/(; |, and )/).flatMap((clause) => rewrite(clause, rewritesFor(clause, form)));
  return [typeof first === 'string' ? sentence(first) : first, rest, '.'];
}

/**
 * Says why something failed.
 * @param {Failure} error
 * @param {HTMLFormElement} [form] Its labels stand for the fields that the ledger names.
 * @returns {HTMLElement}
 */
export const refusal = (error, form) => (error.status && !error.undecided ? notice('bad', inWords(error.message, form)) : failure(error));
