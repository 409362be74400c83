import type { QualifiedName } from '@rehearsal/xml';
import { ANY_TYPE } from '../schema/built-in-types';
import { plainElement, type ElementDeclaration, type Wildcard } from '../schema/components';
import type { SchemaModel } from '../schema/schema-model';

/** Stands for any element that no schema describes. */
export const UNDECLARED: ElementDeclaration = {
  ...plainElement({ namespace: '', name: 'any' }, () => ANY_TYPE),
  nillable: true,
};

export const NOT_DECLARED = 'has no declaration in the contract, which a strict wildcard demands';

/**
 * What governs an element that a wildcard admits; undefined if the wildcard demands a declaration and there is none.
 * `strict` is the default, and authors leave it on for foreign content, so it binds only in the contract's namespaces.
 */
export function wildcardElement(
  wildcard: Wildcard,
  name: QualifiedName,
  model: SchemaModel,
): ElementDeclaration | undefined {
  const declaration = wildcard.process === 'skip' ? undefined : model.findElement(name);
  const isDemanded = wildcard.process === 'strict' && model.definitions.defines(name.namespace);
  return declaration ?? (isDemanded ? undefined : UNDECLARED);
}
