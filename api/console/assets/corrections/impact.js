// @ts-check
// What recent play would have paid under a rule set that is being reviewed.

import { fill, h } from '../dom.js';
import { amountOf, count, limitTitle, number, sentence, time, words } from '../format.js';
import { currency, realm } from '../realm.js';
import { badge, empty, failure, field, notice, panel, table } from '../ui.js';
import { postUntilRead, sourceName } from './reading.js';

/** @import {Column, Content} from '../parts/types.js' */
/** @typedef {{created: number, destroyed: number}} Flow */
/** @typedef {{paid: Flow, before: Flow, after: Flow}} Compared */
/** @typedef {Compared & {source: string, repriced?: boolean, large?: boolean}} Source */
/**
 * @typedef {object} Impact
 * @property {number} rules
 * @property {string} from
 * @property {number} rewards
 * @property {number} players
 * @property {string} caveat
 * @property {boolean} large
 * @property {string[]} warnings
 * @property {(Compared & {currency: string, sources: Source[]})[]} currencies
 * @property {{limit: string, before: number, after: number}[]} limits
 * @property {{rarity: string, before: number, after: number, large: boolean}[]} cards
 */

const DAYS = [1, 7, 30];

/** @param {boolean} [large] */
const flag = (large) => large && [' ', badge('Large change', 'warn')];

/** @param {string} id A limit that only the new rules have keeps its id. */
function limitName(id) {
  const limit = realm.rules.limits?.find((one) => one.id === id);
  return h('bdi', limit ? limitTitle(limit) : id);
}

/** @param {Impact['currencies'][number]} flows */
function currencyTable(flows) {
  /** @typedef {{source: Source, way: keyof Flow}} Row */
  /** @type {(keyof Flow)[]} */
  const ways = ['created', 'destroyed'];
  /** @type {Source[]} */
  const sources = [...flows.sources, { ...flows, source: 'in_all' }];
  const rows = sources.flatMap((source) => ways.filter((way) => source.paid[way] + source.before[way] + source.after[way] > 0).map((way) => ({ source, way })));
  /** @type {(title: string, when: keyof Compared) => Column<Row>} */
  const amounts = (title, when) => [title, ({ source, way }) => amountOf(flows.currency, source[when][way]), 'number'];
  /** @type {Column<Row>[]} */
  const columns = [
    [currency(flows.currency).name, ({ source, way }) => [sourceName(source.source), `, ${way}`, flag(source.large && source.before[way] !== source.after[way])]],
    amounts('Really paid', 'paid'), amounts('Current rules', 'before'), amounts('New rules', 'after'),
  ];
  return table(columns, rows, { compact: true });
}

/**
 * @template {{before: number, after: number}} Row
 * @param {string} title
 * @param {(row: Row) => Content} name
 * @param {Row[]} rows
 */
function beforeAndAfter(title, name, rows) {
  /** @type {Column<Row>[]} */
  const columns = [[title, name], ['Current rules', (row) => number(row.before), 'number'], ['New rules', (row) => number(row.after), 'number']];
  return rows.length > 0 && table(columns, rows, { compact: true });
}

/** @param {Impact} impact */
function drawn(impact) {
  if (!impact.rewards) return empty('No rewards in that time', 'There is no play to try the new rules on.');
  return [
    impact.large && notice('warn', h('strong', 'This is a large change.'), h('ul', impact.warnings.map((warning) => h('li', sentence(warning))))),
    h('p', `${count(impact.rewards, 'reward')} of ${count(impact.players, 'player')} since `, time(impact.from), '. ', impact.caveat),
    impact.currencies.map(currencyTable),
    beforeAndAfter('Players who reach a limit', (row) => limitName(row.limit), impact.limits),
    beforeAndAfter('Expected cards', (row) => [words(row.rarity), flag(row.large)], impact.cards),
  ];
}

/**
 * Returns a panel at once, which fills itself with the impact of a publication.
 * @param {object} body What publish-rules, or rules/check, is sent.
 * @param {{onresult?: (impact: Impact) => void}} [settings]
 * @returns {HTMLElement}
 */
export function impactOf(body, { onresult } = {}) {
  const shown = h('div.stack', { 'aria-live': 'polite' });
  let latest = 0;

  /** @param {number} days */
  async function load(days) {
    const turn = ++latest;
    /** @param {string} share */
    const wait = (share) => turn === latest && fill(shown, h('p.muted', `Replaying recent play… ${share}`)).isConnected;
    wait('');
    try {
      /** @type {Impact} */
      const impact = await postUntilRead('rules/impact', { ...body, days }, wait);
      if (turn !== latest) return;
      fill(shown, drawn(impact));
      onresult?.(impact);
    } catch (error) {
      if (turn === latest) fill(shown, failure(error));
    }
  }

  const choice = field('Replay the last', '', {
    options: DAYS.map((days) => [days, count(days, 'day')]), value: 7,
    onchange: (/** @type {Event} */ event) => load(Number(/** @type {HTMLSelectElement} */ (event.target).value)),
  });
  load(7);
  return h('div.growing', panel(['What it would have paid', choice], shown));
}
