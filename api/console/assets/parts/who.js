// @ts-check
// Who did something, and why.

import { fill, h } from '../dom.js';
import { realm } from '../realm.js';

/** @import {Content} from './types.js' */

const AT_ONCE = 100;

/**
 * Gathers the keys that a page asks about while it is built, and looks them up together.
 * @template Key, Found
 * @param {(keys: Key[]) => Promise<Map<Key, Found>>} lookUp
 * @returns {(key: Key) => Promise<Found | undefined>} It gives undefined if the look-up fails.
 */
function batched(lookUp) {
  /** @type {{key: Key, resolve: (found: Found | undefined) => void}[]} */
  const waiting = [];
  const flush = async () => {
    for (const all = waiting.splice(0); all.length; ) {
      const some = all.splice(0, AT_ONCE);
      const found = await lookUp([...new Set(some.map(({ key }) => key))]).catch(() => new Map());
      for (const { key, resolve } of some) resolve(found.get(key));
    }
  };
  return (key) => new Promise((resolve) => {
    if (waiting.push({ key, resolve }) === 1) queueMicrotask(flush);
  });
}

/** @type {(sender: string) => Promise<string | undefined>} */
const nameOf = batched(async (senders) => new Map(Object.entries((await realm.api.read('sender-names', { senders: senders.join() })).names)));

/** @typedef {{position: number, sender: string, reason?: string}} Action */

/** @type {(position: number) => Promise<Action | undefined>} */
const actionAt = batched(async (positions) => {
  /** @type {{items: Action[]}} */
  const { items } = await realm.api.read('actions', { positions: positions.join() });
  return new Map(items.map((action) => [action.position, action]));
});

/** The senders that are no key of the realm. */
export const BUILT_IN = new Map([['root', 'The root key'], ['ledger', 'The ledger']]);

/**
 * The name of the key that sent a command. Its id stands until the name is known.
 * @param {string} sender
 * @returns {HTMLElement}
 */
export function who(sender) {
  const label = h('bdi', { title: sender }, BUILT_IN.get(sender) ?? sender);
  if (!BUILT_IN.has(sender)) nameOf(sender).then((name) => name && fill(label, name));
  return label;
}

/**
 * @param {{sender: string, reason?: string | null}} action
 * @returns {Content}
 */
export const whoAndWhy = ({ sender, reason }) => [who(sender), reason && h('small', h('bdi', reason))];

/**
 * Who sent the commit at a position, and why.
 * @param {number} position
 * @param {(action: Action) => Content} [show]
 * @returns {HTMLElement}
 */
export function whoDid(position, show = whoAndWhy) {
  const place = h('span', '…');
  actionAt(position).then((action) => fill(place, action ? show(action) : `the sender of commit ${position}`));
  return place;
}
