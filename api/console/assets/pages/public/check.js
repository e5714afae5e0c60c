// @ts-check
// The form that checks a draw.

import { fill, h } from '../../dom.js';
import { readReceipt } from '../../draw/replay.js';
import { realm } from '../../realm.js';
import { t } from '../../texts.js';
import { failure, field, form, heading } from '../../ui.js';
import { report } from './check-report.js';
import { fetchReceipt } from './check-steps.js';
import { keepInAddress } from './shared.js';

/** @import {Failure, Page, Values} from '../../parts/types.js' */

const MAX_RECEIPT = 16 << 20;
const MAX_EARLIER = 64 << 10;
/** A longer list of earlier packs would make an address that servers refuse. */
const MAX_EARLIER_IN_ADDRESS = 2000;
const COMMITMENT_DIGITS = 64;

/**
 * A commitment that was copied wrongly says nothing about the draw, so it is an error and no verdict.
 * @param {string} typed
 */
function readCommitment(typed) {
  const text = typed.trim().toLowerCase();
  const digits = text.replace(/(…|\.\.\.)$/, '');
  if (!/^[0-9a-f]*$/.test(digits) || digits.length > COMMITMENT_DIGITS) throw new Error(t('check.notACommitment'));
  if (text && digits.length < COMMITMENT_DIGITS) throw new Error(t('check.cutCommitment', { digits: digits.length }));
  return digits;
}

/** @param {Values} values */
async function reportOn({ draw = '', commitment = '', seed = '', earlier = '', receipt = '' }) {
  const known = { draw: draw.trim(), commitment: readCommitment(commitment), seed, earlier: earlier.split(/[\s,]+/).filter(Boolean) };
  if (!known.draw && !receipt.trim()) throw new Error(t('check.giveOne'));
  const text = receipt.trim() || (await fetchReceipt(known.draw).catch((/** @type {Failure} */ error) => {
    throw error.status === 404 || error.status === 400 ? new Error(t('check.unknown', { draw: known.draw })) : error;
  }));
  return report(readReceipt(text), known);
}

/**
 * The draw that a control names, which is empty while it names none.
 * @param {{name: string, value: string}} control
 */
function drawIn({ name, value }) {
  if (name === 'draw') return value.trim();
  return (name === 'receipt' && /"draw"\s*:\s*"([^"]*)"/.exec(value)?.[1]) || '';
}

/** @param {Page} page */
export async function check({ query }) {
  const outcome = h('div.stack');
  /** @type {Values} The values of the last check. */
  let checked = {};
  let turn = 0;

  /** @param {Values} values */
  const run = async (values) => {
    const own = ++turn;
    checked = values;
    fill(outcome, h('p.muted', { role: 'status' }, t('check.working')));
    const content = await reportOn(values).catch(failure);
    if (own !== turn) return;
    fill(outcome, content);
    outcome.querySelector('.verdict')?.focus();
  };

  /** @param {Values} values */
  const submit = (values) => {
    const { receipt, earlier, ...rest } = values;
    // Without its pasted receipt, the address would check another one.
    keepInAddress(receipt.trim() ? {} : { ...rest, earlier: earlier.length <= MAX_EARLIER_IN_ADDRESS && earlier });
    run(values);
  };

  /** @type {HTMLFormElement} */
  const entry = form('panel', submit,
    h('div.columns.thirds',
      field(t('check.id'), 'draw', { value: query.draw, maxlength: 128, hint: realm.rules.duels && t('check.idHint') }),
      field(t('check.shown'), 'commitment', { value: query.commitment, maxlength: 200, hint: t('check.shownHint') }),
      field(t('check.yourSeed'), 'seed', { value: query.seed, maxlength: 64, hint: t('check.seedHint') })),
    h('details', { open: Boolean(query.earlier) }, h('summary', t('check.forPity')), field(t('check.earlier'), 'earlier', {
      value: query.earlier, rows: 3, maxlength: MAX_EARLIER, spellcheck: 'false', hint: t('check.earlierHint'),
    })),
    h('details', h('summary', t('check.paste')), field(t('check.receipt'), 'receipt', { rows: 5, maxlength: MAX_RECEIPT, spellcheck: 'false' })),
    h('div.row', h('button.primary', t('check.check'))));

  // A verdict is on the values that it was given, and what was known of one draw is not known of the next.
  entry.addEventListener('input', ({ target }) => {
    turn++;
    fill(outcome);
    const changed = /** @type {HTMLInputElement} */ (target);
    const last = checked.draw?.trim() || drawIn({ name: 'receipt', value: checked.receipt ?? '' });
    if (!last || [last, ''].includes(drawIn(changed))) return;
    for (const [name, value] of Object.entries(checked)) {
      const control = /** @type {HTMLInputElement | null} */ (entry.elements.namedItem(name));
      if (control && control !== changed && control.value === value) control.value = '';
    }
    checked = {};
    keepInAddress({});
  });

  if (query.draw) await run({ ...query, receipt: '' });
  return [heading(t('menu.check'), t('check.about')), entry, outcome];
}
