// @ts-check
// Voids all of a player's matches in a period, as one job.

import { path } from './api.js';
import { fill, h } from './dom.js';
import { count, goods, instantOf, number, time } from './format.js';
import { previewJob, runJob } from './jobs/run.js';
import { act, reasonField } from './parts/dialog.js';
import { inWords } from './parts/refusals.js';
import { account, player, realm, reference } from './realm.js';
import { badge, facts, failure, field, notice, table, tag } from './ui.js';

/** @import {Column, Content} from './parts/types.js' */
/** @typedef {{name: string, body: {match: string}, opponent: string, outcome: string, ended_at: string}} Step */
/** @typedef {{job: string, kind: string, source: string, digest: string, reason: string, steps: Step[]}} Plan */
/** @typedef {{from: string, to: string}} Movement */
/** @typedef {{movements: Movement[], currency_movements?: Movement[], shortfalls: object[]}} Undone */
/** @typedef {Step & {result?: Undone, detail?: string}} Tried */

const LISTED = 100;

/**
 * @param {Plan} plan
 * @returns {Promise<Tried[]>}
 */
async function preview(plan) {
  /** @type {Tried[]} */
  const tried = [];
  await previewJob(plan, 0, (_, { body }) => tried.push({ ...plan.steps[tried.length], result: body.result, detail: body.detail }));
  return tried;
}

/** @param {Tried} step */
function effectOf({ result, detail }) {
  if (!result) return [badge('Skipped', 'bad'), h('small', inWords(detail ?? ''))];
  const moved = [...result.movements, ...(result.currency_movements ?? [])];
  return [
    moved.map((m) => h('div', goods(m), ' from ', account(m.from), ' to ', account(m.to))),
    result.shortfalls.length > 0 && badge('Some is gone', 'warn'),
  ];
}

/** @type {Column<Tried>[]} */
const COLUMNS = [
  ['Ended', (s) => [time(s.ended_at), h('small', reference(s.body.match))]],
  ['Against', (s) => player(s.opponent)],
  ['Result', (s) => tag(s.outcome)],
  ['Goes back', effectOf, 'text'],
];

/** @param {Plan} plan */
async function review(plan) {
  const tried = await preview(plan);
  const skipped = tried.filter(({ result }) => !result).length;
  /** @param {string} outcome */
  const had = (outcome) => number(tried.filter((step) => step.outcome === outcome).length);
  return [
    h('p', `${count(tried.length, 'match', 'matches')} will no longer count for profiles, levels or standings. A void cannot be undone.`),
    skipped > 0 && notice('warn', `${number(skipped)} of them would be skipped as things stand.`),
    facts(['Results', `${had('win')} won, ${had('loss')} lost, ${had('draw')} drawn`], ['Reason', h('bdi', plan.reason)]),
    table(COLUMNS, tried.slice(0, LISTED)),
    tried.length > LISTED && h('small', `These are the newest ${LISTED}.`),
  ];
}

/**
 * Takes the steps of a job that has been started, and shows how far it is.
 * @param {Plan} plan
 * @returns {Content}
 */
function run(plan) {
  const shown = h('div.stack', { role: 'status' }, 'Voiding…');
  /** @param {{done: number}} job */
  const progress = ({ done }) => fill(shown, `Voiding: ${number(done)} of ${number(plan.steps.length)}. Keep this page open.`);
  /** @param {{done: number, refused: number}} job */
  const finished = ({ done, refused }) => fill(shown,
    notice('good', `Voided ${count(done - refused, 'match', 'matches')}.`),
    refused > 0 && notice('warn', `${number(refused)} could not be voided. Review the same period again to see why.`));
  runJob(plan, progress).then(finished, (error) => fill(shown, failure(error), 'Void the same period again to do the rest.'));
  return shown;
}

/** @param {{player: string, name: string | null}} who */
export function voidMatches(who) {
  /** @type {Plan} */
  let plan;
  act({
    title: `Void the matches of ${who.name ?? who.player}`, command: 'start-job', confirm: 'Void the matches', danger: true, wide: true,
    fields: [
      field(`From (${realm.rules.timezone})`, 'from', { type: 'datetime-local', hint: 'Left empty, from their first match.' }),
      field('Before', 'to', { type: 'datetime-local', hint: 'Left empty, until now.' }),
      reasonField(),
      field('Take what is left', 'take_what_is_left', { type: 'checkbox', hint: 'Void a match even if its winnings are gone.' }),
    ],
    body: async ({ from, to, reason, take_what_is_left: left }) => {
      const params = { from: instantOf(from), to: instantOf(to), take_what_is_left: Boolean(left) };
      plan = { ...(await realm.api.read(path`players/${who.player}/void-plan`, params)), reason };
      if (!plan.steps.length) throw new Error('they have no match in that period that is not void already');
      return { ...plan, steps: plan.steps.length };
    },
    review: () => review(plan),
    result: () => run(plan),
  });
}
