import { type Clock, OutsideCallError, type Reporter } from '@agent-loop/core/internal';
import { NOT_SERVED, unless } from '@agent-loop/rest';
import type * as z from 'zod';
import type { Octokit } from './octokit.ts';
import { createTransport, REPEATABLE, type Transport, type TransportOptions } from './transport.ts';

const ASK_AGAIN_AFTER_MS = 3_600_000;

/** One repository's API. */
export interface Api extends Transport {
  /** `owner/repo`. */
  readonly repo: string;
  /** The same as an endpoint's parameters. */
  readonly at: { owner: string; repo: string };
  readonly rest: Octokit['rest'];
  readonly clock: Clock;
  readonly reporter: Reporter;
  /** For a query, or a mutation that may be repeated. An answer that holds errors is `refused`. */
  graphql<Value>(query: string, variables: object, schema: z.ZodType<Value>): Promise<Value>;
  /**
   * Null when the server lacks the endpoint. That is remembered under `name` for an hour, because a 404
   * spends quota every time.
   */
  ifServed<Value>(name: string, read: () => Promise<Value>, statuses?: number[]): Promise<Value | null>;
}

export function createApi(options: TransportOptions & { repo: string }): Api {
  const { clock, reporter } = options;
  const [owner = '', repo = ''] = options.repo.split('/');
  const transport = createTransport(options);
  const lackingUntil = new Map<string, number>();

  return {
    ...transport,
    repo: options.repo,
    at: { owner, repo },
    rest: transport.octokit.rest,
    clock,
    reporter,
    async graphql(query, variables, schema) {
      try {
        return schema.parse(await transport.octokit.graphql(query, { ...variables, ...REPEATABLE }));
      } catch (error) {
        if (!(error instanceof Error) || !/^(GraphqlResponse|Zod)Error$/.test(error.name)) throw error;
        const words = error.message.replace(/\s+/g, ' ').slice(0, 300);
        throw new OutsideCallError(`GitHub's GraphQL API gave no usable answer (${words})`, 'refused');
      }
    },
    async ifServed(name, read, statuses = NOT_SERVED) {
      if (clock.now() < (lackingUntil.get(name) ?? 0)) return null;
      const value = await unless(statuses, read());
      if (value === null) lackingUntil.set(name, clock.now() + ASK_AGAIN_AFTER_MS);
      return value;
    },
  };
}

/** For GraphQL, which only ever adds to what REST shows. */
export function nullIfRefused(error: unknown): null {
  if (error instanceof OutsideCallError && error.failure === 'refused') return null;
  throw error;
}
