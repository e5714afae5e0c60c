// @ts-check
// Where goods went, and the pairs whose exchanges run one way.

import { path } from '../api.js';
import { h, joined } from '../dom.js';
import { amountOf, asset, count, goods, instantOf, number, stars, time, words } from '../format.js';
import { playerPicker } from '../parts/pickers.js';
import { refusal } from '../parts/refusals.js';
import { whoDid } from '../parts/who.js';
import { commitLink, link, player, realm, reference } from '../realm.js';
import { field, filters, heading, notice, panel, table } from '../ui.js';
import { meaningOf, periodFields, playersMeant } from './log.js';
import { voidNotice } from './plays.js';

/** @import {Duel, Holding, Hop, OneWayPairs, Pair, Passed, Trace} from 'starledger' */
/** @import {Column, Page, Values} from '../parts/types.js' */

const HOPS = 200;

/** @type {Record<string, string>} */
const BOUNDS = {
  depth: 'The goods went on through more hands; raise the depth.',
  limit: `Only the first ${HOPS} handovers are shown; narrow the period.`,
  players: 'Too many players were reached; narrow the period.',
  movements: 'There were too many movements to read; narrow the period.',
};

/**
 * Only in a game with stars alone does a value have a unit.
 * @param {Passed} passed
 * @param {number} value
 */
function worthOf({ amounts, cards }, value) {
  const things = joined([amounts && goods({ amounts }), cards ? count(cards, 'card') : null]);
  return things.length ? [things, cards && !realm.rules.currencies ? h('small', 'worth ', stars(value)) : null] : 'Nothing';
}

/**
 * @param {Pair[]} pairs
 * @param {Values} query
 */
function pairsTable(pairs, { from, to }) {
  /** @type {Column<Pair>[]} */
  const columns = [
    ['From', (p) => player(p.from)],
    ['To', (p) => player(p.to)],
    ['Given', (p) => worthOf(p.given_goods, p.given)],
    ['Returned', (p) => worthOf(p.returned_goods, p.returned)],
    ['Exchanges', (p) => p.exchanges, 'number'],
    ['', (p) => link('trace', 'Follow', { from, to, player: p.from }), 'number'],
  ];
  return table(columns, pairs, { none: ['No one-way pairs', 'Nobody gave another player four times what they got back.'] });
}

/** @param {Hop} hop */
const tracedOf = ({ asset: id, traced, amount }) => amountOf(id, traced) + (traced === amount ? '' : ` of ${amountOf(id, amount)}`);

/** @type {Column<Hop>[]} */
const HOP_COLUMNS = [
  ['When', (hop) => time(hop.at)],
  ['Hand', (hop) => hop.depth, 'number'],
  ['From', (hop) => player(hop.from)],
  ['To', (hop) => player(hop.to)],
  ['What', (hop) => [asset(hop.asset), h('small', words(hop.kind))]],
  ['Traced', tracedOf, 'number'],
  ['Cause', (hop) => [reference(hop.cause), ['transfer', 'void'].includes(hop.kind) && h('div', whoDid(hop.position))]],
  ['Commit', (hop) => commitLink(hop.position), 'number'],
];

/** @type {Column<Hop>[]} */
const TAKEN_COLUMNS = [
  ['When', (hop) => time(hop.at)],
  ['From', (hop) => player(hop.from)],
  ['What', (hop) => asset(hop.asset)],
  ['Traced', tracedOf, 'number'],
  ['Why', (hop) => [words(hop.kind), ' by ', whoDid(hop.position)], 'text'],
  ['Commit', (hop) => commitLink(hop.position), 'number'],
];

/** @type {Column<Holding>[]} */
const HOLDER_COLUMNS = [
  ['Player', (held) => player(held.player)],
  ['What', (held) => asset(held.asset)],
  ['Traced', (held) => amountOf(held.asset, held.traced), 'number'],
  ['Has now', (held) => [amountOf(held.asset, held.balance), held.balance < held.traced && h('small', 'the rest is gone or staked')], 'number'],
];

/** @param {Trace} found */
function whyNoHops({ earlier_hops: earlier, taken_back: taken }) {
  if (earlier) return ['No handover in this period'];
  if (taken.length) return ['It reached no other player', 'It was taken back, as shown below.'];
  return ['Nothing was handed on', 'No trade, wager, payment or transfer in this period took these goods to another player.'];
}

/**
 * @param {object} params
 * @param {Values} query
 */
async function traced(params, query) {
  const duelID = query.duel?.trim();
  /** @type {[Trace, Duel | undefined]} */
  const [found, duel] = await Promise.all([
    realm.api.read('trace', { ...params, duel: duelID, depth: query.depth }), duelID ? realm.api.read(path`duels/${duelID}`) : undefined,
  ]);
  const won = found.reward?.filter(({ amount }) => amount > 0).map((r) => h('span', `${number(r.amount)} × `, asset(r.asset)));
  const whole = link('trace', 'Show them', { ...query, from: undefined });
  return [
    duel?.void && voidNotice(duel.void),
    found.cut_by.map((bound) => notice('warn', h('strong', 'Cut short. '), BOUNDS[bound] ?? bound)),
    panel('Handovers, oldest first',
      h('p.muted', 'From ', player(found.player), won && [', who won ', won.length ? joined(won) : 'nothing'], '.',
        found.earlier_hops ? [` ${count(found.earlier_hops, 'handover')} came before this period. `, whole, '.'] : null),
      table(HOP_COLUMNS, found.hops, { none: whyNoHops(found) })),
    found.taken_back.length > 0 && panel('Taken back', table(TAKEN_COLUMNS, found.taken_back)),
    found.holders.length > 0 && panel(query.to ? 'Who held it at the period’s end' : 'Who holds it now', table(HOLDER_COLUMNS, found.holders)),
    found.hops.length > 0 && panel('One-way pairs on this trail', pairsTable(found.pairs, query)),
  ];
}

/**
 * @param {object} params
 * @param {Values} query
 */
async function oneWayPairs(params, query) {
  /** @type {OneWayPairs} */
  const { items, total, from_position: first } = await realm.api.read('one-way-pairs', params);
  return panel('One-way pairs in the realm',
    h('p.muted', 'Cards count at their shop price.', realm.rules.currencies && ' The smallest unit of any currency counts as 1.',
      first && [' Only the commits from ', commitLink(first), ' on were weighed.']),
    pairsTable(items, query), total > items.length && h('small', `These are the largest ${items.length} of ${number(total)}.`));
}

/** @param {Page} page */
export async function trace({ query }) {
  const { value: start, question } = meaningOf(query, 'player', await playersMeant(query.player));
  const params = { from: instantOf(query.from), to: instantOf(query.to), limit: HOPS };
  const read = () => (start || query.duel?.trim() ? traced({ ...params, player: start }, query) : oneWayPairs(params, query));
  return [
    heading('Trace', `Follow a player’s goods${realm.rules.duels ? ', or a duel’s reward,' : ''} through trades, wagers, payments and transfers.`),
    panel(null, filters('Trace', [
      playerPicker('Player', 'player', { value: start }),
      (realm.rules.duels || query.duel) && field('Or a duel’s id', 'duel', { value: query.duel }),
      field('Depth, in hands', 'depth', { type: 'number', min: 1, max: 10, value: query.depth, placeholder: 3 }), periodFields(query),
    ])),
    question ?? (await read().catch((error) => refusal(error))),
  ];
}
