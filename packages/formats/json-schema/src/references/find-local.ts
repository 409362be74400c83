import { splitReference, type Reference, type ReferenceIndex } from './references';

export type Found = ReturnType<ReferenceIndex['find']>;

/** What a reference points to within its own document, `$id`s considered; undefined if it points to another. */
export function findLocal(index: ReferenceIndex, { text, scope }: Reference): Found | undefined {
  const [document, fragment] = splitReference(text);
  if (document === '') {
    const inScope = scope && index.find(fragment, scope);
    return inScope && 'node' in inScope ? inScope : index.find(fragment);
  }
  const base = typeof scope?.$id === 'string' && URL.canParse(scope.$id) ? scope.$id : undefined;
  const schema =
    index.identified.get(document) ?? index.identified.get(URL.parse(document, base)?.href ?? '');
  return schema && index.find(fragment, schema);
}
