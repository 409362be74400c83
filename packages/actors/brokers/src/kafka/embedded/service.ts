import type { Api, ResponseOf } from '../wire/api';
import { ERRORS } from '../wire/error-codes';
import type { Draft } from '../wire/fields';
import type { RequestHead } from '../wire/frames';

export const NODE_ID = 1;
export const CLIENT_HOST = '/127.0.0.1';
/** The one node leads every partition for ever. */
export const LEADER_EPOCH = 0;

/** What all parts of the broker share. */
export interface Surroundings {
  readonly noteProblem: (problem: string) => void;
  /** Returns the function that cancels it. Closing the broker does so too. */
  readonly after: (delay: number, action: () => void) => () => void;
  /** For a request, and for a batch when it is decompressed. */
  readonly maxBytes: number;
}

/** The client behind one request. */
export interface Caller extends RequestHead {
  /** Sets what is done if another kind of request has to wait behind this one. */
  onHurry(listener: () => void): void;
  /** Returns the function that stops listening. */
  onClose(listener: () => void): () => void;
}

export type Reply<Of> = Draft<ResponseOf<Of>>;

/** An item of one of a response's lists. */
export type ReplyItem<Of, List extends keyof ResponseOf<Of>> = ResponseOf<Of>[List] extends (infer Item)[]
  ? Draft<Item>
  : never;

/** Null where the client expects none. */
type Answer<Response> = Draft<Response> | null;

export interface Service<Request = unknown, Response = unknown> {
  readonly api: Api<Request, Response>;
  answer(request: Request, caller: Caller): Answer<Response> | Promise<Answer<Response>>;
}

/** @param newest Where the layout goes further than what is implemented. */
export function serve<Request, Response>(
  api: Api<Request, Response>,
  answer: NoInfer<Service<Request, Response>['answer']>,
  newest = api.versions[1],
): Service {
  return { api: { ...api, versions: [api.versions[0], newest] }, answer };
}

export type ErrorName = keyof typeof ERRORS;

export interface Failure {
  readonly errorCode: number;
  readonly errorMessage: string | null;
}

class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super();
  }
}

export function failure(name: ErrorName, errorMessage: string | null = null): Failure {
  return { errorCode: ERRORS[name], errorMessage };
}

/** Ends the nearest `attempt`. */
export function refuse(name: ErrorName, message?: string): never {
  throw new Refusal(failure(name, message));
}

/** Gives the result, or the fields of a response that tell of a refusal. */
export function attempt<Result>(work: () => Result): Result | Failure {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error.failure;
    throw error;
  }
}

/** For work that has no result. */
export function outcomeOf(work: () => unknown): Failure {
  return attempt(() => {
    work();
    return failure('NONE');
  });
}

interface Named<Partition> {
  readonly name: string;
  readonly partitions: readonly Partition[];
}

/** Answers for each partition of each topic, with a refusal of its own. */
export function perPartition<Asked extends { partition: number } | number, Result extends object>(
  topics: readonly Named<Asked>[],
  answer: (topic: string, asked: Asked) => Result,
): Named<{ partition: number } & (Result | Failure)>[] {
  return topics.map(({ name, partitions }) => ({
    name,
    partitions: partitions.map((asked) => ({
      partition: typeof asked === 'number' ? asked : asked.partition,
      ...attempt(() => answer(name, asked)),
    })),
  }));
}
