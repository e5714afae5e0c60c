// @ts-check
// The limits on what a player wins: what each does, and when it resets.

import { h } from '../../dom.js';
import { limitTitle, zonedTime } from '../../format.js';
import { realm } from '../../realm.js';
import { t } from '../../texts.js';
import { table } from '../../ui.js';
import { datesOf, stateBadge } from './times.js';

/** @import {RealmCalendar, RuleLimit} from 'starledger' */
/** @import {Column} from '../../parts/types.js' */
/** @import {Period} from './times.js' */

/** @param {RuleLimit} limit */
function effectOf({ card, rarity, measure, sources }) {
  if (!card && !rarity) return t(measure === 'stars' ? 'limits.trimsStars' : 'limits.stopsReward');
  return [sources.includes('duel') && t('limits.stopsDrops'), sources.includes('trade') && t('limits.stopsTrades')].filter(Boolean).join(' ');
}

/**
 * @param {RuleLimit} limit
 * @param {RealmCalendar} calendar
 */
function resetOf({ window, event: id }, calendar) {
  if (window !== 'event') return zonedTime(calendar.resets[/** @type {Period} */ (window)]);
  const event = realm.rules.events?.find((one) => one.id === id) ?? {};
  return [t('limits.never'), ' ', stateBadge(event, calendar), h('small', datesOf(event, calendar))];
}

/**
 * @param {RuleLimit[]} limits
 * @param {RealmCalendar} calendar
 */
export function limitsTable(limits, calendar) {
  /** @type {Column<RuleLimit>[]} */
  const columns = [
    [t('limits.limit'), (limit) => [h('b', limitTitle(limit)), h('small', effectOf(limit))], 'text'],
    [t('word.most'), (limit) => limit.max, 'number'],
    [t('limits.resets'), (limit) => resetOf(limit, calendar)],
  ];
  return table(columns, limits, { none: [t('limits.none')] });
}
