// @ts-check
// Finding a thing by what somebody types. The Go package aggregates/kernel/fuzzy has the same rule,
// and its examples hold the two together.

/**
 * The letters that Unicode does not split into a plain one and an accent.
 * @type {Record<string, string>}
 */
const PLAIN = { ß: 'ss', æ: 'ae', œ: 'oe', þ: 'th', đ: 'd', ð: 'd', ħ: 'h', ı: 'i', ł: 'l', ø: 'o', ŧ: 't', ς: 'σ', ʼ: ' ', ʻ: ' ' };

/**
 * The words of a text, without capitals, accents or punctuation. A text with no letter or digit is
 * made of its other signs.
 * @param {string} text
 * @returns {string[]}
 */
export function wordsOf(text) {
  const letters = [...text.normalize('NFKD').toLowerCase().replace(/\p{Mn}/gu, '')];
  const plain = letters.map((letter) => PLAIN[letter] ?? letter).join('');
  return plain.match(/[\p{L}\p{N}\p{Mc}]+/gu) ?? plain.match(/\P{White_Space}+/gu) ?? [];
}

const NO_MATCH = 3;

/**
 * 0 for the whole text, 1 for its start, and 2 for the starts of any of its words.
 * @param {string[]} typed
 * @param {string} text
 */
function rank(typed, text) {
  const words = wordsOf(text);
  const tails = words.map((_, i) => words.slice(i).join(''));
  const together = typed.join('');
  /** @param {string} start */
  const begins = (start) => tails.some((tail) => tail.startsWith(start));
  if (tails[0] === together) return 0;
  if (tails[0]?.startsWith(together)) return 1;
  return begins(together) || typed.every(begins) ? 2 : NO_MATCH;
}

/**
 * Whether each typed word starts a word of the text. Spaces may be left out or put in.
 * @param {string} typed
 * @param {string} text
 */
export const matches = (typed, text) => rank(wordsOf(typed), text) < NO_MATCH;

/**
 * Whether two texts differ only in capitals, accents, spaces and punctuation.
 * @param {string} one
 * @param {string} other
 */
export const alike = (one, other) => wordsOf(one).join('') === wordsOf(other).join('');

/**
 * The items that match, best first. An item with several texts counts by its best.
 * @template Item
 * @param {string} typed
 * @param {Iterable<Item>} items
 * @param {(item: Item) => string | string[]} textOf
 * @returns {Item[]}
 */
export function search(typed, items, textOf) {
  const words = wordsOf(typed);
  if (!words.length) return [...items];
  return [...items]
    .map((item) => ({ item, place: Math.min(...[textOf(item)].flat().map((text) => rank(words, text))) }))
    .filter(({ place }) => place < NO_MATCH)
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/**
 * Finds cards by name, number or text id. With a # before it, a number finds that card alone.
 * @template {{id: number, name: string, text_id?: string}} Card
 * @param {string} typed
 * @param {Iterable<Card>} cards
 * @returns {Card[]}
 */
export function searchCards(typed, cards) {
  const [, number] = /^\s*#\s*(\d+)\s*$/.exec(typed) ?? [];
  if (number) return [...cards].filter(({ id }) => id === Number(number));
  return search(typed, cards, ({ id, name, text_id: textID = '' }) => [name, `${id}`, textID, `${name} ${id} ${textID}`]);
}
