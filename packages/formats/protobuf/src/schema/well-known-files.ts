import type { DescFile } from '@bufbuild/protobuf';
import { lazy } from '@rehearsal/support';
import { wkt } from './library';
import { compiledFile, type SourceFile } from './source-file';

/** The files under `google/protobuf`, by their names. */
export const wellKnownFiles = lazy((): ReadonlyMap<string, SourceFile> => {
  const files = Object.entries(wkt()).flatMap(([key, file]) =>
    key.startsWith('file_') ? (file as DescFile) : [],
  );
  return new Map(files.map(({ proto }) => [proto.name, compiledFile(proto, proto.name, 'built-in')]));
});
