import { suggest, UsageError, type XmlElement } from '@rehearsal/core';
import { idOf, labelOf, partsOf, type BpmnDocument } from '../bpmn/bpmn-document';
import { nameKey } from '../names';
import { Compilation, type Diagram } from './compilation';
import { compileChoreography } from './compile-choreography';
import { compileCollaboration } from './compile-collaboration';
import { linkReplies } from './link-replies';
import { NameMapping } from './name-mapping';

export interface ModelOptions {
  /** The name or id of the one diagram to follow. Default: a conversation may follow any. */
  readonly diagram?: string | undefined;
  /** The role for each participant whose name differs from it. */
  readonly roles?: Readonly<Record<string, string>> | undefined;
  /** The operation for each task or message, given by name or id, whose name differs from it. */
  readonly operations?: Readonly<Record<string, string>> | undefined;
}

export interface CompiledModel extends Compilation {
  readonly diagrams: readonly Diagram[];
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
  const roles = new NameMapping('roles', 'participant', options.roles);
  const operations = new NameMapping('operations', 'task or message', options.operations);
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
