import type { SourceDocument } from '@rehearsal/contract';
import { parseMediaType } from '@rehearsal/http';
import { ContractError, decodeText, decodingFile, lazy, searchableText } from '@rehearsal/support';

/** @param contentType Of a document that was fetched. */
export function sourceDocument(location: string, bytes: Buffer, contentType?: string): SourceDocument {
  const { type, parameters } = parseMediaType(contentType);
  const glance = lazy(() => searchableText(bytes));
  return {
    location,
    bytes,
    get glance() {
      return glance();
    },
    textAs(format) {
      // The media types of JSON and YAML have no charset parameter.
      const charset = format === 'xml' || type.startsWith('text/') ? parameters.get('charset') : undefined;
      return decodingFile(location, () => decodeText(bytes, format, charset), ContractError);
    },
  };
}
