// @ts-check
// The commands that this tab sent and got no sure answer to. They outlast a reload.

import { fill, h } from '../dom.js';
import { exactTime, words } from '../format.js';
import { commitLink, player, realm } from '../realm.js';
import { button, notice } from '../ui.js';

/** @import {SearchPage} from 'starledger' */
/** @typedef {{realm: string, key: string, command: string, at: string, player?: string}} Sent */

const STORED_AS = 'unsettled';
const MAX_KEPT = 10;

/** @returns {Sent[]} */
const stored = () => JSON.parse(sessionStorage.getItem(STORED_AS) ?? '[]');

/** @param {Sent[]} all */
function store(all) {
  if (all.length) sessionStorage.setItem(STORED_AS, JSON.stringify(all.slice(-MAX_KEPT)));
  else sessionStorage.removeItem(STORED_AS);
}

/** @param {string} key */
export const settle = (key) => store(stored().filter((sent) => sent.key !== key));

/**
 * Notes a command before it is sent, since the tab may be reloaded while it waits.
 * @param {Sent} sent
 */
export const unsettle = (sent) => store([...stored().filter(({ key }) => key !== sent.key), sent]);

/**
 * Asks the log what became of a command. One that it has is then settled.
 * @param {Sent} sent
 * @param {HTMLElement} place
 */
async function verdictOn({ key }, place) {
  /** @type {SearchPage | undefined} */
  const found = await realm.api.read('commits', { key }).catch(() => undefined);
  const commit = found?.items[0];
  if (!commit) return found && !found.next_cursor ? 'It has not been done so far.' : 'It may have been done.';
  if (place.isConnected) settle(key);
  return [commit.refusal ? 'It was refused, in ' : 'It was done, in ', commitLink(commit.position), '.'];
}

/** @param {Sent} sent */
function noticeOf(sent) {
  const verdict = h('span', 'It may have been done.');
  const dismiss = () => {
    settle(sent.key);
    shown.remove();
  };
  /** @type {HTMLElement} */
  const shown = notice('warn', h('strong', 'An earlier action got no answer: '), words(sent.command),
    sent.player && [' for ', player(sent.player)], ', sent on ', exactTime(sent.at), '. ', verdict,
    ' What you confirm here is a new action. ', button('Dismiss', dismiss, 'small'));
  verdictOn(sent, shown).then((said) => fill(verdict, said));
  return shown;
}

/** Points out the realm's unsettled commands. */
export const unsettledNotices = () => stored().filter((sent) => sent.realm === realm.id).map(noticeOf);
