import { lazy } from '@rehearsal/support';
import { BUILT_IN_TEXTS } from './built-in-texts';
import { link } from './linking/link';
import { parseFile } from './parsing/parse-file';
import type { ProtoSchema } from './proto-schema';
import { compiledFile, type SourceFile } from './source-file';
import { wellKnownFiles } from './well-known-files';

const SOURCE = "gRPC's own services";

/** The health and reflection services, with the well-known types, `google.rpc.Status` and its standard details. */
export const builtInSchema = lazy((): ProtoSchema => {
  const own = Object.entries(BUILT_IN_TEXTS).map(([name, text]) => {
    const file = parseFile(`syntax = "proto3"; ${text}`, name);
    file.proto.name = name;
    return file;
  });
  const registry = link([...wellKnownFiles().values(), ...own], SOURCE);
  return { source: SOURCE, registry, services: [...registry.files].flatMap(({ services }) => services) };
});

/** The built-in file of this name, after those that it imports; nothing if there is none. */
export function builtInFiles(name: string): SourceFile[] {
  const proto = Object.hasOwn(BUILT_IN_TEXTS, name)
    ? builtInSchema().registry.getFile(name)?.proto
    : wellKnownFiles().get(name)?.proto;
  return proto ? [...proto.dependency.flatMap(builtInFiles), compiledFile(proto, name, 'built-in')] : [];
}
