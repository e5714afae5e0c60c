// @ts-check
// Sends the steps of a job, a batch at a time.

import { newKey } from '../api.js';

/** @import {API} from '../parts/types.js' */
/** @typedef {{status: number, body: any}} Outcome */

/** Other commands wait behind a batch, so it is short. */
export const STEPS_AT_ONCE = 100;

/**
 * Sends the batch that follows the steps that are done. A step never applies twice, whoever sends it.
 * @param {API} api
 * @param {{job: string, done: number, steps: number}} progress
 * @param {(index: number) => {name: string, body?: object}} commandAt
 * @returns {Promise<Outcome[]>}
 */
export async function sendBatch(api, { job, done, steps }, commandAt) {
  const commands = Array.from({ length: Math.min(STEPS_AT_ONCE, steps - done) }, (_, i) => {
    const { name, body } = commandAt(done + i);
    return { name, key: newKey(), body: { ...body, job, step: done + i + 1 } };
  });
  return (await api.post('commands', { commands })).results;
}
