// @ts-check
// The download of everything that is held about one player.

import { path } from './api.js';
import { fill, h } from './dom.js';
import { realm } from './realm.js';
import { button, failure, save } from './ui.js';

/**
 * Reads every page into one document.
 * @param {string} id
 * @returns {Promise<string>}
 */
async function dataOf(id) {
  const { api } = realm;
  /** @param {string} [cursor] */
  const read = async (cursor) => parseExactly(await (await api.open(path`players/${id}/data`, { limit: 1000, cursor })).text());
  const all = await read();
  while (all.next_cursor) {
    const page = await read(all.next_cursor);
    all.items.push(...page.items);
    all.next_cursor = page.next_cursor;
  }
  return JSON.stringify(all, null, 2);
}

/**
 * A stored inventory may hold numbers too large for JavaScript, so each number keeps its digits.
 * @param {string} text
 */
function parseExactly(text) {
  /** @type {any} */
  const json = JSON;
  return json.parse(text, (/** @type {string} */ _, /** @type {unknown} */ value, /** @type {{source: string}} */ { source }) =>
    (typeof value === 'number' ? json.rawJSON(source) : value));
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function dataDownload(id) {
  const outcome = h('div', { role: 'status' });
  const download = async () => {
    fill(outcome, h('small', 'Searching the log…'));
    try {
      save(`player-${id}.json`, await dataOf(id));
      fill(outcome, h('small', 'It is saved. Read the reasons in it before you pass it on: staff may have named anybody there.'));
    } catch (error) {
      fill(outcome, failure(error));
    }
  };
  return h('div.row', button('Download their data', download), outcome);
}
