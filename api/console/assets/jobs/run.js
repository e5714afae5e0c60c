// @ts-check
// Previewing and running a job's plan. The browser sends the steps, so closing the page pauses the job.

import { newKey, path } from '../api.js';
import { realm } from '../realm.js';
import { sendBatch, STEPS_AT_ONCE } from './batch.js';

/** @import {API, Failure} from '../parts/types.js' */
/** @import {Outcome} from './batch.js' */
/** @typedef {{name: string, body: Record<string, any>, line?: number}} Step */
/** @typedef {{job: string, kind: string, reason: string, source: string, digest: string, steps: Step[]}} Plan */
/** @typedef {{job: string, reason: string, digest: string, status: string, steps: number, done: number, refused: number}} Progress */

/** The refusals that mean that somebody else has moved the job on. */
const OUT_OF_TURN = ['wrong_step', 'job_over', 'unknown_job'];

/**
 * Returns how far a plan's job has got, or undefined if it has not been started.
 * @param {Plan} plan
 * @param {API} [api]
 * @returns {Promise<Progress | undefined>}
 */
export async function progressOf(plan, api = realm.api) {
  const job = await api.read(path`jobs/${plan.job}`).catch((/** @type {Failure} */ error) => {
    if (error.code !== 'unknown_job') throw error;
  });
  if (job && job.digest !== plan.digest) throw new Error(`job ${plan.job} was started with other rows; give these another name`);
  return job;
}

/**
 * Tries each step after the first done on its own, and records nothing.
 * @param {Plan} plan
 * @param {number} done
 * @param {(step: Step, outcome: Outcome) => void} each
 * @param {AbortSignal} [signal]
 */
export async function previewJob(plan, done, each, signal) {
  const { api } = realm;
  for (let first = done; first < plan.steps.length; first += STEPS_AT_ONCE) {
    signal?.throwIfAborted();
    const steps = plan.steps.slice(first, first + STEPS_AT_ONCE);
    const commands = steps.map(({ name, body }) => ({ name, body: { reason: plan.reason, ...body } }));
    /** @type {{results: Outcome[]}} */
    const { results } = await api.post('previews', { commands });
    results.forEach((outcome, i) => each(steps[i], outcome));
  }
}

/**
 * Sends a job's next batch, and returns its progress after that.
 * @param {API} api
 * @param {Plan} plan
 * @param {Progress} job
 * @returns {Promise<Progress>}
 */
async function takeSteps(api, plan, job) {
  const results = await sendBatch(api, job, (i) => ({ name: plan.steps[i].name, body: { reason: job.reason, ...plan.steps[i].body } }));
  const stopped = results.find(({ body }) => !body.position || OUT_OF_TURN.includes(body.code));
  if (stopped) {
    const now = await api.read(path`jobs/${job.job}`);
    if (now.done === job.done && now.status === 'open') throw new Error(`step ${job.done + 1} failed: ${stopped.body.detail}`);
    return now;
  }
  const done = job.done + results.length;
  const refused = job.refused + results.filter(({ status }) => status !== 200).length;
  return { ...job, done, refused, status: done === job.steps ? 'finished' : 'open' };
}

/**
 * Starts a plan's job unless it exists, and takes the steps that it has left.
 * @param {Plan} plan
 * @param {(job: Progress) => void} onProgress
 * @param {AbortSignal} [signal] Pauses the job.
 * @returns {Promise<Progress>}
 */
export async function runJob(plan, onProgress, signal) {
  const { api } = realm;
  let job = await progressOf(plan, api);
  if (!job) {
    const { kind, reason, source, digest } = plan;
    await api.command('start-job', { job: plan.job, kind, reason, source, digest, steps: plan.steps.length }, newKey());
    job = { job: plan.job, reason, digest, status: 'open', steps: plan.steps.length, done: 0, refused: 0 };
  }
  while (job.status === 'open') {
    signal?.throwIfAborted();
    job = await takeSteps(api, plan, job);
    onProgress(job);
  }
  return job;
}
