import type { PlainObject } from '@rehearsal/support';
import type { Location, Parameter, ReplyModel, RequestModel } from './operation-model';

/** What differs between Swagger 2.0 and OpenAPI 3. The nodes that it is given have had their `$ref` followed. */
export interface Dialect {
  request(operation: PlainObject, parameters: readonly PlainObject[]): RequestModel;
  reply(operation: PlainObject, response: PlainObject): Omit<ReplyModel, 'status'>;
  /** The URL of its first server, which may be relative. */
  server(operation: PlainObject, pathItem: PlainObject): string;
  readonly securitySchemes: unknown;
}

const LOCATIONS = new Map<unknown, Location>([
  ['path', 'path'],
  ['query', 'query'],
  ['header', 'headers'],
  ['cookie', 'cookies'],
]);

/** The transport and the body decide these, whatever a contract declares. */
const RESERVED_HEADERS =
  /^(accept(-encoding)?|content-(type|length|encoding)|transfer-encoding|connection|host|expect|cookie)$/;

type Identity = Pick<Parameter, 'name' | 'location' | 'isRequired' | 'description' | 'allowsEmpty'>;

/** What every dialect says alike of a parameter; undefined for one that is not read as a parameter. */
export function identityOf(node: PlainObject): Identity | undefined {
  const location = LOCATIONS.get(node.in);
  const name = location === 'headers' ? String(node.name).toLowerCase() : String(node.name);
  if (location === undefined || (location === 'headers' && RESERVED_HEADERS.test(name))) return undefined;
  return {
    name,
    location,
    isRequired: location === 'path' || node.required === true,
    description: typeof node.description === 'string' ? node.description : undefined,
    allowsEmpty: node.allowEmptyValue === true,
  };
}

export function defaultStyle(location: Location): string {
  return location === 'query' || location === 'cookies' ? 'form' : 'simple';
}
