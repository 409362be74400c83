import { suggest } from '@rehearsal/support';
import { attributeOf, expandedName, resolvePrefix } from '@rehearsal/xml';
import type { Identity, NodePath } from './components';
import { IDENTITY_TAGS, type Definitions } from './definitions';
import type { SchemaNode } from './schema-node';

const STEP =
  /^(?:child::|(?<attribute>@|attribute::))?(?:(?<prefix>[^:*]+):)?(?<name>\*|[\p{L}_][\p{L}\p{N}\p{M}_.\u00b7-]*)$/u;

function defaultNamespace(node: SchemaNode): string | undefined {
  const written =
    node.attribute('xpathDefaultNamespace') ?? attributeOf(node.source.root, 'xpathDefaultNamespace');
  if (written === '##targetNamespace') return node.source.namespace;
  if (written === '##defaultNamespace') return resolvePrefix(node.element.scope, '');
  return written === undefined || written === '##local' ? '' : written;
}

/** The small part of XPath that a `selector` or a `field` may use. */
function readPaths(node: SchemaNode): NodePath[] {
  const written = node.required('xpath');
  const readStep = (text: string, isLast: boolean): NodePath['steps'][number] => {
    const { attribute, prefix, name } = STEP.exec(text)?.groups ?? {};
    if (name === undefined || (attribute && !(isLast && node.tag === 'field')))
      node.fail(`"${written}" is not a path that a <${node.tag}> may have.`);
    const namespace =
      (prefix ? resolvePrefix(node.element.scope, prefix) : attribute ? '' : defaultNamespace(node)) ??
      node.fail(`the prefix "${prefix}" in "${written}" is not declared.`);
    return {
      isAttribute: attribute !== undefined,
      matches: (other) =>
        name === '*'
          ? !prefix || other.namespace === namespace
          : other.name === name && other.namespace === namespace,
    };
  };
  return written
    .replace(/\s/g, '')
    .split('|')
    .map((path) => ({
      atAnyDepth: path.startsWith('.//'),
      steps: path
        .replace(/^\.\/\//, '')
        .split('/')
        .filter((step) => step !== '.')
        .map((step, index, steps) => readStep(step, index === steps.length - 1)),
    }));
}

function follow(node: SchemaNode, attribute: string, { identities }: Definitions): SchemaNode {
  const { namespace, name, otherwise = [] } = node.resolve(node.required(attribute));
  const find = (other: string): SchemaNode | undefined =>
    identities.get(expandedName({ namespace: other, name }));
  const known = [...identities.values()].map((other) => other.required('name'));
  return (
    [namespace, ...otherwise].map(find).find(Boolean) ??
    node.fail(`there is no key "${name}" in the namespace "${namespace}". ${suggest(name, known)}`)
  );
}

/** The `unique`, `key` and `keyref` of an element's declaration. */
export function readIdentities(element: SchemaNode, definitions: Definitions): Identity[] {
  return element.children(...IDENTITY_TAGS).map((written) => {
    const node = written.attribute('ref') ? follow(written, 'ref', definitions) : written;
    return {
      ...node.globalName,
      kind: node.tag as Identity['kind'],
      selector: readPaths(node.child('selector') ?? node.fail(`<${node.tag}> needs a <selector>.`)),
      fields: node
        .children('field')
        .map((field) => ({ written: field.required('xpath'), paths: readPaths(field) })),
      refers: node.tag === 'keyref' ? follow(node, 'refer', definitions).globalName : undefined,
    };
  });
}
