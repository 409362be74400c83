import { listIn, objectIn, textIn, type Steps } from '@rehearsal/json-schema';
import { formatValue, isPlainObject, suggest, type PlainObject } from '@rehearsal/support';
import type { OpenApiDocuments } from '../document/openapi-documents';
import { variablesIn } from '../parameters/path-template';
import type { Dialect } from './dialect';
import type { OperationModel, ReplyModel } from './operation-model';
import { readSecurity } from './read-security';

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace'];
const PLACES = ['path', 'query', 'header', 'cookie', 'body', 'formData'];

interface Site {
  readonly documents: OpenApiDocuments;
  readonly dialect: Dialect;
  readonly path: string;
  readonly pathItem: PlainObject;
}

function parametersIn({ documents }: Site, owner: PlainObject, steps: Steps): PlainObject[] {
  if (!Array.isArray(owner.parameters ?? []))
    throw documents.fault([...steps, 'parameters'], 'must be a list.');
  return listIn(owner.parameters).map((written, index) => {
    const node = documents.references.follow(written);
    const at = [...steps, 'parameters', index];
    if (textIn(node.name) === undefined) throw documents.fault(at, 'has no "name".');
    const place = textIn(node.in) ?? '';
    if (PLACES.includes(place)) return node;
    throw documents.fault(at, `has "in": ${formatValue(node.in)}. ${suggest(place, PLACES)}`);
  });
}

/** The operation's own override those of its path. A variable that nobody declared is text. */
function parametersOf(site: Site, operation: PlainObject, steps: Steps): PlainObject[] {
  const variables = variablesIn(site.path);
  const all = [
    ...variables.map((name): PlainObject => ({ name, in: 'path', schema: { type: 'string' } })),
    ...parametersIn(site, site.pathItem, steps.slice(0, -1)),
    ...parametersIn(site, operation, steps),
  ].filter((node) => node.in !== 'path' || variables.includes(String(node.name)));
  const keyOf = ({ name, in: place }: PlainObject): string =>
    `${String(place)} ${place === 'header' ? String(name).toLowerCase() : String(name)}`;
  return [...new Map(all.map((node) => [keyOf(node), node])).values()];
}

function repliesOf({ documents, dialect }: Site, operation: PlainObject, steps: Steps): ReplyModel[] {
  const responses = Object.entries(documents.references.follow(operation.responses));
  const replies = responses.flatMap(([key, response]) => {
    if (key.startsWith('x-') || key === '$ref') return [];
    if (!/^([1-5](\d\d|xx)|default)$/i.test(key))
      throw documents.fault([...steps, 'responses', key], 'is not a status such as 200, 4XX or default.');
    // An interim status is never the reply.
    if (key.startsWith('1')) return [];
    const status = key.length === 3 ? key.toUpperCase() : 'default';
    return [{ status, ...dialect.reply(operation, documents.references.follow(response)) }];
  });
  return replies.sort((left, right) => (left.status < right.status ? -1 : 1));
}

function operationOf(site: Site, method: string, keyNames: readonly string[]): OperationModel {
  const { documents, dialect, path, pathItem } = site;
  const steps = ['paths', path, method];
  if (!isPlainObject(pathItem[method] ?? {})) throw documents.fault(steps, 'must be an object.');
  const operation = documents.references.follow(pathItem[method]);
  const server = dialect.server(operation, pathItem);
  const documentation = [operation.summary, operation.description].map((text) => textIn(text)?.trim());
  return {
    name: textIn(operation.operationId) || `${method.toUpperCase()} ${path}`,
    method: method.toUpperCase(),
    path,
    documentation: [...new Set(documentation)].filter(Boolean).join('\n\n') || undefined,
    address: URL.parse(server, documents.home?.href)?.href,
    basePath: server.replace(/^([^/]*\/\/[^/]*|\.)/, '').replace(/\/$/, ''),
    ...dialect.request(operation, parametersOf(site, operation, steps)),
    replies: repliesOf(site, operation, steps),
    keyNames,
    security: readSecurity(documents, dialect.securitySchemes, operation),
  };
}

/** Those under `paths`. Where an `operationId` is used twice, the later one goes by its method and path. */
export function readOperations(documents: OpenApiDocuments, dialect: Dialect): OperationModel[] {
  const { root, references } = documents;
  if (!isPlainObject(root.paths ?? {})) throw documents.fault(['paths'], 'must be an object.');
  const keyNames = Object.values(objectIn(dialect.securitySchemes)).flatMap(
    (scheme) => textIn(references.follow(scheme).name) ?? [],
  );
  const taken = new Set<string>();
  return Object.entries(references.follow(root.paths)).flatMap(([path, written]) => {
    if (path.startsWith('x-') || path === '$ref') return [];
    if (!path.startsWith('/'))
      throw documents.fault(['paths', path], 'is a path, so it must start with "/".');
    const pathItem = references.follow(written);
    const shouted = Object.keys(pathItem).find((key) => key !== key.toLowerCase() && isMethod(key));
    if (shouted) throw documents.fault(['paths', path, shouted], 'must be in lower case.');
    return Object.keys(pathItem)
      .filter(isMethod)
      .map((method) => {
        const model = operationOf({ documents, dialect, path, pathItem }, method, keyNames);
        const name = taken.has(model.name) ? `${model.method} ${path}` : model.name;
        taken.add(name);
        return { ...model, name };
      });
  });
}

function isMethod(key: string): boolean {
  return METHODS.includes(key.toLowerCase());
}
