import { parseAnswer, unexpectedAnswer } from './errors.js';
import type { Events } from './generated/events.js';
import { pathOf } from './paths.js';
import { Stream } from './stream.js';
import { type Transport, pause, retryable } from './transport.js';

/** A place in a realm's history. Save it to resume after a restart. */
export interface Mark {
  position: number;
  /** That of the commit there. With it, a feed notices a log that was restored meanwhile. */
  hash?: string;
}

/** Testing its type tells the compiler its data. A later release may send types that are not listed. */
export type FeedEvent = { [Type in keyof Events]: { type: Type; topic: string; data: Events[Type] } }[keyof Events];

/** The events of one command. */
export interface Commit extends Required<Mark> {
  at: string;
  command: string;
  sender: string;
  rules: number;
  players: string[];
  events: FeedEvent[];
  /** For staff only, as is the result. */
  key?: string;
  result?: unknown;
}

export interface FeedOptions {
  /** Where to start: position 0 for the whole log. The default is what is committed from now on. */
  after?: Mark;
  /** Only the commits with an event of one of these topics. */
  topics?: string[];
  /** Only the commits that name one of these players. */
  players?: string[];
  /** It is told why the feed broke off, once each time. */
  onInterrupted?: (cause: unknown) => void;
  onResumed?: () => void;
}

/**
 * A realm's commits in order, each once, for one `for await`. It reconnects for as long as it takes, and throws only a
 * Problem that trying again would not get past: unauthorized for a revoked key, and log_diverged or position_beyond_head
 * for a restored log.
 */
export class Feed implements AsyncIterable<Commit> {
  readonly #transport: Transport;
  readonly #options: FeedOptions;
  readonly #closer = new AbortController();
  #stream!: Stream;
  /** It is undefined only until the first connection has said where the head is. */
  #mark: Mark | undefined;
  #iterated = false;

  private constructor(transport: Transport, options: FeedOptions) {
    this.#transport = transport;
    this.#options = options;
    this.#mark = options.after && { position: options.after.position, hash: options.after.hash };
  }

  /** Ledger.openFeed calls this. */
  static async open(transport: Transport, options: FeedOptions): Promise<Feed> {
    const feed = new Feed(transport, options);
    await feed.#connect(undefined);
    return feed;
  }

  /** How far the feed has come, counting commits that were filtered out. */
  get mark(): Mark {
    return this.#mark!;
  }

  /** Ends the feed and its loop. Leaving the loop does the same. */
  close(): void {
    this.#closer.abort();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Commit, void> {
    if (this.#iterated) throw new TypeError('a feed is read by one loop; open another after its mark');
    this.#iterated = true;
    const { signal } = this.#closer;
    try {
      while (!signal.aborted) {
        const commit = await this.#next(this.#stream).catch((cause: unknown) => this.#resume(cause));
        if (commit) yield commit;
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.close();
    }
  }

  /** Reads one block, which may hold no commit. */
  async #next(stream: Stream): Promise<Commit | undefined> {
    const { id, hash, data, end } = await stream.next();
    if (data === undefined) {
      if (id) this.#mark = { position: id, hash };
      if (end) throw new Error(`the node ended the feed: ${end}`);
      return undefined;
    }
    const commit = parseAnswer(200, data) as Commit;
    this.#mark = { position: commit.position, hash: commit.hash };
    return commit;
  }

  async #resume(cause: unknown): Promise<undefined> {
    this.#stream.close();
    this.#closer.signal.throwIfAborted();
    if (!retryable(cause)) throw cause;
    this.#options.onInterrupted?.(cause);
    await pause(this.#closer.signal);
    await this.#connect(Infinity);
    this.#options.onResumed?.();
  }

  async #connect(retryForMs: number | undefined): Promise<void> {
    const { topics, players } = this.#options;
    const path = pathOf('feed', { topic: topics, player: players, after: this.#mark?.position, hash: this.#mark?.hash });
    this.#stream = await this.#transport.open({ method: 'GET', path, signal: this.#closer.signal, retryForMs }, async (connection) => {
      if (!connection.headers.get('Content-Type')?.startsWith('text/event-stream')) {
        throw unexpectedAnswer(connection.status, await connection.text());
      }
      const stream = new Stream(connection);
      while (!this.#mark) await this.#next(stream);
      return stream;
    });
  }
}
