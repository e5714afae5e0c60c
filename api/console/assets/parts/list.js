// @ts-check
// A table of one of the API's lists, with a button for the next page.

import { fill, h } from '../dom.js';
import { realm } from '../realm.js';
import { button, empty, failure, table } from '../ui.js';

/** @import {Column, Content} from './types.js' */
/**
 * @template Item
 * @typedef {{items: Item[], next_cursor: string | null, remaining?: number}} ListPage
 */
/**
 * @template Item
 * @typedef {object} Settings
 * @property {string[]} [none] The title, and the help, for an empty list.
 * @property {boolean} [compact]
 * @property {(item: Item) => unknown} [marked]
 * @property {ListPage<Item>} [first] The first page, if it has been read.
 * @property {(page: ListPage<Item>) => string} [more] The button's text.
 * @property {{more: string, end: string}} [texts]
 */

const PAGE_SIZE = 25;
const MAX_RESTORED_PAGES = 40;
const ENGLISH = { more: 'Show more', end: 'There are no more.' };

/**
 * The browser's history keeps how many pages were shown, so as many are read after Back, a reload or an action.
 * @template Item
 * @param {string} path
 * @param {object} params
 * @param {Column<Item>[]} columns
 * @param {Settings<Item>} [settings]
 * @returns {Promise<Content>}
 */
export async function list(path, params, columns, settings = {}) {
  const { none = ['Nothing to show'], compact, marked, first, texts = ENGLISH, more = () => texts.more } = settings;
  const { api } = realm;
  /** @type {(cursor?: string | null) => Promise<ListPage<Item>>} */
  const read = (cursor) => api.read(path, { limit: PAGE_SIZE, ...params, cursor });
  /** @type {(items: Item[]) => HTMLElement} */
  const tableOf = (items) => table(columns, items, { compact, marked });

  let page = first ?? (await read());
  let pages = 1;
  const items = [...page.items];
  for (const wanted = Math.min(history.state?.pages?.[path] ?? 1, MAX_RESTORED_PAGES); pages < wanted && page.next_cursor; pages++) {
    page = await read(page.next_cursor);
    items.push(...page.items);
  }
  if (!items.length && !page.next_cursor) return empty(...none);

  const shown = tableOf(items);
  const footer = h('div.row');
  const extend = async () => {
    next.disabled = true;
    try {
      page = await read(page.next_cursor);
      if (!shown.isConnected) return;
      history.replaceState({ ...history.state, pages: { ...history.state?.pages, [path]: ++pages } }, '');
      shown.querySelector('tbody')?.append(...tableOf(page.items).querySelectorAll(':scope > table > tbody > tr'));
      fill(footer, page.next_cursor ? fill(next, more(page)) : h('small', texts.end));
    } catch (error) {
      fill(footer, next, failure(error));
    }
    next.disabled = false;
    next.focus({ preventScroll: true });
  };
  /** @type {HTMLButtonElement} */
  const next = button(more(page), extend);
  return h('div.stack', shown, page.next_cursor && fill(footer, next));
}
