import { loadModel, type Model } from '@rehearsal/conformance';
import type { Flags, FlagValues } from '../command';
import { mappingOf } from './flag-values';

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

export function hasModelEnding(file: string): boolean {
  return /\.bpmn\d*(\.xml)?$/i.test(file);
}

export async function modelFrom(file: string, flags: FlagValues<typeof MODEL_FLAGS>): Promise<Model> {
  const roles = mappingOf('--role PARTICIPANT=ROLE', flags.role);
  const operations = mappingOf('--operation TASK=OPERATION', flags.operation);
  return await loadModel(file, { diagram: flags.diagram, roles, operations });
}
