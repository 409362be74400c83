import type { DocumentLoader, SourceDocument } from '@rehearsal/contract';
import { FORMATS } from './formats';

const READABLE = FORMATS.filter(({ loader }) => loader !== undefined);

/** `WSDL, AsyncAPI or OpenAPI`. */
export function readableFormats(): string {
  const names = READABLE.map(({ name }) => name);
  return `${names.slice(0, -1).join(', ')} or ${names.at(-1)}`;
}

/** The loader of the format that the document certainly is, or possibly. */
export function loaderFor(
  document: SourceDocument,
  certainty: 'certain' | 'possible',
): DocumentLoader | undefined {
  return READABLE.find(({ loader }) => loader?.detect(document) === certainty)?.loader;
}
