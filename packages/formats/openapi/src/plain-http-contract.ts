import type { Contract, RequestReading } from '@rehearsal/contract';
import type { Limits } from '@rehearsal/core';
import type { WireRequest } from '@rehearsal/http';
import { memo, References, SchemaSet, SchemaTools } from '@rehearsal/json-schema';
import { formatValue, lazy, UsageError } from '@rehearsal/support';
import { PLAIN_HTTP_NAME } from './format-names';
import { RestContractWire } from './http-binding/rest-contract-wire';
import { readAs, Router, splitTarget } from './http-binding/router';
import { looksLikeEventType } from './messages/event-types';
import { variablesIn } from './parameters/path-template';
import { ANY_PATH, RestOperation } from './rest-operation';

function openOperation(method: string, path: string, tools: SchemaTools, isListed = false): RestOperation {
  const variable = {
    location: 'path',
    isRequired: true,
    style: 'simple',
    explode: false,
    examples: [],
  } as const;
  const parameters = variablesIn(path).map((name) => ({ ...variable, name, schema: tools.set.of([]) }));
  const name = `${method} ${path}`;
  return new RestOperation(
    { name, method, path, parameters, media: [], needsBody: false, replies: [], isOpen: true },
    tools,
    isListed,
  );
}

function parseName(name: string): [method: string, path: string] {
  const [, method, path] = /^([a-z-]+) +(\/[^?#]*)$/i.exec(name) ?? [];
  if (method !== undefined && path !== undefined) return [method.toUpperCase(), path];
  const advice = String(name).includes('?') ? ' The query goes in the request: { query: { ... } }.' : '';
  throw new UsageError(
    `With no contract, an operation is a method and a path, such as "GET /pets/{id}", not ${formatValue(name)}.${advice}`,
  );
}

/**
 * HTTP with no contract: any request and any reply will do. An operation exists once someone names it, as
 * `GET /pets/{id}`; a request that fits none of those is named after its own method and path.
 * @param routes Those that are known from the start.
 */
export function plainHttpContract(limits: Limits, routes: readonly string[] = []): Contract {
  const tools = new SchemaTools(new SchemaSet(new References(false)), limits);
  const router = new Router();
  const named = new Map<string, RestOperation>();
  const operation = (name: string): RestOperation => {
    const [method, path] = parseName(name);
    return memo(named, `${method} ${path}`, () => {
      const made = openOperation(method, path, tools, routes.includes(name));
      router.add(made);
      return made;
    });
  };
  routes.forEach(operation);
  // These are not kept, or a long run would fill memory with their paths.
  const readOther = (request: WireRequest): RequestReading => {
    const [path, search] = splitTarget(request.url);
    const route = {
      operation: openOperation(request.method, path, tools),
      variables: new Map<string, string>(),
    };
    return readAs(route, request, search);
  };
  const anyCall = lazy(() => openOperation('POST', ANY_PATH, tools));
  return {
    name: '',
    protocol: 'rest',
    source: PLAIN_HTTP_NAME,
    format: PLAIN_HTTP_NAME,
    get operations() {
      return [...named.values()];
    },
    operation,
    variants: (name) => [looksLikeEventType(name) ? anyCall().carrying(name) : operation(name)],
    wire: new RestContractWire({ router, tools, readOther, publish: () => undefined }),
  };
}
