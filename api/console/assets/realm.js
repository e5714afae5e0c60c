// The realm on show: its API, its current rules, and links to what is in it.

import { apiOf, mayEnter, path, queryOf, session } from './api.js';
import { h } from './dom.js';

const NAMES_AT_ONCE = 100;

/** @type {import('./parts/types.js').Realm} */
export let realm = {};

/** What one key was shown is forgotten when another signs in. */
export function enterRealm(id) {
  if (realm.id !== id || realm.token !== session.token) realm = { id, token: session.token, api: apiOf(id) };
}

/** Makes sure that the rules are the published ones. They are large, so they are fetched only if the version is new. */
export async function loadRules() {
  const into = realm;
  if (into.rules) {
    const [latest] = (await into.api.read('rules/versions', { limit: 1 })).items;
    // A restored log may have given the version's number to another rule set.
    if (latest.version === into.version && latest.published_at === into.publishedAt) return;
  }
  const [{ rules, version, published_at: publishedAt, timezone }, { items }] = await Promise.all([into.api.read('rules'), into.api.read('currencies')]);
  rules.timezone = timezone;
  into.currencies = new Map(items.map((currency) => [currency.id, currency]));
  Object.assign(into, { rules, version, publishedAt, cards: new Map((rules.cards ?? []).map((card) => [card.id, card])) });
}

export const pageURL = (to = '', params) => `${path`/realms/${realm.id}`}/${to}${queryOf(params)}`;

export const link = (to, text, params) => h('a', { href: pageURL(to, params) }, text);

/** Shows another page of the console. Without an address, it shows this one afresh. */
export function go(url) {
  history.replaceState({ ...history.state, scrolled: scrollY }, '');
  if (url && url !== location.pathname + location.search) history.pushState(null, '', url);
  dispatchEvent(new Event('navigate'));
}

export const cardName = (id) => realm.cards?.get(id)?.name ?? `Card ${id}`;

export const card = (id, textID = realm.cards?.get(id)?.text_id) => h('span', h('bdi', cardName(id)), ' ', h('span.muted', `#${id}`, textID && ` ${textID}`));

export const currency = (id) => realm.currencies?.get(id) ?? { id, name: id === 'stars' ? 'Stars' : id, decimals: 0 };

export const opponentName = (id) => realm.rules?.duels?.opponents.find((o) => o.id === id)?.name ?? `Opponent ${id}`;

const unnamed = [];

/** A link to a player. If the name is undefined, it is looked up with the others of the page. */
export function player(id, name) {
  const label = h('bdi', name ?? id);
  if (!mayEnter(realm.id)) return label;
  if (name === undefined && unnamed.push({ id, label }) === 1) queueMicrotask(lookUpNames);
  return h('a', { href: pageURL(path`players/${id}`), title: id }, label);
}

async function lookUpNames() {
  const { api } = realm;
  for (const waiting = unnamed.splice(0); waiting.length; ) {
    const some = waiting.splice(0, NAMES_AT_ONCE);
    // Without an answer the ids stay, and they serve as well.
    const { names } = await api.read('player-names', { players: [...new Set(some.map(({ id }) => id))].join() }).catch(() => ({ names: {} }));
    for (const { id, label } of some) if (Object.hasOwn(names, id)) label.textContent = names[id];
  }
}

/** A player, or a system account such as @rewards. */
export const account = (id) => (id.startsWith('@') ? h('span.muted', id) : player(id));

export const commitLink = (position) => link(`log/${position}`, `#${position}`);

const pagesByKind = { duel: 'duels', trade: 'trades', match: 'matches', exchange: 'receipts' };

/** A link to the duel, trade, match or draw with an id. Any other id is looked for in the log. */
export function reference(id) {
  const kind = id.split('-')[0];
  const label = h('code', id.length > 24 ? `${kind}…${id.slice(-6)}` : id);
  let href = pageURL('log', { id });
  if (Object.hasOwn(pagesByKind, kind)) href = pageURL(path`${pagesByKind[kind]}/${id}`);
  else if (['pack', 'welcome', 'starter', 'wager'].includes(kind)) href = pageURL('check', { draw: id });
  return h('a.reference', { href, title: id }, label);
}
