import type { DocumentLoader, SourceDocument } from '@rehearsal/contract';
import { FORMATS } from './formats';

const READABLE = FORMATS.filter(({ loader }) => loader !== undefined);

/** `WSDL or OpenAPI`. */
export function readableFormats(): string {
  return READABLE.map(({ name }) => name).join(' or ');
}

/** The loader of the format that the document certainly is, or possibly. */
export function loaderFor(
  document: SourceDocument,
  certainty: 'certain' | 'possible',
): DocumentLoader | undefined {
  return READABLE.find(({ loader }) => loader?.detect(document) === certainty)?.loader;
}
