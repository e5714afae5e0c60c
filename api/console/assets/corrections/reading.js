// @ts-check
// Requests that may need more history than the ledger reads in one go.

import { words } from '../format.js';
import { realm } from '../realm.js';

/** @import {Failure} from '../parts/types.js' */

/**
 * Posts a request, and again for as long as the ledger says that it is still reading.
 * @param {string} path
 * @param {object} body
 * @param {(share: string) => boolean} goOn Is told how far the ledger got, such as 40%, and says whether the answer is still wanted.
 * @returns {Promise<any>}
 */
export async function postUntilRead(path, body, goOn) {
  const { api } = realm;
  for (;;) {
    try {
      return await api.post(path, body);
    } catch (error) {
      const { code, message } = /** @type {Failure} */ (error);
      if (code !== 'still_reading' || !goOn(message.match(/\d+%/)?.[0] ?? '')) throw error;
    }
  }
}

/**
 * Names the rule behind a reward, or a kind of movement.
 * @param {string} source
 */
export function sourceName(source) {
  const [kind, id] = source.split(':');
  return id ? `Exchange ${id}` : words(kind);
}
