// @ts-check
// The working of each pick of a draw.

import { h } from '../../dom.js';
import { rarityNames } from '../../draw/packs.js';
import { percent, rarityName } from '../../format.js';
import { rich, t } from '../../texts.js';
import { badge, facts, table } from '../../ui.js';

/** @import {RuleSet} from 'starledger' */
/** @import {Row} from '../../draw/picks.js' */
/** @import {Column, Content} from '../../parts/types.js' */
/** @import {Receipt} from './check-steps.js' */
/** @typedef {ReturnType<typeof import('../../draw/replay.js').replay>['picks'][number]} Pick */
/** @typedef {(id: number) => Content} Namer */

/** @param {unknown} text */
export const code = (text) => h('code', String(text));

/**
 * In a pack, every other pick is of a rarity.
 * @param {Receipt} receipt
 * @param {number} index
 */
const picksRarity = ({ kind }, index) => (kind === 'pack' || kind === 'welcome') && index % 2 === 0;

/** @param {Receipt} receipt */
export const cardsDrawn = (receipt) => receipt.picks.filter((_, i) => !picksRarity(receipt, i)).map(({ chosen }) => chosen);

/**
 * @param {Pick} pick
 * @param {Namer} name
 */
function working(pick, name) {
  const rows = pick.rows();
  /** @type {Column<Row>[]} */
  const columns = [
    [t('pick.entry'), ({ id }) => name(id)],
    [t('term.weight'), ({ weight }) => weight, 'number'],
    [t('word.chance'), ({ weight }) => percent(weight, Number(pick.total)), 'number optional'],
    [t('pick.takes'), ({ first, last }) => t('pick.range', { first, last }), 'number range'],
  ];
  return h('div.stack',
    facts(
      ...pick.skipped.map((text) => [t('pick.skipped'), code(text), h('small', t('pick.uneven'))]),
      [t('pick.text'), code(pick.text)],
      [t('pick.block'), code(pick.block)],
      [t('pick.bytes'), code(pick.x)],
      [t('pick.modulo', { total: pick.total }), code(pick.point)],
      [t('pick.found'), name(pick.found)],
      [t('pick.chosen'), name(pick.chosen)]),
    table(columns, rows, { compact: true, marked: (/** @type {Row} */ { id }) => id === pick.found }),
    rows.length < pick.size && h('small', t('pick.around', { shown: rows.length, all: pick.size })));
}

/**
 * Lists the picks, with the first wrong one open, or else the first.
 * @param {Receipt} receipt
 * @param {Pick[]} picks
 * @param {RuleSet} [rules] The receipt's version, if it could be read.
 */
export function pickList(receipt, picks, rules) {
  const cards = new Map(rules?.cards?.map((card) => [card.id, card]));
  /** @type {Namer} */
  const card = (id) => h('bdi', `${cards.get(id)?.name ?? t('word.card')} #${id}`, cards.get(id)?.text_id && ` (${cards.get(id)?.text_id})`);
  /** @type {Namer} */
  const rarity = (id) => h('bdi', rarityName(String(rarityNames(receipt)[id] ?? `#${id}`)));
  const opened = Math.max(0, picks.findIndex((pick) => pick.found !== pick.chosen));
  return picks.map((pick, i) => {
    const name = picksRarity(receipt, i) ? rarity : card;
    const wrong = pick.found !== pick.chosen && badge(t('pick.wrong'), 'bad');
    /** @type {HTMLElement} */
    const details = h('details', { open: i === opened }, h('summary', rich('pick.title', { pick: `${i + 1}`, name: name(pick.chosen) }), ' ', wrong));
    // A large pack has many long tables, so each is only drawn once it is opened.
    const draw = () => details.append(working(pick, name));
    if (i === opened) draw();
    else details.addEventListener('toggle', draw, { once: true });
    return details;
  });
}
