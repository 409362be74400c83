import { expandedName } from '@rehearsal/xml';
import type { ContentModel } from '../content/content-model';
import { layoutOf } from '../content/layout';
import type { ElementDeclaration, Wildcard } from '../schema/components';
import type { SchemaModel } from '../schema/schema-model';

const EXTENSION_NAMESPACE = 'urn:example:extension';

/** An element that a generator can write where a wildcard requires one. */
export function wildcardStandIn(
  wildcard: Wildcard,
  content: ContentModel,
  model: SchemaModel,
): { key: string; element?: ElementDeclaration | undefined } {
  if (wildcard.process === 'strict') {
    const declared = model.definitions
      .all('element')
      .map(model.elementOf)
      .filter(
        (element) =>
          wildcard.admits(element.namespace) && !element.abstract && !content.byKey.has(element.name),
      );
    // A structure might hold this very wildcard, and never end.
    const isLeaf = (element: ElementDeclaration): boolean => {
      const type = element.type();
      return type.kind !== 'complex' || type.particle === undefined;
    };
    const element = declared.find(isLeaf) ?? declared.find((other) => !hasWildcard(other));
    if (element) return { key: expandedName(element), element };
  }
  const namespace = [EXTENSION_NAMESPACE, ...wildcard.mentioned].find(wildcard.admits) ?? EXTENSION_NAMESPACE;
  const place = content.wildcards.indexOf(wildcard);
  return { key: expandedName({ namespace, name: `extension${place === 0 ? '' : place + 1}` }) };
}

function hasWildcard(element: ElementDeclaration): boolean {
  const type = element.type();
  return type.kind === 'complex' && layoutOf(type).content.wildcards.length > 0;
}
