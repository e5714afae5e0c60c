// @ts-check
// The words of the public pages, in the language that is being spoken. The draw check is also part of the
// npm package, so this file uses nothing of a browser.

import english from './texts/en.js';

/** @typedef {keyof typeof english} Key */
/** @typedef {Record<Key, string | {one: string, other: string}>} Texts A text with two forms is chosen by its value n. */

/** @type {Texts} */
let texts = english;

/** The locale in which numbers, dates and lists are written. */
export let locale = 'en-GB';

/**
 * @param {string} tag
 * @param {Texts} itsTexts
 */
export function speak(tag, itsTexts) {
  locale = tag;
  texts = itsTexts;
}

/**
 * A text in parts, with a value in the place of each {name}. A value may be an element.
 * @param {Key} key
 * @param {Record<string, unknown>} [values]
 * @returns {unknown[]}
 */
export function rich(key, values = {}) {
  const text = texts[key];
  const form = typeof text === 'string' ? text : text[values.n === 1 ? 'one' : 'other'];
  return form.split(/\{(\w+)\}/).map((part, i) => {
    const value = i % 2 ? values[part] : part;
    return typeof value === 'number' || typeof value === 'bigint' ? value.toLocaleString(locale) : value;
  });
}

/**
 * A text, with a value in the place of each {name}.
 * @param {Key} key
 * @param {Record<string, unknown>} [values]
 */
export const t = (key, values) => rich(key, values).join('');

/**
 * Joins texts as in "a, b and c".
 * @param {string[]} items
 */
export const allOf = (items) => new Intl.ListFormat(locale).format(items);
