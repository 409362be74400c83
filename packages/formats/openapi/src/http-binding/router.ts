import type { WireRequest } from '@rehearsal/http';
import { nearName } from '@rehearsal/support';
import type { RestReading } from '../messages/replies';
import { normalPath } from '../parameters/path-template';
import type { RestOperation } from '../rest-operation';

interface Route {
  readonly operation: RestOperation;
  readonly variables: ReadonlyMap<string, string>;
}

/** A request's path, in its normal form, and its query. */
export function splitTarget(url: string): [path: string, search: string] {
  const mark = url.indexOf('?');
  return [normalPath(mark < 0 ? url : url.slice(0, mark)) || '/', mark < 0 ? '' : url.slice(mark + 1)];
}

export function readAs({ operation, variables }: Route, request: WireRequest, search: string): RestReading {
  const { isForeign, ...parts } = operation.codecs.request.message.read(request, variables, search);
  const accept = [request.headers.accept ?? '*/*'].flat().join();
  const reading = {
    ...parts,
    operation: operation.name,
    route: operation.listedRoute,
    matched: operation,
    accept,
  };
  if (!isForeign) return reading;
  const cause = parts.violations.find(({ path }) => path === 'headers.content-type')?.message;
  return { ...reading, problem: `Its media type is not supported: ${cause}.`, problemStatus: 415 };
}

/** Finds the operation that a request is for. */
export class Router {
  /** By the number of their segments, in order of rank. */
  readonly #operations = new Map<number, RestOperation[]>();
  readonly #basePaths = new Set<string>();

  add(operation: RestOperation): void {
    const { length } = operation.template.rank;
    const peers = this.#operations.get(length) ?? [];
    const later = peers.findIndex(({ template }) => template.rank > operation.template.rank);
    peers.splice(later < 0 ? peers.length : later, 0, operation);
    this.#operations.set(length, peers);
    if (operation.model.basePath) this.#basePaths.add(normalPath(operation.model.basePath));
  }

  /** Of operations that share a method and a path, the first that the request fits. Undefined if there is none. */
  read(request: WireRequest): RestReading | undefined {
    const [path, search] = splitTarget(request.url);
    const pairs = search.split('&');
    const routes = this.#routes(path)
      .filter(({ operation }) => operation.method === request.method)
      .filter(({ operation }) => operation.template.query.every((pair) => pairs.includes(pair)));
    const readings = routes
      .filter(({ operation }) => operation.template.rank === routes[0]?.operation.template.rank)
      .sort((left, right) => right.operation.template.query.length - left.operation.template.query.length)
      .map((route) => readAs(route, request, search));
    return readings.find(({ violations }) => violations?.length === 0) ?? readings[0];
  }

  /** Why `read` found nothing. */
  explain({ method, url }: WireRequest): { problem: string; problemStatus: number } {
    const [path] = splitTarget(url);
    const allowed = this.methodsAt(url).filter((other) => other !== method);
    if (allowed.length > 0)
      return {
        problem: `The contract has no ${method} ${path}, only ${allowed.join(', ')}.`,
        problemStatus: 405,
      };
    const segments = path.split('/');
    const filled = [...this.#operations.values()].flat().map(({ path: template }) => {
      const fill = (segment: string, index: number): string =>
        (segment.includes('{') && segments[index]) || segment;
      return [template.split('/').map(fill).join('/'), template] as const;
    });
    const templates = new Map(filled);
    const near = templates.get(nearName(path, templates.keys()) ?? '');
    const hint = near === undefined ? '' : ` Did you mean "${near}"?`;
    return { problem: `The contract has no path ${path}.${hint}`, problemStatus: 404 };
  }

  methodsAt(url: string): string[] {
    return [...new Set(this.#routes(splitTarget(url)[0]).map(({ operation }) => operation.method))];
  }

  /** A caller that was given only a new host still puts the contract's base path first. */
  #routes(path: string): Route[] {
    const below = [...this.#basePaths]
      .filter((base) => `${path}/`.startsWith(`${base}/`))
      .map((base) => path.slice(base.length) || '/');
    const all = [path, ...below].flatMap((rest) =>
      (this.#operations.get(rest.split('/').length) ?? []).flatMap((operation) => {
        const variables = operation.template.match(rest);
        return variables ? [{ operation, variables }] : [];
      }),
    );
    // `/v1/pets` is more likely `/pets` below the base than `/{owner}/{name}`.
    const startsOpen = ({ operation }: Route): number => Number(operation.template.rank[1] !== '0');
    return below.length === 0 ? all : all.sort((left, right) => startsOpen(left) - startsOpen(right));
  }
}
