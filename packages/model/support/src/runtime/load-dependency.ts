import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';

/** Loads a heavy dependency at the moment it is needed, so that importing Rehearsal stays quick. */
export function loadDependency<Module>(name: string): Module {
  return createRequire(__filename)(name) as Module;
}

/**
 * Loads a dependency that does I/O outside jest's sandbox, where fake timers cannot stall it.
 * Its objects belong to another realm: copy them before handing them to a user.
 */
export function loadOutsideSandbox<Module>(name: string): Module {
  const realProcess = runInThisContext('process') as NodeJS.Process;
  return realProcess.getBuiltinModule('node:module').createRequire(__filename)(name) as Module;
}
