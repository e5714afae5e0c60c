// @ts-check
// Bulk work: every job with its progress, and one job with its refused steps.

import { may, path } from '../api.js';
import { h } from '../dom.js';
import { exactTime, number, time, words } from '../format.js';
import { act, reasonField } from '../parts/dialog.js';
import { list } from '../parts/list.js';
import { inWords } from '../parts/refusals.js';
import { who, whoAndWhy } from '../parts/who.js';
import { commitLink, link, realm } from '../realm.js';
import { bar, button, facts, heading, linkButton, notice, panel, tag } from '../ui.js';

/** @import {Column, Content, Page} from '../parts/types.js' */
/** @import {Progress} from '../jobs/run.js' */
/**
 * @typedef {Progress & {kind: string, source?: string, sender: string, position: number, started_at: string,
 *   stepped_at: string | null, cancelled_reason?: string}} Job
 */
/** @typedef {{step: number, position: number, code: string, detail: string}} RefusedStep */

/** @param {Pick<Progress, 'done' | 'steps' | 'refused'>} job */
export const progress = ({ done, steps, refused }) =>
  h('div.meter', h('span', `${number(done)} of ${number(steps)}`, refused > 0 && `, ${number(refused)} refused`), bar(done / steps));

/** @type {Column<Job>[]} */
const jobColumns = [
  ['Job', (j) => link(path`jobs/${j.job}`, j.job)],
  ['Kind', (j) => words(j.kind)],
  ['Status', (j) => tag(j.status)],
  ['Steps', progress],
  ['Started', (j) => time(j.started_at), 'optional'],
  ['Who and why', whoAndWhy, 'text'],
];

/** @returns {Promise<Content>} */
export async function jobs() {
  return [
    heading('Jobs', 'Bulk work and corrections. A job takes each step once, and can be resumed.',
      may('start-job') && linkButton('bulk', 'Bulk upload', undefined, 'primary')),
    panel(null, await list('jobs', {}, jobColumns, { none: ['No jobs yet', 'Grant, remove or void for each row of a file.'] })),
  ];
}

/** @param {Job} open */
const cancel = (open) => act({
  title: `Cancel ${open.job}`, command: 'cancel-job', confirm: 'Cancel the job', danger: true, done: 'The job is cancelled.',
  fields: [reasonField()],
  body: ({ reason }) => ({ job: open.job, reason }),
  review: () => h('p', `The ${number(open.done)} steps that it has taken stay. The others are never taken.`),
});

/** @type {Column<RefusedStep>[]} */
const refusalColumns = [
  ['Step', (s) => s.step, 'number'],
  ['Refusal', (s) => h('code', s.code)],
  ['Why', (s) => inWords(s.detail), 'text'],
  ['Commit', (s) => commitLink(s.position)],
];

/**
 * @param {Page} page
 * @returns {Promise<Content>}
 */
export async function job({ id }) {
  /** @type {Job} */
  const one = await realm.api.read(path`jobs/${id}`);
  const isOpen = one.status === 'open';
  return [
    heading(one.job, null, isOpen && may('cancel-job') && button('Cancel the job', () => cancel(one))),
    isOpen && notice('info', 'Unless it is still running somewhere, resume it by starting it again in the same way: with the same file, or the same command.'),
    panel(null, facts(
      ['Kind', words(one.kind)], ['Status', tag(one.status)], ['Steps', progress(one)], ['Source', one.source && h('bdi', one.source)],
      ['Reason', h('bdi', one.reason)], ['Started by', who(one.sender)], ['Started', exactTime(one.started_at), ' ', commitLink(one.position)],
      ['Last step', exactTime(one.stepped_at)], ['Cancelled because', one.cancelled_reason && h('bdi', one.cancelled_reason)])),
    one.refused > 0 && panel('Refused steps', await list(path`jobs/${id}/refusals`, {}, refusalColumns)),
  ];
}
