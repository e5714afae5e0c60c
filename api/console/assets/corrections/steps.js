// @ts-check
// Takes the steps of a correction's job.

import { Problem } from '../api.js';
import { sendBatch } from '../jobs/batch.js';
import { realm } from '../realm.js';

/**
 * Takes steps until none is left or the signal aborts.
 * @param {{job: string, done: number, steps: number}} correction
 * @param {AbortSignal} signal
 * @param {(done: number) => void} progress
 */
export async function takeSteps({ job, done, steps }, signal, progress) {
  const { api } = realm;
  while (done < steps && !signal.aborted) {
    const results = await sendBatch(api, { job, done, steps }, () => ({ name: 'correct-player' }));
    const failed = results.find(({ status }) => status !== 200);
    if (failed && failed.body.code !== 'still_reading') throw new Problem({ ...failed.body, status: failed.status });
    done += failed ? results.indexOf(failed) : results.length;
    progress(done);
  }
}
