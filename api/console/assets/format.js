// Numbers, times and rules in words. Times are in the realm's zone, as its limits are.

import { Problem } from './api.js';
import { showAmount } from './decimals.js';
import { h, joined } from './dom.js';
import { card, cardName, currency, realm } from './realm.js';
import { locale, t } from './texts.js';

export const USUAL_RARITIES = ['common', 'uncommon', 'rare', 'very_rare'];
const formats = new Map();

function inZone(options, timeZone = realm.rules?.timezone ?? 'UTC') {
  const key = JSON.stringify([locale, options, timeZone]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, { ...options, hourCycle: 'h23', timeZone }));
  return formats.get(key);
}

export const number = (n) => n.toLocaleString(locale);
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** Turns a code such as duel_reward or start-duel into words. */
export const words = (code) => sentence(code.replace(/[_-]/g, ' '));
/** A game's own rarities keep the names that it gave them. */
export const rarityName = (code) => (!realm.rules?.rarities && USUAL_RARITIES.includes(code) ? t(`rarity.${code}`) : words(code));

/** An error as a sentence. */
export const explain = (error) => sentence(causeOf(error));

/** An error as part of a sentence. The ledger's own details are English, so another language goes by the status. */
export function causeOf(error) {
  if (!(error instanceof Problem) || locale.startsWith('en')) return error.message;
  const kind = { 0: 'unreachable', 400: 'invalid', 404: 'notFound', 429: 'busy' }[error.status] ?? 'other';
  return t(`error.${kind}`, { status: error.status });
}

export function percent(part, whole) {
  const share = whole ? part / whole : 0;
  const digits = share > 0 && share < 0.0001 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2 };
  return share.toLocaleString(locale, { style: 'percent', ...digits });
}

export const stars = (n) => h('span', number(n), '\u00a0', h('span.star', { role: 'img', 'aria-label': t('word.stars') }, '★'));
export const amountOf = (id, n) => showAmount(n, currency(id).decimals, locale);
export const money = (id, n) => (id === 'stars' ? stars(n) : h('span', amountOf(id, n), '\u00a0', h('bdi', currency(id).name)));
export const signed = (n, id) => h('span', { class: n < 0 ? 'bad' : 'good' }, n < 0 ? '−' : '+', amountOf(id, Math.abs(n)));
export const asset = (name) => (name.startsWith('card:') ? card(Number(name.slice('card:'.length))) : h('bdi', currency(name).name));

/**
 * Currencies and cards, such as those of a movement. Many cards are only counted.
 * @param {any} goods
 * @param {number} [most]
 * @param {(id: number) => unknown} [name]
 */
export function goods({ stars: inStars, amounts = {}, cards = [], currency: moved, amount }, most = 6, name = cardName) {
  const copies = [...Map.groupBy(cards, (id) => id)];
  const named = copies.length > most ? [t('word.cards', { n: cards.length })] : copies.map(([id, all]) => h('bdi', typeof id === 'string' ? id : name(id), all.length > 1 && ` ×${all.length}`));
  const held = [['stars', inStars], [moved, amount], ...Object.entries(amounts).sort()].filter(([, n]) => n > 0);
  return joined([...held.map(([id, n]) => money(id, n)), ...named]);
}

/** A price or a fee, in stars and in other currencies. */
export function cost(inStars, amounts) {
  const all = goods({ stars: inStars, amounts });
  return all.length ? all : realm.rules.stars ? stars(0) : t('word.free');
}

export const perWindow = (per) => (per ? `per ${per}` : 'in all');

const DATE = { day: 'numeric', month: 'short', year: 'numeric' };
const CLOCK = { hour: '2-digit', minute: '2-digit' };
const timeIn = (options) => (at) => at && h('time', { datetime: at, title: at }, inZone(options).format(new Date(at)));

export const time = timeIn({ ...DATE, ...CLOCK });
export const zonedTime = timeIn({ ...DATE, ...CLOCK, timeZoneName: 'short' });
export const exactTime = timeIn({ ...DATE, ...CLOCK, second: '2-digit', timeZoneName: 'short' });
export const clock = timeIn({ ...CLOCK, second: '2-digit' });
export const day = (name) => inZone({ day: 'numeric', month: 'short' }, 'UTC').format(new Date(name));

export function duration(seconds) {
  const units = [['d', 86400], ['h', 3600], ['min', 60], ['s', 1]];
  const first = units.findIndex(([, size]) => seconds >= size);
  if (first < 0) return '0 s';
  return units.slice(first, first + 2)
    .map(([name, size], i) => [Math.floor((i ? seconds % units[first][1] : seconds) / size), name])
    .filter(([amount]) => amount).map((part) => part.join(' ')).join(' ');
}

/** An instant as the value of a datetime-local input. */
export function wallTime(at) {
  const options = { year: 'numeric', month: '2-digit', day: '2-digit', ...CLOCK, second: '2-digit' };
  const part = Object.fromEntries(inZone(options).formatToParts(new Date(at)).map(({ type, value }) => [type, value]));
  return `${part.year.padStart(4, '0')}-${part.month}-${part.day}T${part.hour}:${part.minute}:${part.second}`;
}

/** The instant of a datetime-local input's value, plus some milliseconds. */
export function instantOf(wall, plus = 0) {
  if (!wall) return undefined;
  const wanted = Date.parse(`${wall}Z`);
  if (Number.isNaN(wanted)) throw new Error(`${wall} is not a date and time such as 2027-01-31T18:00`);
  // The second round corrects a first guess on the other side of a daylight-saving change.
  let at = wanted;
  for (let round = 0; round < 2; round++) at += wanted - Date.parse(`${wallTime(at)}Z`);
  return new Date(at + plus).toISOString();
}

/** The last millisecond of the minute that a datetime-local input names. */
export const endOfMinute = (wall) => instantOf(wall, 59_999);

export function limitTitle(limit) {
  let amount = t(`measure.${limit.measure}`);
  if (limit.card) amount = t('limits.ofCard', { card: cardName(limit.card) });
  if (limit.rarity) amount = t('limits.ofRarity', { rarity: rarityName(limit.rarity) });
  if (limit.window === 'event') return t('limits.during', { amount, event: limit.event ?? t('limits.theEvent') });
  return t(`per.${limit.window}`, { amount });
}

export const matchFormat = (match) => `${match.mode}, best of ${match.best_of}`;
