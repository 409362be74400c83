import { createRequire } from 'node:module';

/** One of jest's own packages, in the copy that is running. Under pnpm it cannot be required by its name. */
export function jestModule<Module>(name: string): Module | undefined {
  const ending = `/${name}/build/index.js`;
  const loaded = Object.entries(createRequire(__filename).cache);
  return loaded.find(([file]) => file.replaceAll('\\', '/').endsWith(ending))?.[1]?.exports as
    Module | undefined;
}
