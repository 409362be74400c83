import type { Interaction, Model, ModelProblem } from '@rehearsal/conformance';
import { indent, plural, readFileBytes, searchableText } from '@rehearsal/support';
import { hasModelEnding } from '../flags/model-flags';

export interface ModelDescription extends Pick<Model, 'file' | 'participants' | 'interactions'> {
  readonly problems: readonly ModelProblem[];
}

/** Modellers also export to `.xml`, which a WSDL may be called too. */
export async function isModelFile(source: string): Promise<boolean> {
  if (hasModelEnding(source)) return true;
  const text = await readFileBytes(source).then(searchableText, () => '');
  return /<([\w.-]+:)?definitions\s[^>]*\/spec\/BPMN\//.test(text);
}

export function describeModel(model: Model): ModelDescription {
  const { file, participants, interactions } = model;
  return { file, participants, interactions, problems: model.problems() };
}

function formatInteraction({ from, to, twoWay, name }: Interaction): string {
  return `${from} ${twoWay ? '<->' : '->'} ${to}: ${name}`;
}

export function formatModel({ file, participants, interactions, problems }: ModelDescription): string {
  const diagrams = [...new Set(interactions.map(({ diagram }) => diagram))].map((name) => {
    const lines = interactions.filter(({ diagram }) => diagram === name).map(formatInteraction);
    return `${name}\n${indent(lines.join('\n'))}`;
  });
  const findings = problems.map(({ line, message }) => `line ${line}: ${message}`).join('\n');
  return [
    `${file} (BPMN, ${plural(interactions.length, 'interaction')})`,
    `Participants: ${participants.join(', ')}`,
    ...diagrams,
    ...(problems.length === 0 ? [] : [`Where the roles cannot follow the model:\n${indent(findings)}`]),
  ].join('\n\n');
}
