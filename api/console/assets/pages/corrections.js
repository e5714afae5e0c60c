// @ts-check
// The corrections of bad rule-set versions.

import { may, path } from '../api.js';
import { postUntilRead } from '../corrections/reading.js';
import { takeSteps } from '../corrections/steps.js';
import { playerColumns, totalsOf } from '../corrections/totals.js';
import { fill, h } from '../dom.js';
import { number, time, words } from '../format.js';
import { act, reasonField } from '../parts/dialog.js';
import { list } from '../parts/list.js';
import { who, whoAndWhy } from '../parts/who.js';
import { commitLink, go, link, pageURL, realm } from '../realm.js';
import { badge, bar, button, facts, failure, field, heading, linkButton, notice, panel, table, tabs } from '../ui.js';

/** @import {Totals} from '../corrections/totals.js' */
/** @import {Column, Page} from '../parts/types.js' */
/** @typedef {{paid_under: number, as_if: number, debt?: boolean}} Terms */
/**
 * @typedef {Terms & Totals & {
 *   correction: string, job: string, reason: string, sender: string, position: number, started_at: string,
 *   status: 'open' | 'stopped' | 'finished', steps: number, done: number,
 * }} Correction
 */

/** The job that this tab has just opened, whose steps it takes without being asked again. */
let justOpened = '';

/** @param {Terms} terms */
const titleOf = (terms) => `Version ${terms.paid_under}, as if version ${terms.as_if}`;

/** @param {Correction} correction */
const statusOf = ({ status }) => badge(words(status), { open: 'info', stopped: 'warn', finished: 'good' }[status]);

/** @param {Terms} terms */
async function review({ paid_under, as_if, debt }) {
  const preview = await postUntilRead('correction-previews', { paid_under, as_if, debt }, () => Boolean(document.querySelector('dialog')));
  return [
    h('p', `${titleOf(preview)}. Cards, wins and levels stay. The amounts may still change, as players go on playing.`),
    totalsOf(preview),
    preview.largest.length > 0 && [h('h3', 'The largest differences'), table(playerColumns, preview.largest)],
  ];
}

/** @param {Partial<Terms>} terms What the form starts with. */
function correct({ paid_under: paidUnder = realm.version - 1, as_if: asIf = paidUnder - 1 || realm.version, debt }) {
  const version = { type: 'number', required: true, min: 1, max: realm.version };
  act({
    title: 'Correct a version', command: 'correct', confirm: 'Correct', danger: true, wide: true,
    fields: [
      field('Paid under version', 'paid_under', { ...version, value: paidUnder, hint: 'The bad one. It must no longer be in force.' }),
      field('As if version', 'as_if', { ...version, value: asIf, hint: 'The one that should have been in force instead.' }),
      field('Repay what is spent from later income', 'debt', { type: 'checkbox', value: debt, hint: 'Otherwise it is written off.' }),
      reasonField(),
    ],
    body: (values) => ({ paid_under: Number(values.paid_under), as_if: Number(values.as_if), debt: Boolean(values.debt), reason: values.reason }),
    review,
    done: 'The correction has begun.',
    accepted: ({ result }) => {
      justOpened = result.job;
    },
    then: (result) => pageURL('corrections', { id: result.correction }),
  });
}

/**
 * Shows how far an open correction got, and takes its steps while the page stays.
 * @param {Correction} correction
 * @param {AbortSignal} signal
 */
function progressOf(correction, signal) {
  const [meter, below] = [h('div.stack'), h('div.stack')];
  /** @param {number} done */
  const show = (done) => fill(meter, `${number(done)} of ${number(correction.steps)} steps`, bar(done / correction.steps));
  const run = async () => {
    fill(below, h('small', 'Keep this page open. If you leave it, the correction waits until somebody resumes it.'));
    try {
      await takeSteps(correction, signal, show);
      if (!signal.aborted) go();
    } catch (error) {
      fill(below, failure(error), h('div', button('See how far it got', () => go())));
    }
  };
  show(correction.done);
  if (justOpened === correction.job) run();
  else if (may('correct-player')) fill(below, h('div', button('Resume', run, 'primary')));
  justOpened = '';
  return panel('Progress', meter, below);
}

/** @param {Page} page */
async function correctionPage({ query, signal }) {
  const base = path`corrections/${query.id}`;
  /** @type {Correction} */
  const correction = await realm.api.read(base);
  const stopped = correction.status === 'stopped';
  return [
    heading([titleOf(correction), ' ', statusOf(correction)], h('code', correction.correction),
      linkButton('corrections', 'All corrections'), stopped && may('correct') && button('Take it up again', () => correct(correction), 'primary')),
    stopped && notice('warn', 'Its job ended before every player was settled. No other version can be corrected until it is finished.'),
    correction.status === 'open' && progressOf(correction, signal),
    panel(null, facts(['Started', time(correction.started_at), ', in commit ', commitLink(correction.position)], ['By', whoAndWhy(correction)])),
    panel(correction.status === 'finished' ? 'What it did' : 'What it has done so far', totalsOf(correction)),
    panel(null,
      tabs('Players', query, 'only', query.only ?? '', [['', 'All players'], ['shortfalls', 'With a shortfall']]),
      await list(`${base}/players`, { only: query.only }, playerColumns, { none: ['No such players'] })),
  ];
}

/** @type {Column<Correction>[]} */
const columns = [
  ['Correction', (c) => link('corrections', h('b', titleOf(c)), { id: c.correction })],
  ['Status', statusOf],
  ['Players', (c) => c.players, 'number'],
  ['Started', (c) => time(c.started_at)],
  ['By', (c) => who(c.sender)],
  ['Reason', (c) => h('bdi', c.reason), 'text'],
];

/** @param {Page} page */
export async function corrections(page) {
  if (page.query.id) return correctionPage(page);
  const start = () => correct({ paid_under: Number(page.query.paid_under) || undefined });
  return [
    heading('Corrections', 'Settle what a bad version of the rules paid, as if another had been in force.',
      may('correct') && realm.version > 1 && button('Correct a version', start, 'primary')),
    panel(null, await list('corrections', {}, columns, { none: ['No corrections', 'After a bad change, roll it back first, and then correct it here.'] })),
  ];
}
