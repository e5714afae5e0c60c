// @ts-check
// The types that the console's modules share. No browser loads this file.

/** @import {ListedCurrency, RuleCard, RuleSet} from 'starledger' */

/** @typedef {Node | string | number | false | null | undefined | readonly any[]} Content What an element can be filled with. */

/**
 * @template Item
 * @typedef {[title: string, cell: (item: Item) => Content, classes?: string] | false | undefined} Column
 */

/** @typedef {Record<string, string>} Values A form's values, or an address's query. */

/** @typedef {{id: string, query: Values, signal: AbortSignal}} Page What a page is given. The signal aborts when it is left. */

/** @typedef {Error & {status?: number, code?: string, undecided?: boolean, faults?: any[]}} Failure */

/**
 * @typedef {object} API
 * @property {(path: string, params?: object) => Promise<any>} read
 * @property {(path: string, params?: object, signal?: AbortSignal) => Promise<Response>} open
 * @property {(path: string, body: object) => Promise<any>} post
 * @property {(name: string, body: object, key: string) => Promise<any>} command
 * @property {(path: string, params?: object) => string} downloadURL
 */

/**
 * The rules, cards and currencies are missing on the few pages that work while the views are away.
 * @typedef {object} Realm
 * @property {string} id
 * @property {string} token
 * @property {API} api
 * @property {RuleSet & Record<string, any>} rules
 * @property {number} version
 * @property {string} publishedAt
 * @property {Map<number, RuleCard>} cards
 * @property {Map<string, ListedCurrency>} currencies
 */

export {};
