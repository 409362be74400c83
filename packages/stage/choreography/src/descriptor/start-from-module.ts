import type { StartService } from '@rehearsal/core';
import { loadDependency, messageOf } from '@rehearsal/support';
import type { Site } from '../definition/site';

/** The module is loaded only if its service is started, so that a mocked role needs no code yet. */
export function startFromModule(file: string, site: Site): StartService {
  return (env) => {
    let exported: { start?: unknown; default?: unknown } | undefined;
    try {
      exported = loadDependency(file);
    } catch (error) {
      throw site.error(`it cannot be loaded: ${messageOf(error).split('\n')[0]}`, { cause: error });
    }
    const start = [exported?.start, exported?.default, exported].find((found) => typeof found === 'function');
    if (start === undefined)
      throw site.error(`${file} exports neither a function "start" nor a default one.`);
    return (start as StartService)(env);
  };
}
