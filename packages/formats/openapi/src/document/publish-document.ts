import { textResponse, type WireResponse } from '@rehearsal/http';
import {
  ExactNumber,
  memo,
  splitReference,
  writeExactJson,
  type LinkedDocument,
} from '@rehearsal/json-schema';
import { isDecimalString, isPlainObject, mapFields, type PlainObject } from '@rehearsal/support';
import type { OpenApiDocuments } from './openapi-documents';

const ASKED = /^\/openapi(?:-([1-9]\d*))?\.json(\?|$)/;
const BOUND = /^((exclusiveM|m)(in|ax)imum|multipleOf)$/;

function fileName(number: number): string {
  return number === 0 ? 'openapi.json' : `openapi-${number}.json`;
}

/** A copy whose references lead to the published documents, and whose operations have no servers of their own. */
function rewritten(document: LinkedDocument, all: readonly LinkedDocument[]): unknown {
  const changes = new Map<unknown, PlainObject>();
  for (const [{ holder, key, text }, target] of document.imports) {
    const fragment = splitReference(text)[1];
    memo(changes, holder, (): PlainObject => ({}))[key] =
      fileName(all.indexOf(target)) + (fragment && `#${fragment}`);
  }
  const copy = (node: unknown, key = ''): unknown => {
    if (Array.isArray(node)) return node.map((entry) => copy(entry));
    if (!isPlainObject(node)) return BOUND.test(key) && isDecimalString(node) ? new ExactNumber(node) : node;
    const fields = mapFields({ ...node, ...changes.get(node) }, copy);
    const isOperation = (part: unknown): boolean => isPlainObject(part) && 'responses' in part;
    if ([node, ...Object.values(node)].some(isOperation)) {
      for (const name of ['servers', 'schemes']) if (Array.isArray(fields[name])) delete fields[name];
    }
    return fields;
  };
  return copy(document.value);
}

/** Serves a contract's documents by number, so that no request can name anything else. */
export function publishDocument(
  documents: OpenApiDocuments,
  url: string,
  endpoint: string,
): WireResponse | undefined {
  const asked = ASKED.exec(url);
  if (asked === null) return undefined;
  const { all, version } = documents;
  const document = all[Number(asked[1] ?? 0)];
  if (document === undefined) return undefined;
  const { protocol, host, pathname } = new URL(endpoint);
  const address =
    version === '2.0'
      ? { swagger: '2.0', schemes: [protocol.slice(0, -1)], host, basePath: pathname }
      : { servers: [{ url: endpoint }] };
  const copy = rewritten(document, all);
  const whole = document === all[0] ? { ...(copy as PlainObject), ...address } : copy;
  return textResponse(200, writeExactJson(whole), 'application/json');
}
