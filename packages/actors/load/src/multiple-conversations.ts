import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadDependency, messageOf, readFileBytes, UsageError } from '@rehearsal/support';
import { planLoad, type LoadPlanOptions } from './load-options';
import type { LoadResult } from './load-result';
import { runLoad } from './run-load';

export interface ConversationLoadOptions extends LoadPlanOptions {
  /** Plain data for the module, such as endpoints. It is copied to the generator's thread. */
  readonly data?: unknown;
}

/** Starts `perSecond` conversations a second, each a call of the default export of the JavaScript file `module`. */
export async function multipleConversations(
  module: string | URL,
  perSecond: number,
  options: ConversationLoadOptions = {},
): Promise<LoadResult> {
  const plan = planLoad('multipleConversations', perSecond, options, ['data']);
  if (typeof module === 'function') {
    throw new UsageError(
      'Conversations run on a thread of their own: give the path of a module, not a function.',
    );
  }
  const file = String(module).startsWith('file:')
    ? fileURLToPath(String(module))
    : path.resolve(String(module));
  await readFileBytes(file);
  try {
    loadDependency<typeof import('node:v8')>('node:v8').serialize(options.data);
  } catch (error) {
    throw new UsageError(
      `data must be plain, so that it can be copied to another thread: ${messageOf(error)}`,
    );
  }
  return runLoad({ plan, work: { kind: 'conversations', file, data: options.data } }, options.signal);
}
