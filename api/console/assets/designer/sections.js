// @ts-check
// Every key of rules.yaml, with the words and the control that a designer gets for it.

import { h } from '../dom.js';
import { exactTime } from '../format.js';
import { amount, cards, cost, currencies, currencyOf, oneCard, ownCurrencies, rarities, side, weights } from './goods.js';
import { choice, inDays, isTime, json, lines, moment, span, tableFile, text, tick, ticks } from './values.js';

/**
 * @typedef {import('./setting.js').Setting} Setting
 * @typedef {import('./tree.js').Settings} Settings
 */

/**
 * @param {string} key
 * @param {string} label
 * @param {Setting[]} members
 * @param {Partial<Setting>} [more]
 * @returns {Setting}
 */
const group = (key, label, members, more) => ({ key, label, members: () => members, ...more });

/**
 * A list whose entries have ids.
 * @param {string} key
 * @param {string} label
 * @param {string} entry
 * @param {Setting[]} members
 * @param {Partial<Setting>} [more]
 * @returns {Setting}
 */
const list = (key, label, entry, members, more) => group(key, label, [text('id', 'Id'), ...members], { entry, ...more });

const idsOf = (/** @type {string} */ section) => (/** @type {Settings} */ all) => (all[section] ?? []).map((/** @type {Settings} */ entry) => entry.id);

const NO_CAP = 'Empty for no cap';
const per = choice('per', 'Starts again each', ['hour', 'day', 'week', 'season'], 'Never');
const quota = group('limit', 'Limit for each player', [text('times', 'Times', NO_CAP), per]);
const period = [moment('from', 'From', 'always'), moment('until', 'Until', 'always')];
const commands = lines('allowed_commands', 'Allowed commands', 'One a line, such as msg');
const ranks = ['S', 'A', 'B', 'C', 'D'].map((rank) => text(rank, `Rank ${rank}`));

/** @type {Setting[]} */
const prize = [
  text('stars', 'Stars'),
  { key: 'amounts', label: 'Other currencies', members: (all) => ownCurrencies(all).map((currency) => amount(currency)) },
  cards('cards', 'Cards'),
];

const packContents = [
  text('size', 'Cards in a pack'),
  choice('guarantee', 'One card is at least', rarities, 'No guarantee'),
  weights,
  cards('cards', 'Drawn from these cards', 'None for all that may go in a pack.'),
];

/**
 * The grace is easy to inherit from an earlier offer without noticing.
 * @param {Settings} pack
 * @returns {import('../parts/types.js').Content}
 */
function welcomeEnds({ until, grace }) {
  if (!isTime(until)) return 'Every account is offered the pack, with no end.';
  const extra = grace && grace !== '0s' ? ['Those who were offered it can still open it for the grace of ', h('b', inDays(grace)), ' after that.'] : 'There is no grace.';
  return ['The offer ends at ', exactTime(until), '. ', extra];
}

/** @type {Setting} */
const ownCurrency = {
  key: 'currencies', label: 'Currencies', entry: 'currency', hint: 'Decimals cannot change while players hold the currency.',
  members: (_, entry) => [
    text('id', 'Id', 'Small letters, digits and _'), text('name', 'Name'), text('decimals', 'Decimals', '0 to 9'),
    amount(currencyOf(entry ?? {}), 'max_balance', 'Largest balance'), amount(currencyOf(entry ?? {}), 'max_prize', 'Largest prize'),
    tick('transferable', 'Players can pay and trade it'),
  ],
};

/** The keys that are no section of their own. */
export const general = [
  text('timezone', 'Time zone', 'Such as Europe/Lisbon'),
  choice('season', 'A season lasts', ['month', 'week', 'none']),
  tick('public', 'Anyone can read the rules, odds and ladders'),
  lines('rarities', 'Rarities', 'One a line, lowest first. Empty for the usual four.'),
  ticks('hidden', 'Hidden from the public', () => [['same_ip_streak', 'When one address is flagged'], ['quit_commands', 'The commands run at a quit']]),
  tableFile('cards', 'Cards'),
];

/** @type {Setting[]} */
export const sections = [
  group('stars', 'Stars', [
    text('max_balance', 'Largest balance'), text('max_prize', 'Largest prize'), tick('transferable', 'Players can pay and trade them'),
  ], { feature: true }),
  ownCurrency,
  group('duels', 'Duels', [
    span('expiry', 'An unfinished duel ends after'),
    group('stars', 'Stars for a win', [group('POW', 'By power (POW)', ranks), group('TEC', 'By technique (TEC)', ranks)]),
    group('tiers', 'Tiers', [text('repeated_at', 'Repeated after', 'Wins this season'), text('dominated_at', 'Dominated after', 'Wins this season')]),
    group('copies', 'Owned cards are less likely', [text('threshold', 'From copies owned'), text('divisor', 'Times less likely')]),
    tableFile('opponents', 'Opponents'), tableFile('drops', 'Drops'),
  ], { feature: true, needsTables: true }),
  list('limits', 'Limits', 'limit', [
    choice('measure', 'Counts', ['duels', 'cards', 'stars']), text('max', 'At most'), choice('window', 'In each', ['hour', 'day', 'week', 'event']),
    choice('event', 'Live event', idsOf('events'), 'None'), oneCard('card', 'Only this card'), choice('rarity', 'Only this rarity', rarities, 'Any'),
    ticks('sources', 'From', () => [['duel', 'Duels'], ['trade', 'Trades']]),
  ]),
  list('exchanges', 'Exchanges', 'exchange', [
    ...period, tick('needs_ref', 'Each request names a receipt, which pays once'), tick('bound', 'Its cards can never be traded'),
    side('take', 'Takes'), side('give', 'Gives'), quota,
    { key: 'budget', label: 'Budget for all players', members: (all) => [...currencies(all).map((one) => amount(one)), text('cards', 'Cards'), per] },
  ]),
  list('events', 'Live events', 'live event', [
    moment('from', 'From'), moment('until', 'Until'),
    list('prizes', 'Prizes', 'prize', [choice('every', 'A player gets it', ['once', 'day']), ...prize]),
  ]),
  group('starter', 'Starter deck', [
    text('max_copies', 'Most copies of a card'), tick('wait_for_style', 'No deck until the player chooses a style'),
    list('styles', 'Styles', 'style', [cards('guaranteed', 'Guaranteed cards')], { firstIsDefault: true }),
    tableFile('table', 'Table'),
  ], { feature: true, needsTables: true }),
  group('deck', 'Decks', [text('size', 'Cards in a deck'), text('max_copies', 'Most copies of a card')], { feature: true }),
  group('welcome_pack', 'Welcome pack', [...period, span('grace', 'Grace', 'How long after the end it can still be opened'), ...packContents],
    { feature: true, remark: welcomeEnds }),
  group('shop', 'Shop', [
    tick('passwords', 'Sell cards by their passwords'),
    list('packs', 'Packs', 'pack', [
      ...period, cost('price', 'Price'), ...packContents, quota,
      group('pity', 'Pity', [choice('rarity', 'Rarity', rarities, 'None'), text('packs', 'At the latest in pack')]),
    ]),
  ], { feature: true }),
  group('trades', 'Trades', [
    text('max_cards', 'Cards a side may offer'), text('min_level', 'Least level'), span('min_account_age', 'Least account age'),
    text('max_per_day', 'Trades a day', NO_CAP), span('resale_hold', 'Resale hold', 'How long a received card cannot be traded on'),
    span('expiry', 'A room closes after'), cost('fee', 'Fee for each side'),
    ticks('currencies', 'Currencies a side may offer', (all) => currencies(all).filter((one) => one.transferable).map((one) => [one.id, one.name])),
  ], { feature: true }),
  group('matches', 'Matches', [
    lines('formats', 'Best of', 'One number a line'), text('default_format', 'Default best of'), tick('allow_even_formats', 'Allow even formats'),
    text('default_ticks', 'Default speed'), text('min_ticks', 'Least speed'), text('max_ticks', 'Greatest speed'),
    span('challenge_expiry', 'A challenge ends after'), span('challenge_cooldown', 'Time between challenges'), span('rematch_within', 'A rematch within'),
    span('expiry', 'A silent match ends after'), span('round_delay', 'Pause between rounds'), span('result_delay', 'Pause after the result'),
    text('max_per_arena', 'Matches in one arena', '0 for no limit'), tick('hold_arena', 'Keep the arena during the last pause'), commands,
    list('modes', 'Modes', 'mode', [
      choice('judge', 'Judged by', ['reported', 'reaction']), text('default_format', 'Default best of'),
      choice('ladder', 'Counts for the ladder', idsOf('ladders'), 'None'), tick('arena', 'Needs an arena'), tick('wagers', 'Players may stake'),
    ], { firstIsDefault: true }),
  ], { feature: true }),
  group('wagers', 'Wagers', [
    text('max_stars', 'Largest stake', '0 allows only cards'), text('max_per_day', 'Wagers a day', NO_CAP), cost('fee', 'Fee for each side'),
  ], { feature: true }),
  list('ladders', 'Ladders', 'ladder', [
    choice('rating', 'Rating', ['none', 'glicko2']), text('min_turns', 'Least turns'), text('min_seconds', 'Least seconds'),
    text('min_matches', 'Matches to be ranked'), text('pair_wins_per_day', 'A pair’s wins a day', NO_CAP),
    text('same_ip_streak', 'Flag one address after', 'Matches in a row; 0 for never'), span('idle_period', 'A rating gets less sure each'),
    tick('queue_only', 'Only matches from the queue count'), tick('require_replay', 'A match needs a replay'), tick('rate_draws', 'A draw counts'),
    group('prizes', 'Prizes at a season’s end', [text('rank', 'Rank', 'Such as 1, or 2-10'), ...prize], { entry: 'prize' }),
  ]),
  group('level', 'Levels', [text('online_wins_per_level', 'Match wins for a level')], { feature: true }),
  group('freeze', 'Freezes', [
    tick('block_damage', 'Block damage', true), tick('block_inventories', 'Block inventories', true), tick('block_teleports', 'Block teleports', true),
    tick('alert_quit', 'Alert staff at a quit', true), span('reminder', 'Time between reminders'), commands,
    lines('quit_commands', 'Commands run at a quit', 'One a line, with %player% filled in'), json('display', 'For game servers to show'),
  ], { feature: true }),
  group('snapshots', 'Inventories', [text('max_bytes', 'Largest stored inventory', 'In bytes; 32768 if empty')]),
];

/** All of rules.yaml. */
export const everything = group('', '', [...general, ...sections]);
