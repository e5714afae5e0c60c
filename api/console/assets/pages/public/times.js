// @ts-check
// Lengths of time, offers that start and end, and counts that reset. All go by the ledger's clock, never the browser's.

import { h } from '../../dom.js';
import { zonedTime } from '../../format.js';
import { realm } from '../../realm.js';
import { allOf, locale, rich, t } from '../../texts.js';
import { badge, panel } from '../../ui.js';

/** @import {RealmCalendar, RuleQuota, RuleWelcomePack} from 'starledger' */
/** @import {Content} from '../../parts/types.js' */
/** @typedef {{from?: string, until?: string}} Offer */
/** @typedef {'open' | 'coming' | 'ended'} State */
/** @typedef {keyof RealmCalendar['resets']} Period */

/** @type {Record<string, number>} */
const MS_IN = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
/** @type {[string, number][]} */
const UNITS = [['day', 24 * MS_IN.h], ['hour', MS_IN.h], ['minute', MS_IN.m], ['second', MS_IN.s], ['millisecond', 1]];
/** The rules spell "no end" as a time in this year, and "no start" as the time 0. */
const LAST_YEAR = 9000;

/** @returns {Promise<RealmCalendar>} */
export const readCalendar = () => realm.api.read('calendar');

/** @param {string} text A duration as the rules spell it, such as 1h30m. */
const milliseconds = (text) => [...text.matchAll(/([\d.]+)(ms|[hms])/g)].reduce((sum, [, n, unit]) => sum + Number(n) * MS_IN[unit], 0);

/**
 * A duration of the rules in words, such as "1 day and 12 hours". It is empty for none.
 * @param {string} text
 */
export function span(text) {
  let left = Math.round(milliseconds(text));
  const parts = [];
  for (const [unit, size] of UNITS) {
    if (left >= size) parts.push(Math.floor(left / size).toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' }));
    left %= size;
  }
  return allOf(parts);
}

/**
 * @param {Offer} offer
 * @param {RealmCalendar} calendar
 * @returns {State}
 */
export function stateOf({ from, until }, { now }) {
  if (until && Date.parse(now) >= Date.parse(until)) return 'ended';
  return from && Date.parse(now) < Date.parse(from) ? 'coming' : 'open';
}

/** @param {string} [at] */
const isBound = (at) => at !== undefined && Date.parse(at) > 0 && new Date(at).getUTCFullYear() < LAST_YEAR;

/** @param {Offer} offer */
export const isDated = ({ from, until }) => isBound(from) || isBound(until);

/**
 * When the welcome pack can be opened, which is until its grace is over.
 * @param {RuleWelcomePack} pack
 * @returns {Offer}
 */
export const welcomeOffer = ({ from, until, grace }) => ({ from, until: new Date(Date.parse(until) + milliseconds(grace)).toISOString() });

/**
 * Marks an offer as on, to come or ended. One that is always on gets no mark.
 * @param {Offer} offer
 * @param {RealmCalendar} calendar
 * @returns {Content}
 */
export function stateBadge(offer, calendar) {
  const state = stateOf(offer, calendar);
  return isDated(offer) && badge(t(`offer.${state}`), { open: 'good', coming: 'info', ended: 'bad' }[state]);
}

/**
 * The start and the end of an offer, each in its tense.
 * @param {Offer} offer
 * @param {RealmCalendar} calendar
 * @returns {Content}
 */
export function datesOf(offer, calendar) {
  const state = stateOf(offer, calendar);
  return isDated(offer) && [
    isBound(offer.from) && h('div', rich(state === 'coming' ? 'offer.starts' : 'offer.started', { time: zonedTime(offer.from) })),
    isBound(offer.until) && h('div', rich(state === 'ended' ? 'offer.endedAt' : 'offer.ends', { time: zonedTime(offer.until) })),
  ];
}

/**
 * A panel that looks ended once its offer is.
 * @param {Content} title
 * @param {Offer} offer
 * @param {RealmCalendar} calendar
 * @param {...Content} content
 * @returns {HTMLElement}
 */
export function offerPanel(title, offer, calendar, ...content) {
  const shown = panel([title, stateBadge(offer, calendar)], content);
  shown.classList.toggle('ended', stateOf(offer, calendar) === 'ended');
  return shown;
}

/**
 * Puts what is on before what is to come, and what has ended last.
 * @template {Offer} Item
 * @param {Item[]} offers
 * @param {RealmCalendar} calendar
 */
export function currentFirst(offers, calendar) {
  /** @type {(offer: Offer) => number} */
  const place = (offer) => ['open', 'coming', 'ended'].indexOf(stateOf(offer, calendar));
  return offers.toSorted((a, b) => place(a) - place(b));
}

/**
 * An amount for each period, with when the count next starts again. A game without seasons never starts a season's again.
 * @param {Content} amount
 * @param {RuleQuota['per']} per
 * @param {RealmCalendar} calendar
 * @returns {Content}
 */
export function perPeriod(amount, per, { resets }) {
  const period = /** @type {Period} */ (per);
  const next = resets[period];
  if (!next) return rich('per.ever', { amount });
  return [rich(`per.${period}`, { amount }), h('small', rich('limits.resetsAt', { time: zonedTime(next) }))];
}
