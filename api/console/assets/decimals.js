// @ts-check
// Amounts are whole numbers of a currency's smallest unit. These functions move the point
// in their digits, since dividing would round the largest ones.

/**
 * Shows an amount with its decimals, as 1,308.36 for 130836 and 2.
 * @param {number} amount
 * @param {number} decimals
 * @param {string} [locale]
 * @returns {string}
 */
export function showAmount(amount, decimals, locale = 'en-GB') {
  const digits = BigInt(Math.abs(amount)).toString().padStart(decimals + 1, '0');
  const point = digits.length - decimals;
  const whole = BigInt(digits.slice(0, point)).toLocaleString(locale);
  const mark = (0.5).toLocaleString(locale)[1];
  return `${amount < 0 ? '−' : ''}${whole}${decimals ? mark + digits.slice(point) : ''}`;
}

/**
 * Reads what somebody typed as an amount of a currency, or throws.
 * @param {string} text
 * @param {{name: string, decimals: number}} currency
 * @returns {number}
 */
export function parseAmount(text, { name, decimals }) {
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d+))?$/.exec(text.trim()) ?? [];
  if (whole === undefined || fraction.length > decimals) {
    throw new Error(`${name}: “${text}” is not ${decimals ? `a number with up to ${decimals} decimals` : 'a whole number'}`);
  }
  const amount = Number(whole + fraction.padEnd(decimals, '0'));
  if (!Number.isSafeInteger(amount)) throw new Error(`${name}: the most is ${showAmount(Number.MAX_SAFE_INTEGER, decimals)}`);
  return amount;
}
