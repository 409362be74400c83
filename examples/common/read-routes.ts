import { readFileSync } from 'node:fs';
import type { FastifySchema } from 'fastify';
import { parse } from 'yaml';

interface Operation {
  operationId: string;
  parameters?: { name: string; in: string; schema: object }[];
  requestBody?: { content: { 'application/json': { schema: { $ref?: string } } } };
}

interface Document {
  paths: Record<string, Record<string, Operation>>;
  components?: { schemas: Record<string, object> };
}

export interface Route {
  readonly method: string;
  readonly url: string;
  readonly schema: FastifySchema;
}

function schemaOf({ parameters = [], requestBody }: Operation, { components }: Document): FastifySchema {
  const inQuery = parameters.filter((parameter) => parameter.in === 'query');
  const properties = Object.fromEntries(inQuery.map(({ name, schema }) => [name, schema]));
  const body = requestBody?.content['application/json'].schema;
  const named = components?.schemas[body?.$ref?.split('/').at(-1) ?? ''];
  return { querystring: { type: 'object', properties }, ...(body && { body: named ?? body }) };
}

/** The fastify route for each operation of an OpenAPI file, so that requests are checked by the contract itself. */
export function readRoutes(file: string): Map<string, Route> {
  const document = parse(readFileSync(file, 'utf8')) as Document;
  return new Map(
    Object.entries(document.paths).flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, operation]): [string, Route] => [
        operation.operationId,
        { method, url: path.replace(/\{(\w+)\}/g, ':$1'), schema: schemaOf(operation, document) },
      ]),
    ),
  );
}
