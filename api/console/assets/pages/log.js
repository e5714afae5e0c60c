// @ts-check
// The log: its search, and one commit.

import { path, queryOf } from '../api.js';
import { movesTable } from '../corrections.js';
import { h, joined } from '../dom.js';
import { exactTime, instantOf, number, time, words } from '../format.js';
import { movesOf, outcomeOf, playersOf } from '../live.js';
import { list } from '../parts/list.js';
import { choicePicker, playerOption, playerPicker } from '../parts/pickers.js';
import { inWords, refusal } from '../parts/refusals.js';
import { alike, search } from '../parts/search.js';
import { BUILT_IN, who, whoAndWhy } from '../parts/who.js';
import { commitLink, link, player, realm, reference } from '../realm.js';
import { facts, field, filters, heading, linkButton, notice, panel } from '../ui.js';

/** @import {Found, GameServer, Key, LogEntry, LogTerms} from 'starledger' */
/** @import {Option} from '../parts/combobox.js' */
/** @import {Column, Content, Page, Values} from '../parts/types.js' */

const MAX_OFFERED = 12;

/** @param {Values} query */
export const periodFields = (query) => [
  field('From', 'from', { type: 'datetime-local', value: query.from }),
  field('Before', 'to', { type: 'datetime-local', value: query.to }),
];

/**
 * A list of the views, which the log can do without.
 * @param {string} read
 * @param {object} params
 * @returns {Promise<any[]>}
 */
const itemsOf = (read, params) => (realm.rules ? realm.api.read(read, params).then(({ items }) => items, () => []) : Promise.resolve([]));

/**
 * The players whom a text may mean.
 * @param {string} [typed]
 * @returns {Promise<Option[]>}
 */
export async function playersMeant(typed) {
  /** @type {Found['items']} */
  const found = typed?.trim() ? await itemsOf('player-search', { q: typed, limit: MAX_OFFERED }) : [];
  return found.map(playerOption);
}

/**
 * Finds what a filter's text means, so that a name or a screen's word serves as well as an id.
 * @param {Values} query
 * @param {string} name
 * @param {Option[]} options
 * @returns {{value?: string, question?: Content}} It asks if the text may mean several things.
 */
export function meaningOf(query, name, options) {
  const typed = query[name]?.trim();
  if (!typed || options.some(({ value }) => value === typed)) return { value: typed };
  const matching = search(typed, options, ({ label, value }) => [label, value]);
  const whole = matching.filter(({ label }) => alike(label, typed));
  const meant = whole.length ? whole : matching;
  if (meant.length <= 1) return { value: meant[0]?.value ?? typed };
  const choices = meant.slice(0, MAX_OFFERED).map(({ value, label, note }) =>
    h('a', { href: location.pathname + queryOf({ ...query, [name]: value }) }, h('bdi', label), note && ` (${note})`));
  return { value: typed, question: notice('info', h('p', `Which ${name} is “${typed}”? `, joined(choices, ' · '))) };
}

/**
 * @param {Values} query
 * @returns {Promise<Record<string, Option[]>>}
 */
async function optionsFor(query) {
  /** @type {[LogTerms, Key[], GameServer[], Option[]]} */
  const [terms, keys, servers, players] = await Promise.all([
    realm.api.read('log-terms'), itemsOf('keys', { limit: 1000 }), itemsOf('servers', { limit: 1000 }), playersMeant(query.player),
  ]);
  /** @param {string} code */
  const coded = (code) => ({ value: code, label: words(code) });
  return {
    player: players,
    command: terms.commands.map(coded),
    sender: [
      ...keys.map(({ id, name, role, revoked_at: revoked }) => ({ value: id, label: name, note: `${revoked ? 'revoked ' : ''}${role} ${id}` })),
      ...[...BUILT_IN].map(([value, label]) => ({ value, label })),
    ],
    refusal: terms.refusals.map(coded),
    type: terms.types.map((type) => ({ value: type, label: words(type.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)) })),
    server: servers.map(({ server }) => ({ value: server, label: server })),
  };
}

const CHOICES = [['command', 'Command'], ['sender', 'Sent by'], ['refusal', 'Refusal'], ['type', 'Event'], ['server', 'Game server']];

/** @type {Column<LogEntry>[]} */
const COLUMNS = [
  ['Commit', (c) => commitLink(c.position)],
  ['When', (c) => time(c.at)],
  ['Command', (c) => words(c.command)],
  ['Players', playersOf],
  ['Outcome', outcomeOf],
  ['Who and why', whoAndWhy, 'text'],
];

/** @param {object} params */
async function commitsWith(params) {
  try {
    return await list('commits', params, COLUMNS, {
      none: ['No commit matches', 'A commit must meet every filter. An id or a key must be given whole.'],
      more: (page) => (page.items.length ? 'Show more' : `Nothing yet: search the other ${number(page.remaining)} commits`),
    });
  } catch (error) {
    const failed = /** @type {import('../parts/types.js').Failure} */ (error);
    if (failed.status !== 400) throw error;
    return refusal(failed);
  }
}

/** @param {Page} page */
export async function log({ query }) {
  const options = await optionsFor(query);
  const meanings = Object.keys(options).map((name) => ({ name, ...meaningOf(query, name, options[name]) }));
  const meant = Object.fromEntries(meanings.map(({ name, value }) => [name, value]));
  const questions = meanings.map(({ question }) => question).filter(Boolean);
  const others = { id: query.id?.trim(), key: query.key?.trim(), order: query.order, from: instantOf(query.from), to: instantOf(query.to) };
  return [
    heading('Log', `Every command that the ledger decided, refusals included. Times are in ${realm.rules?.timezone ?? 'UTC'}.`),
    panel(null, filters('Search', [
      playerPicker('Player', 'player', { value: meant.player }),
      CHOICES.map(([name, label]) => choicePicker(label, name, options[name], { value: meant[name], free: true })),
      field('A trade’s id, ref or other', 'id', { value: query.id }), field('Idempotency key', 'key', { value: query.key }), periodFields(query),
      field('Order', 'order', { value: query.order ?? '', options: [['', 'Newest first'], ['oldest', 'Oldest first']] }),
    ])),
    questions.length ? questions : panel(null, await commitsWith({ ...meant, ...others })),
  ];
}

/** @param {unknown} value */
const json = (value) => h('pre', { tabindex: 0 }, JSON.stringify(value, null, 2));

/** @param {Page} page */
export async function commit({ id }) {
  /** @type {[LogEntry, {position: number}]} */
  const [c, { position: head }] = await Promise.all([realm.api.read(path`commits/${id}`), realm.api.read('status')]);
  const data = c.events.map((event) => /** @type {Record<string, any>} */ (event.data));
  const about = new Set(data.flatMap((d) => [d.duel, d.trade, d.match, d.draw, d.receipt]).filter((value) => typeof value === 'string'));
  const moves = movesOf(c);
  return [
    heading(`Commit ${c.position}`, words(c.command),
      c.position > 1 && linkButton(`log/${c.position - 1}`, '← Earlier'), c.position < head && linkButton(`log/${c.position + 1}`, 'Later →')),
    c.refusal && notice('warn', h('strong', 'Refused. '), inWords(data[0].detail)),
    panel(null, facts(
      ['When', exactTime(c.at)], ['Sent by', link('log', who(c.sender), { sender: c.sender })], ['Reason', c.reason && h('bdi', c.reason)],
      ['Players', c.players.length > 0 && joined(c.players.map((one) => player(one)))],
      ['Game servers', c.servers && joined(c.servers.map((server) => link('log', h('bdi', server), { server })))],
      ['About', about.size > 0 && joined([...about].map(reference))], ['Rule set', link(`versions/${c.rules}`, `Version ${c.rules}`)],
      ['Idempotency key', c.key && h('code', c.key)], ['Hash', h('code', c.hash)], ['Hash before', h('code', c.previous)])),
    moves.length > 0 && panel('What moved', movesTable(moves)),
    h('div.columns.top', c.events.map((event) => panel(event.type, json(event.data))), c.result ? panel('The answer', json(c.result)) : null),
  ];
}
