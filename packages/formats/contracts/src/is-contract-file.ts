import { sourceDocument } from '@rehearsal/documents';
import { readFileBytes } from '@rehearsal/support';
import { FORMATS } from './formats';

/** For searching a folder: whether a file is a contract, and not a part of one or something else. */
export async function isContractFile(file: string): Promise<boolean> {
  const loaders = FORMATS.flatMap(({ loader }) => (loader?.fileName.test(file) ? loader : []));
  const bytes = loaders.length === 0 ? undefined : await readFileBytes(file).catch(() => undefined);
  const document = bytes && sourceDocument(file, bytes);
  return loaders.some((loader) => document !== undefined && loader.isWhole(document));
}
