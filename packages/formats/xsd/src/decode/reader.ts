import type { NamespaceScope, XmlElement } from '@rehearsal/xml';
import { Findings } from '../findings';
import type { Typing } from '../identity/typed-tree';
import type { SimpleType, ValueConstraint } from '../schema/components';
import type { SchemaModel } from '../schema/schema-model';
import { Invalid, simpleCodec } from '../simple/simple-codec';
import { fixedValueProblem } from '../value-constraint';

/** The state of one decoding. */
export class Reader extends Findings {
  /** How many violations concern only a namespace or the order, which writing the value anew would mend. */
  mendable = 0;
  /** Whether the value leaves out something that the XML says, such as the place of text in mixed content. */
  isLossy = false;
  /** Filled in, if it is there, for the check of keys and IDs. */
  typings: Map<XmlElement, Typing> | undefined;

  /** @param cutReferences Accessors whose reference was not followed, each with its violation if it is one. */
  constructor(
    readonly model: SchemaModel,
    readonly encoded: boolean,
    readonly cutReferences?: ReadonlyMap<XmlElement, string | undefined>,
  ) {
    super();
  }

  reportMendable(message: string, path: string): void {
    this.mendable++;
    this.report(message, path);
  }

  readText(
    type: SimpleType,
    text: string,
    scope: NamespaceScope | undefined,
    constraint?: ValueConstraint,
    path = '',
  ): unknown {
    const value = simpleCodec(type).read(text, scope);
    if (value instanceof Invalid) {
      this.reportAll(value.problems, path);
      return value.attempt;
    }
    const problem = constraint && fixedValueProblem(type, constraint, value);
    if (problem !== undefined) this.report(problem, path);
    return value;
  }
}

export function describeNamespace(namespace: string): string {
  return namespace === '' ? 'no namespace' : `the namespace ${namespace}`;
}
