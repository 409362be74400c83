import type { Model } from '@rehearsal/conformance';
import { UsageError } from '@rehearsal/core';
import type { Flags, FlagValues } from '../command';

/** For every command that reads a BPMN model. */
export const MODEL_FLAGS = {
  diagram: { type: 'string', value: 'NAME', help: "Use only this one of the model's diagrams" },
  role: {
    type: 'string',
    multiple: true,
    value: 'PARTICIPANT=ROLE',
    help: "The role for one of the model's participants",
    knownAs: 'The roles option',
  },
  operation: {
    type: 'string',
    multiple: true,
    value: 'TASK=OPERATION',
    help: "The operation for one of the model's tasks or messages",
    knownAs: 'The operations option',
  },
} as const satisfies Flags;

function mappingOf(flag: 'role' | 'operation', pairs: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.lastIndexOf('=');
      if (at <= 0) throw new UsageError(`Expected --${flag} ${MODEL_FLAGS[flag].value}, not "${pair}".`);
      return [pair.slice(0, at), pair.slice(at + 1)];
    }),
  );
}

export async function modelFrom(file: string, flags: FlagValues<typeof MODEL_FLAGS>): Promise<Model> {
  const { loadModel } = await import('@rehearsal/conformance');
  const [roles, operations] = [mappingOf('role', flags.role), mappingOf('operation', flags.operation)];
  return await loadModel(file, { diagram: flags.diagram, roles, operations });
}
