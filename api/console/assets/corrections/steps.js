// @ts-check
// Takes the steps of a correction's job.

import { Problem } from '../api.js';
import { realm } from '../realm.js';

/** Other commands wait behind each batch, so it is short. */
const STEPS_AT_ONCE = 100;

/**
 * Takes steps until none is left or the signal aborts. A step never applies twice, whoever sends it.
 * @param {{job: string, done: number, steps: number}} correction
 * @param {AbortSignal} signal
 * @param {(done: number) => void} progress
 */
export async function takeSteps({ job, done, steps }, signal, progress) {
  const { api } = realm;
  while (done < steps && !signal.aborted) {
    const batch = crypto.getRandomValues(new Uint32Array(2)).join('-');
    const commands = Array.from({ length: Math.min(STEPS_AT_ONCE, steps - done) },
      (_, i) => ({ name: 'correct-player', key: `console-${batch}-${i}`, body: { job, step: done + i + 1 } }));
    /** @type {{results: {status: number, body: any}[]}} */
    const { results } = await api.post('commands', { commands });
    const failed = results.find(({ status }) => status !== 200);
    if (failed && failed.body.code !== 'still_reading') throw new Problem({ ...failed.body, status: failed.status });
    done += failed ? results.indexOf(failed) : results.length;
    progress(done);
  }
}
