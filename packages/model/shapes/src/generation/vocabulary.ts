export const WORDS = [
  'amber',
  'birch',
  'cedar',
  'delta',
  'harbor',
  'maple',
  'meadow',
  'orchid',
  'river',
  'summit',
];
export const FIRST_NAMES = ['Ana', 'Ben', 'Chloe', 'Diego', 'Emma', 'Farid', 'Grace', 'Hiro'];
export const LAST_NAMES = ['Silva', 'Jones', 'Martin', 'Garcia', 'Novak', 'Khan', 'Berg', 'Sato'];
export const CITIES = ['Lisbon', 'Toronto', 'Osaka', 'Nairobi', 'Recife', 'Lyon'];
export const PRODUCTS = ['milk', 'bread', 'coffee', 'rice', 'apples', 'cheese'];
export const SENTENCES = ['Everything is in order.', 'Please handle with care.', 'A short note for testing.'];

/** `shipToPostalCode` as `ship to postal code`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();
}

/** What a value is about, from the names around it. A name such as `value` or `#text` says nothing, so its parent speaks. */
export function subjectOf(names: readonly string[], typeName: string | undefined): string[] {
  const [own = '', parent = ''] = names
    .map(wordsOf)
    .filter((name) => !/^(text|value|return|string|)$/.test(name));
  const singular = own.replace(/([^su])s$/, '$1');
  return [
    /^(name|code|number)$/.test(own) ? `${parent} ${own}` : own,
    singular,
    wordsOf(typeName ?? '').replace(/ type$/, ''),
  ];
}
