import { newTraceparent } from '@rehearsal/core';
import { FileError, loadDependency, messageOf } from '@rehearsal/support';
import type { ConversationModule } from '../conversation-module';
import type { LoadPlan } from '../load-options';
import type { ConversationWork } from './load-job';
import type { Unit } from './open-loop';
import { isInSample } from './schedule';
import type { Totals } from './tally';

function loadModule(file: string): ConversationModule {
  let exported: Partial<ConversationModule> | undefined;
  try {
    exported = loadDependency(file);
  } catch (error) {
    const advice = /\.[cm]?tsx?$/.test(file)
      ? " Node loads it, without jest's transforms: give JavaScript."
      : '';
    throw new FileError(`cannot be loaded: ${messageOf(error).replace(/\.?$/, '.')}${advice}`, { file });
  }
  if (typeof exported?.default === 'function') return exported as ConversationModule;
  if (typeof exported === 'function') return { ...(exported as object), default: exported };
  throw new FileError('its default export must be a function that holds one conversation.', { file });
}

/** Sets the user's module up, lets `drive` run its conversations, and tears it down. */
export async function runConversations(
  { file, data }: ConversationWork,
  { recordedShare }: LoadPlan,
  drive: (unit: Unit) => Promise<Totals>,
): Promise<Totals> {
  const module = loadModule(file);
  const state = module.setUp ? await module.setUp(data) : data;
  const totals = await drive((number, done) => {
    const controller = new AbortController();
    const headers = { traceparent: newTraceparent(isInSample(number, recordedShare)) };
    new Promise((resolve) =>
      resolve(module.default({ number, state, headers, signal: controller.signal })),
    ).then(
      () => done(),
      (error: unknown) => done(messageOf(error)),
    );
    return { abandon: () => controller.abort() };
  });
  await module.tearDown?.(state);
  return totals;
}
