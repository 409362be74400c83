import { listIn, objectIn, textIn } from '@rehearsal/json-schema';
import { getField, type PlainObject } from '@rehearsal/support';
import type { OpenApiDocuments } from '../document/openapi-documents';

/** @param location As a security scheme or a request's plain value has it: `header` or `headers`. */
export function credentialAt(location: string, name: string): string {
  if (location.startsWith('header')) return `the header ${name.toLowerCase()}`;
  return location.startsWith('cookie') ? `the cookie ${name}` : `the ${location} parameter ${name}`;
}

/** By what is sent, since a scheme's own name never reaches the wire. */
function credentialOf(scheme: PlainObject, name: string): string {
  const type = textIn(scheme.type) ?? name;
  if (type === 'apiKey') return credentialAt(textIn(scheme.in) ?? 'header', textIn(scheme.name) ?? name);
  if (type === 'oauth2' || type === 'openIdConnect') return 'bearer authentication';
  return `${(type === 'http' ? (textIn(scheme.scheme) ?? type) : type).toLowerCase()} authentication`;
}

/** The sets of credentials, of which a caller must send one. */
export function readSecurity(
  { root, references }: OpenApiDocuments,
  schemes: unknown,
  operation: PlainObject,
): string[][] {
  return listIn(operation.security ?? root.security).map((requirement) =>
    Object.keys(objectIn(requirement)).map((name) =>
      credentialOf(references.follow(getField(schemes, name)), name),
    ),
  );
}
