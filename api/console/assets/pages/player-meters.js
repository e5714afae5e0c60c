// @ts-check
// How far a player has got: towards limits, towards a pack's pity, and on the ladders.

import { path } from '../api.js';
import { h } from '../dom.js';
import { count, limitTitle, number, perWindow, time, words } from '../format.js';
import { link, realm } from '../realm.js';
import { badge, bar, panel, table } from '../ui.js';

/** @import {LimitCounter, Neighbourhood, PackStanding, PlayerExchange, QuotaLeft, RuleLimit} from 'starledger' */
/** @import {Column, Content} from '../parts/types.js' */

const MAX_LADDERS = 12;

/**
 * @param {{title: string, used: number, max: number, remark: Content, isLimit: boolean}} figures
 * @returns {HTMLElement}
 */
function meter({ title, used, max, remark, isLimit }) {
  const share = max ? used / max : 1;
  const tone = share >= 1 ? 'bad' : share >= 0.8 && 'warn';
  return h('div.meter', { role: 'group', 'aria-label': title },
    h('div.row', h('span', title),
      h('span', isLimit && used >= max && [badge('Reached', 'bad'), ' '], h('b', number(used)), ` / ${number(max)}`)),
    bar(share, isLimit && tone), h('small', remark));
}

/**
 * @param {LimitCounter} counter
 * @param {RuleLimit[]} limits
 */
export function limitMeter(counter, limits) {
  const { used, max, active, resets_at: end } = counter;
  const title = limitTitle(limits.find(({ id }) => id === counter.id) ?? counter);
  const remark = active ? [counter.window === 'event' ? 'Ends ' : 'Resets ', time(end)] : 'The event is not on';
  return meter({ title, used, max, remark, isLimit: active });
}

/**
 * @param {string} name
 * @param {QuotaLeft} quota
 * @param {string} [per]
 */
const quotaMeter = (name, { used, times, resets_at: end }, per) =>
  meter({ title: `${name}, ${perWindow(per)}`, used, max: times, remark: end ? ['Resets ', time(end)] : 'Never resets', isLimit: true });

/** @param {PlayerExchange} offered */
export function exchangeMeters({ exchange, limit }) {
  const rule = realm.rules.exchanges?.find(({ id }) => id === exchange);
  return limit ? [quotaMeter(words(exchange), limit, rule?.limit?.per)] : [];
}

/** @param {PackStanding} pack */
export function packMeters({ id, limit, pity }) {
  const name = `${words(id)} pack`;
  const rule = realm.rules.shop?.packs?.find((pack) => pack.id === id);
  const meters = limit ? [quotaMeter(name, limit, rule?.limit?.per)] : [];
  if (pity) {
    const promised = pity.within === 1 ? 'in the next pack' : `within ${count(pity.within, 'pack')}`;
    const remark = `${words(pity.rarity)} or better ${promised}`;
    meters.push(meter({ title: `${name}, pity counter`, used: pity.count, max: pity.packs, remark, isLimit: false }));
  }
  return meters;
}

/**
 * The player's place in the current season of each ladder that they have played on.
 * @param {string} id
 * @returns {Promise<Content>}
 */
export async function ladderPlaces(id) {
  const ladders = (realm.rules.ladders ?? []).slice(0, MAX_LADDERS);
  /** @type {Neighbourhood[]} */
  const places = await Promise.all(ladders.map((ladder) => realm.api.read(path`ladders/${ladder.id}/players/${id}`, { around: 1 })));
  /** @param {Neighbourhood} place */
  const recordOf = (place) => place.provisional ?? place.items.find(({ player }) => player === id);
  /** @type {Column<Neighbourhood>[]} */
  const columns = [
    ['Ladder', ({ ladder, season }) => [link('ladders', ladder, { ladder, player: id }), h('small', `Season ${season}`)]],
    ['Place', ({ rank, players }) => (rank ? `${number(rank)} of ${number(players)}` : 'Not ranked yet'), 'number'],
    ['Wins', (place) => recordOf(place)?.wins, 'number'],
    ['Losses', (place) => recordOf(place)?.losses, 'number'],
  ];
  const played = places.filter(recordOf);
  return played.length > 0 && panel('Ladders', table(columns, played, { compact: true }));
}
