import type { MessagePattern } from '@rehearsal/core';
import { isPlainObject, suggest, UsageError } from '@rehearsal/support';
import type { XmlElement } from '@rehearsal/xml';
import { idOf, labelOf, partsOf, type BpmnDocument } from '../bpmn/bpmn-document';
import { nameKey } from '../names';
import { Compilation, type Diagram } from './compilation';
import { compileChoreography } from './compile-choreography';
import { compileCollaboration } from './compile-collaboration';
import { linkReplies } from './link-replies';
import { NameMapping } from './name-mapping';
import { readTaskMapping, type TaskMapping } from './task-pattern';

export interface ModelOptions {
  /** The name or id of the one diagram to follow. Default: a conversation may follow any. */
  readonly diagram?: string | undefined;
  /** The role for each participant whose name differs from it. */
  readonly roles?: Readonly<Record<string, string>> | undefined;
  /** For a task or message, by name or id: its operation, or a pattern that tells its message from others. */
  readonly operations?: Readonly<Record<string, string | MessagePattern>> | undefined;
}

export interface CompiledModel extends Compilation {
  readonly diagrams: readonly Diagram[];
}

function readName(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

function readTask(value: unknown): TaskMapping | undefined {
  const given = isPlainObject(value) && Object.keys(value).length > 0 ? value : readName(value);
  return given === undefined ? undefined : readTaskMapping(given);
}

function diagramsOf(document: BpmnDocument, wanted: string | undefined): XmlElement[] {
  const all = partsOf(document.root).filter(
    (element) =>
      element.name === 'choreography' ||
      (element.name === 'collaboration' && partsOf(element, 'messageFlow').length > 0),
  );
  if (all.length === 0)
    document.fail(document.root, 'there is no choreography here, and no collaboration with message flows.');
  if (wanted === undefined) return all;
  const byId = all.filter((element) => idOf(element) === wanted);
  const chosen =
    byId.length > 0 ? byId : all.filter((element) => nameKey(labelOf(element)) === nameKey(String(wanted)));
  if (chosen.length === 1) return chosen;
  throw new UsageError(
    chosen.length === 0
      ? `${document.file} has no diagram "${wanted}". ${suggest(String(wanted), all.map(labelOf))}`
      : `${document.file} has several diagrams called "${wanted}". Pick one by its id: ${chosen.map(idOf).join(', ')}.`,
  );
}

export function compileModel(document: BpmnDocument, options: ModelOptions): CompiledModel {
  const roles = new NameMapping('roles', 'participant', { wanted: 'a name', read: readName }, options.roles);
  const operations = new NameMapping(
    'operations',
    'task or message',
    { wanted: 'a name or a pattern', read: readTask },
    options.operations,
  );
  const compilation = new Compilation(document, roles, operations);
  const diagrams = diagramsOf(document, options.diagram).map((element) => {
    const compile = element.name === 'choreography' ? compileChoreography : compileCollaboration;
    const net = compile(compilation, element);
    linkReplies(net);
    return { element, net };
  });
  roles.checkAllUsed(document.file);
  operations.checkAllUsed(document.file);
  return Object.assign(compilation, { diagrams });
}
