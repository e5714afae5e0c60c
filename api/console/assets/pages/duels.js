// @ts-check
// A duel, and why it paid what it did.

import { path } from '../api.js';
import { fill, h, joined } from '../dom.js';
import { exactTime, goods, limitTitle, number, stars, words } from '../format.js';
import { opponentName, player, realm } from '../realm.js';
import { facts, linkButton, panel, tag } from '../ui.js';
import { top, versionLink, voidButton } from './plays.js';

/** @import {Duel, RuleLimit} from 'starledger' */
/** @import {Content, Page} from '../parts/types.js' */

/**
 * The limits of the older versions that were asked for, while the current rules stay the same.
 * @type {WeakMap<object, Map<number, Promise<RuleLimit[]>>>}
 */
const olderLimits = new WeakMap();

/**
 * @param {number} version
 * @returns {Promise<RuleLimit[]>}
 */
export async function limitsOf(version) {
  if (version === realm.version) return realm.rules.limits ?? [];
  const known = olderLimits.get(realm.rules) ?? new Map();
  olderLimits.set(realm.rules, known);
  if (!known.has(version)) {
    const reading = realm.api.read('rules', { version }).then(({ rules }) => rules.limits ?? []);
    known.set(version, reading);
    reading.catch(() => known.delete(version));
  }
  return known.get(version);
}

/**
 * Names some limits as they were when a duel started. Their ids stand until those are known.
 * @param {Duel} d
 * @param {string[]} ids
 * @param {(limit: RuleLimit) => boolean} [isMeant]
 */
function limitNames(d, ids, isMeant = ({ id }) => ids.includes(id)) {
  const names = h('span', ids.join(', '));
  /** @param {RuleLimit} limit */
  const nameOf = (limit) => h('span', { title: limit.id }, `“${limitTitle(limit)}” (${number(limit.max)})`);
  limitsOf(d.rules).then((limits) => fill(names, joined(limits.filter(isMeant).map(nameOf), ' and ')), () => {});
  return names;
}

/** @param {Duel} d */
function whyWithheld(d) {
  if (d.stars !== d.max_stars) return 'the balance was at its ceiling';
  return ['no more room under ', limitNames(d, [], ({ measure }) => measure === 'stars')];
}

/**
 * What a win paid, and what kept it from paying more.
 * @param {Duel} d
 * @returns {Content}
 */
export function lootOf(d) {
  if (d.outcome !== 'win') return null;
  const won = goods({ stars: d.stars, cards: d.card ? [d.card] : [] });
  return [
    won.length ? won : 'None',
    d.blocked_by && h('small', 'Limit reached: ', limitNames(d, d.blocked_by)),
    d.stars_withheld > 0 && h('small', stars(d.stars_withheld), ' withheld: ', whyWithheld(d)),
    !d.blocked_by && d.card_limits && h('small', d.card ? 'Left out of the draw: ' : 'No card was left to draw: ', limitNames(d, d.card_limits)),
  ];
}

/** @param {Page} page */
export async function duel({ id }) {
  /** @type {Duel} */
  const d = await realm.api.read(path`duels/${id}`);
  return [
    top('duel', d.duel, d.void, linkButton('check', 'Check the draw', { draw: id }),
      (d.stars > 0 || d.card !== null) && linkButton('trace', 'Trace the reward', { duel: id }),
      d.outcome !== 'open' && !d.void && voidButton('duel', d.duel)),
    panel(null, facts(
      ['Player', player(d.player)], ['Opponent', h('bdi', opponentName(d.opponent))], ['Kind', `${words(d.kind)}, ${d.tier} tier`],
      ['Outcome', tag(d.outcome), d.rank && ` ${d.rank}-${d.axis}`], ['Reward', lootOf(d)],
      ['Started', exactTime(d.started_at)], ['Ended', exactTime(d.ended_at)], versionLink(d.rules))),
  ];
}
