// @ts-check
// A bulk grant, removal or void from a file: the upload, its preview, and its run.

import { may, path } from '../api.js';
import { fill, h } from '../dom.js';
import { count, goods, number, words } from '../format.js';
import { previewJob, progressOf, runJob } from '../jobs/run.js';
import { reasonField } from '../parts/dialog.js';
import { inWords } from '../parts/refusals.js';
import { go, link, pageURL, realm } from '../realm.js';
import { button, facts, failure, field, form, heading, notice, panel, table } from '../ui.js';
import { progress } from './jobs.js';

/** @import {Column, Content, Failure, Page, Values} from '../parts/types.js' */
/** @import {Plan} from '../jobs/run.js' */
/** @typedef {Plan & {total: {players: number, amounts?: Record<string, number>, cards: number}, notices?: string[]}} BulkPlan */
/** @typedef {{line?: number, detail: string}} Refused */

const MAX_BYTES = 6 << 20;
const REFUSALS_SHOWN = 100;
/** Each kind of job, with a command whose permission it needs. */
const KINDS = [['grant', 'grant'], ['remove', 'remove'], ['void', 'void-duel']];

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
const base64Of = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''));
  reader.onerror = () => reject(new Error(`${file.name} has changed since it was chosen; choose it again`));
  reader.readAsDataURL(file);
});

/**
 * @param {Values} values
 * @param {File} file
 * @returns {Promise<BulkPlan>}
 */
async function planOf({ kind, reason, job, take_what_is_left: takeLeft }, file) {
  if (file.size > MAX_BYTES) throw new Error(`the file has more than ${MAX_BYTES >> 20} MiB; use starledger bulk on the command line`);
  const forVoids = kind === 'void' && takeLeft ? { take_what_is_left: true } : {};
  return realm.api.post('jobs/plan', { kind, reason, job: job.trim(), ...forVoids, name: file.name, content: await base64Of(file) });
}

/**
 * Tries the rows that are left, and gathers the refusals and what voids would take from players.
 * @param {Plan} plan
 * @param {number} done
 * @param {HTMLElement} status
 * @param {AbortSignal} signal
 */
async function tryRows(plan, done, status, signal) {
  /** @type {{refused: Refused[], amounts: Record<string, number>, cards: number}} */
  const found = { refused: [], amounts: {}, cards: 0 };
  let tried = done;
  await previewJob(plan, done, ({ line }, { status: code, body }) => {
    status.textContent = `Trying row ${number(++tried)} of ${number(plan.steps.length)}…`;
    if (code !== 200) found.refused.push({ line, detail: body.detail });
    for (const moved of [...(body.result?.movements ?? []), ...(body.result?.currency_movements ?? [])]) {
      if (moved.from.startsWith('@')) continue;
      const currency = moved.currency ?? 'stars';
      found.amounts[currency] = (found.amounts[currency] ?? 0) + (moved.amount ?? moved.stars ?? 0);
      found.cards += moved.cards?.length ?? 0;
    }
  }, signal);
  return found;
}

/** @param {{amounts?: Record<string, number>, cards: number}} total */
function inAll({ amounts = {}, cards }) {
  const money = goods(/** @type {any} */ ({ amounts }));
  return [money, money.length > 0 && cards > 0 && ', ', cards > 0 ? count(cards, 'card') : !money.length && 'Nothing'];
}

/** @type {Column<Refused>[]} */
const refusedColumns = [['Line', (r) => r.line, 'number'], ['Would be refused', (r) => inWords(r.detail), 'text']];

/**
 * @param {BulkPlan} plan
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 */
async function run(plan, place, signal) {
  fill(place, h('p', 'Starting…'));
  try {
    await runJob(plan, (job) => fill(place, progress(job), h('small', 'Leaving this page pauses the job.')), signal);
    if (!signal.aborted) go(pageURL(path`jobs/${plan.job}`));
  } catch (error) {
    fill(place, failure(error), h('div.row', button('Resume', () => run(plan, place, signal), 'primary')));
  }
}

/**
 * @param {BulkPlan} plan
 * @param {HTMLElement} outcome
 * @param {AbortSignal} signal
 */
async function preview(plan, outcome, signal) {
  const job = await progressOf(plan);
  if (job && job.status !== 'open') {
    fill(outcome, notice('warn', 'These rows are the job ', link(path`jobs/${job.job}`, job.job), `, which is ${job.status}. `,
      'To do them a second time, give them another name.'));
    return;
  }
  const done = job?.done ?? 0;
  const status = h('p');
  fill(outcome, status);
  const found = await tryRows(plan, done, status, signal);
  const left = plan.steps.length - done;
  const controls = h('div.stack');
  const start = button(job ? 'Resume the job' : `${words(plan.kind)} ${count(left, 'row')}`, () => run(plan, controls, signal), 'primary');
  fill(outcome, panel('Preview',
    plan.notices?.map((text) => notice('warn', text)),
    facts(['Job', h('code', plan.job)], ['Rows', number(plan.steps.length)], job && ['Done before', number(done)],
      plan.kind === 'void' ? ['Players give up', inAll(found)] : ['In all', inAll(plan.total), ` for ${count(plan.total.players, 'player')}`],
      ['Each on its own', `${number(left - found.refused.length)} would be done, and ${number(found.refused.length)} refused`]),
    found.refused.length > 0 && table(refusedColumns, found.refused.slice(0, REFUSALS_SHOWN)),
    found.refused.length > REFUSALS_SHOWN && h('small', `These are the first ${REFUSALS_SHOWN}. The job’s page will list all.`),
    fill(controls, h('div.row', start))));
}

/**
 * @param {Page} page
 * @returns {Content}
 */
export function bulk({ signal }) {
  const outcome = h('div.stack');
  let attempt = new AbortController();
  // A preview is of the form as it was, so a change drops it.
  const forget = () => {
    attempt.abort();
    attempt = new AbortController();
    fill(outcome);
  };
  const submit = async (/** @type {Values} */ values, /** @type {HTMLFormElement} */ sent) => {
    forget();
    const until = AbortSignal.any([signal, attempt.signal]);
    try {
      const plan = await planOf(values, /** @type {File} */ (new FormData(sent).get('file')));
      if (!until.aborted) await preview(plan, outcome, until);
    } catch (error) {
      const [first, ...faults] = /** @type {Failure} */ (error).message.split('\n');
      if (!until.aborted) fill(outcome, notice('bad', h('p', first), faults.length > 0 && h('ul', faults.map((fault) => h('li', fault)))));
    }
  };
  const kinds = KINDS.filter(([, command]) => may(command)).map(([kind]) => [kind, words(kind)]);
  const upload = form('panel', submit,
    h('div.columns',
      field('What to do', 'kind', { options: kinds }),
      field('CSV file', 'file', {
        type: 'file', required: true, hint: 'Columns: player, and stars, a currency’s id or cards. To void: id.',
      })),
    reasonField(),
    field('Name', 'job', { maxlength: 64, pattern: '[a-z0-9][a-z0-9._\\-]*', hint: 'Optional. Without one, the same rows are always the same job.' }),
    field('Void even if the goods are gone', 'take_what_is_left', { type: 'checkbox' }),
    h('div.row', h('button.primary', 'Preview')));
  upload.addEventListener('input', forget);
  return [heading('Bulk upload', 'Nothing is recorded until you have seen the preview. Upload the same file again to resume a job.'), upload, outcome];
}
