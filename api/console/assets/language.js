// @ts-check
// Chooses the language of a page.

import english from './texts/en.js';
import spanish from './texts/es.js';
import { speak } from './texts.js';

/**
 * The texts of each language, by its code.
 * @type {Record<string, import('./texts.js').Texts>}
 */
export const LANGUAGES = { en: english, es: spanish };

/** @param {string} tag */
const codeOf = (tag) => tag.split('-')[0].toLowerCase();

/**
 * Speaks the first of the browser's languages that there are texts for, or English.
 * @param {boolean} isPublic The pages for staff are in English only.
 */
export function chooseLanguage(isPublic) {
  const wanted = isPublic && navigator.languages.find((tag) => Object.hasOwn(LANGUAGES, codeOf(tag)));
  // Spanish keeps its region, since Peru writes 1,234.5 and Spain 1234,5. English reads as it does for staff.
  const tag = wanted && codeOf(wanted) !== 'en' ? wanted : 'en-GB';
  speak(tag, LANGUAGES[codeOf(tag)]);
}
