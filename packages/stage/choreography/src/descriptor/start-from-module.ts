import type { StartService } from '@rehearsal/core';
import { messageOf } from '@rehearsal/support';
import type { Site } from '../definition/site';
import { loadModule } from './load-module';

/** The first line. The compiler puts the place of a syntax error on the second. */
function summaryOf(error: unknown): string {
  const [first = '', second = ''] = messageOf(error).split('\n');
  return /^ \S.*:\d+:\d+$/.test(second) ? `${first.trim()} at ${second.trim()}` : first;
}

/** The module is loaded only if its service is started, so that a mocked role needs no code yet. */
export function startFromModule(file: string, site: Site): StartService {
  return (env) => {
    let exported: { start?: unknown; default?: unknown } | undefined;
    try {
      exported = loadModule(file) as typeof exported;
    } catch (error) {
      throw site.error(`it cannot be loaded: ${summaryOf(error)}`, { cause: error });
    }
    const start = [exported?.start, exported?.default, exported].find((found) => typeof found === 'function');
    if (start === undefined)
      throw site.error(`${file} exports neither a function "start" nor a default one.`);
    return (start as StartService)(env);
  };
}
