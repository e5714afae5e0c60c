// The arithmetic is that of the console's page, so the two cannot disagree.

import { checkClaims, isUnexplained, versionDoubt, wasMade } from '../../console/assets/draw/claims.js';
import { followCounter } from '../../console/assets/draw/counter.js';
import { type PackReceipt, keptPromises } from '../../console/assets/draw/packs.js';
import { readReceipt, replay } from '../../console/assets/draw/replay.js';
import { checkTables } from '../../console/assets/draw/tables.js';
import { Problem } from './errors.js';
import type { CompactReceipt, Publication } from './generated/types.js';
import type { Ledger } from './ledger.js';

/** What the player knows, and so need not take from the ledger. */
export interface KnownDraw {
  /** The draw's id. For a duel, that is the duel's id. */
  draw: string;
  /** The commitment that was shown before play. */
  commitment?: string;
  /** The player's seed, if they gave one. */
  seed?: string;
  /** For a pack with a pity: the draws of the player's earlier packs, oldest first. */
  earlier?: string[];
  /** A receipt that was kept, as JSON in either form. The default is to ask the ledger for it. */
  receipt?: string;
}

export interface DrawStep {
  name: 'receipt' | 'secret' | 'commitment' | 'seed' | 'picks' | 'tables' | 'promises' | 'counter';
  outcome: 'holds' | 'fails' | 'unchecked';
  detail: string;
}

export interface DrawCheck {
  /** partly means that no step fails, but some are unchecked. open means that the secret is not revealed yet. */
  verdict: 'holds' | 'partly' | 'fails' | 'open';
  steps: DrawStep[];
  /** The id of each pick. In a pack, a rarity comes before each card. */
  picks: number[];
}

type AnyReceipt = CompactReceipt & PackReceipt;
type Finding = Omit<DrawStep, 'name'>;

const unchecked = (detail: string): Finding => ({ outcome: 'unchecked', detail });
const fails = (detail: string): Finding => ({ outcome: 'fails', detail });

function compare(what: string, found: unknown, wanted: unknown): Finding {
  const detail = `${what} is ${JSON.stringify(found)}`;
  return found === wanted ? { outcome: 'holds', detail } : fails(`${detail}, not ${JSON.stringify(wanted)}`);
}

/** Runs a check that says what holds, or throws what does not. */
function attempt(check: () => string): Finding {
  try {
    return { outcome: 'holds', detail: check() };
  } catch (error) {
    return fails((error as Error).message);
  }
}

/**
 * Works a draw out again from its receipt and the published rules. A false receipt gives the verdict fails.
 * It throws only if the ledger does not give what the check has to read.
 */
export async function checkDraw(ledger: Ledger, known: KnownDraw): Promise<DrawCheck> {
  const checker = new Checker(ledger);
  const { receipt, steps } = await checker.check(known);
  const has = (outcome: DrawStep['outcome']): boolean => steps.some((step) => step.outcome === outcome);
  if (receipt?.pity && receipt.picks.length && !has('fails')) {
    steps.push({ name: 'counter', ...(await checker.counter({ ...receipt, pity: receipt.pity }, known.earlier ?? [])) });
  }
  const picks = receipt?.picks.map(({ chosen }) => chosen) ?? [];
  if (has('fails')) return { verdict: 'fails', steps, picks };
  if (!receipt?.secret) return { verdict: 'open', steps, picks };
  return { verdict: has('unchecked') ? 'partly' : 'holds', steps, picks };
}

/** The steps that need only the receipt, and what the player knows. */
function ownSteps(receipt: AnyReceipt, known: KnownDraw): DrawStep[] {
  const steps: DrawStep[] = [
    { name: 'receipt', ...compare('the draw', receipt.draw, known.draw) },
    { name: 'receipt', ...attempt(() => checkClaims(receipt)) },
    known.commitment
      ? { name: 'commitment', ...compare('the commitment', receipt.commitment, known.commitment.toLowerCase()) }
      : { name: 'commitment', ...unchecked('without it, only the ledger says that the secret was fixed before play') },
  ];
  if (!receipt.secret) return steps;

  if (known.seed !== undefined) steps.push({ name: 'seed', ...compare('the seed', receipt.player_seed, known.seed) });
  else if (receipt.player_seed) steps.push({ name: 'seed', ...unchecked(`the seed ${receipt.player_seed} must be the player's own`) });

  const worked = replay(receipt) as { hash: string; picks: { found: number; chosen: number }[] };
  const wrong = worked.picks.findIndex(({ found, chosen }) => found !== chosen);
  steps.push({ name: 'secret', ...compare("the secret's hash", worked.hash, receipt.commitment) });
  steps.push(wrong < 0
    ? { name: 'picks', outcome: 'holds', detail: 'each pick follows from the secret and the seed' }
    : { name: 'picks', ...compare(`pick ${wrong + 1}`, worked.picks[wrong].chosen, worked.picks[wrong].found) });
  if (receipt.guarantee || receipt.pity) steps.push({ name: 'promises', ...attempt(() => keptPromises(receipt).join(' ')) });
  return steps;
}

/** It reads each version of the rules once. */
class Checker {
  readonly #ledger: Ledger;
  readonly #rules = new Map<number, object>();
  #published: Publication[] | undefined;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Takes every step but the counter's. There is no receipt if the text is not one. */
  async check(known: KnownDraw): Promise<{ receipt?: AnyReceipt; steps: DrawStep[] }> {
    const text = known.receipt ?? JSON.stringify(await this.#ledger.read('draws/{draw}/compact', { draw: known.draw }));
    let receipt: AnyReceipt;
    let steps: DrawStep[];
    try {
      receipt = readReceipt(text) as AnyReceipt;
      steps = ownSteps(receipt, known);
    } catch (error) {
      return { steps: [{ name: 'receipt', ...fails((error as Error).message) }] };
    }
    if (receipt.picks.length || wasMade(receipt)) steps.push({ name: 'tables', ...(await this.#tables(receipt)) });
    return { receipt, steps };
  }

  async counter(receipt: Parameters<typeof followCounter>[0], earlier: string[]): Promise<Finding> {
    const { tone, text } = await followCounter(receipt, earlier, async (draw) => {
      // followCounter takes an error with a status for a missing answer, and one without for a false answer.
      const { receipt: found, steps } = await this.check({ draw }).catch((error: Error) => {
        throw Object.assign(error, { status: error instanceof Problem ? error.status : 0 });
      });
      const failed = steps.find(({ outcome }) => outcome === 'fails');
      if (failed || !found?.picks.length) throw new Error(failed?.detail ?? 'that pack has not been opened');
      return found;
    });
    return { outcome: ({ good: 'holds', bad: 'fails', warn: 'unchecked' } as const)[tone], detail: text };
  }

  async #tables(receipt: AnyReceipt): Promise<Finding> {
    if (receipt.kind === 'wager') return unchecked("a random wager draws from a player's vault, which is not public");
    const rules = await this.#version(receipt.rules);
    if (!rules) return fails(`there is no version ${receipt.rules} of the rules`);
    if (isUnexplained(receipt)) return unchecked('the win gave no card, and the receipt does not say why');
    const finding = attempt(() => checkTables(receipt, rules));
    if (finding.outcome === 'fails') return finding;
    this.#published ??= (await this.#ledger.read('rules/versions', { limit: 1000 })).items;
    const doubt = versionDoubt(receipt, this.#published);
    return doubt ? unchecked(doubt) : finding;
  }

  async #version(version: number): Promise<object | undefined> {
    if (!Number.isSafeInteger(version) || version < 1) return undefined;
    try {
      if (!this.#rules.has(version)) this.#rules.set(version, (await this.#ledger.read('rules', { version })).rules);
    } catch (error) {
      if (!(error instanceof Problem && error.code === 'unknown_version')) throw error;
    }
    return this.#rules.get(version);
  }
}
