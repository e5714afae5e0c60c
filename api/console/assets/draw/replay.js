// Works a draw out again from its secret. Everything that can pass 2^53 is a BigInt.

import { t } from '../texts.js';
import { entryAt, formFault, tablesOf } from './picks.js';
import { fromHex, hmac, sha256, toHex } from './sha256.js';

const RANGE = 1n << 64n;

const isHash = (text) => typeof text === 'string' && /^[0-9a-f]{64}$/.test(text);

function demand(holds, fault) {
  if (!holds) throw new Error(t('receipt.isNot', { fault }));
}

/** Parses a receipt, and throws unless it has the shape of one. */
export function readReceipt(text) {
  let receipt;
  try {
    receipt = JSON.parse(text);
  } catch {
    demand(false, t('receipt.notJSON'));
  }
  demand(typeof receipt?.draw === 'string', t('receipt.noDraw'));
  demand(isHash(receipt.commitment), t('receipt.notHex', { field: 'commitment' }));
  receipt.picks ??= [];
  demand(Array.isArray(receipt.picks), t('receipt.notList', { field: 'picks' }));
  if (receipt.secret === undefined && !receipt.picks.length) return receipt;

  demand(isHash(receipt.secret), t('receipt.notHex', { field: 'secret' }));
  demand(typeof (receipt.player_seed ??= '') === 'string', t('receipt.badSeed'));
  const fault = formFault(receipt);
  demand(!fault, fault);
  receipt.picks.forEach((pick, i) => demand(Number.isSafeInteger(pick?.chosen), t('receipt.noChoice', { pick: `${i + 1}` })));
  (receipt.tables ?? receipt.picks.map((pick) => pick.table)).forEach((table, i) => {
    const which = { table: receipt.tables ? t('receipt.table', { table: `${i}` }) : t('receipt.tableOfPick', { pick: `${i + 1}` }) };
    demand(Array.isArray(table) && table.length, t('receipt.emptyTable', which));
    // The ledger's weights are below 2^53. JSON.parse would have rounded a larger one.
    demand(table.every((entry) => Number.isSafeInteger(entry?.id) && Number.isSafeInteger(entry.weight) && entry.weight > 0),
      t('receipt.badEntry', which));
    demand(new Set(table.map((entry) => entry.id)).size === table.length, t('receipt.twice', which));
  });
  return receipt;
}

/** Returns the hash of a receipt's secret, and the working of each pick. found is the true pick. */
export function replay(receipt) {
  const secret = fromHex(receipt.secret);
  let next = 0;
  const picks = Array.from(tablesOf(receipt), (table, i) => {
    const { total } = table;
    demand(total > 0n, t('receipt.allLeft', { pick: `${i + 1}` }));
    demand(total < RANGE, t('receipt.tooHeavy'));
    for (const skipped = []; ; ) {
      const text = `${receipt.draw}:${receipt.player_seed}:${next++}`;
      const block = toHex(hmac(secret, new TextEncoder().encode(text)));
      const x = BigInt(`0x${block.slice(0, 16)}`);
      if (x < RANGE - (RANGE % total)) {
        const point = x % total;
        return { total, skipped, text, block, x, point, chosen: receipt.picks[i].chosen, ...entryAt(table, point) };
      }
      skipped.push(text);
    }
  });
  return { hash: toHex(sha256(secret)), picks };
}
