import { ContractError } from '../errors/errors';
import { parseYaml } from './parse-yaml';

test.each(['\n', '\r\n', '\r'])('follows anchors and merge keys, with the line ending %j', (ending) => {
  const lines = ['base: &base', '  port: 1', 'list:', '  - a', '  - <<: *base', '    name: b'];
  const { value, lineOf } = parseYaml(lines.join(ending), 'a.yaml');
  expect(value).toEqual({ base: { port: 1 }, list: ['a', { port: 1, name: 'b' }] });
  const paths = [[], ['list'], ['list', 0], ['list', 1, 'name'], ['list', 1, 'port'], ['list', 1, 'absent']];
  expect(paths.map(lineOf)).toEqual([1, 3, 4, 6, 2, 5]);
});

test('reads JSON that is indented with tabs', () => {
  const { value, lineOf } = parseYaml(JSON.stringify({ a: [1, { b: 2 }] }, null, '\t'), 'a.json');
  expect(value).toEqual({ a: [1, { b: 2 }] });
  expect(lineOf(['a', 1, 'b'])).toBe(5);
});

test.each([
  ['a: 1\nb: 2\na: 3', 'a.yaml:3: the key "a" is given twice.'],
  ['a:\n\tb: 2', 'a.yaml:2: this is not valid YAML or JSON: Tabs are not allowed'],
  ['a: 1\n---\nb: 1', 'a.yaml:2: this file holds several YAML documents.'],
  ['a: 1\nb: *c', 'a.yaml:2: the alias *c has no anchor before it.'],
  ['a: &a\n  b: *a', 'a.yaml:2: the alias *a stands inside its own anchor.'],
])('refuses %j', (text, message) => {
  expect(() => parseYaml(text, 'a.yaml', ContractError)).toThrow(message);
  expect(() => parseYaml(text, 'a.yaml', ContractError)).toThrow(ContractError);
});

test.each([
  ['lists', (alias: string) => `[${Array(9).fill(alias).join(', ')}]`],
  [
    'merge keys',
    (alias: string) => `{ ${[...'abcdefghi'].map((key) => `${key}: { <<: ${alias} }`).join(', ')} }`,
  ],
])('refuses aliases that multiply through %s', (_name, nest) => {
  const levels = Array.from(
    { length: 6 },
    (_, level) => `k${level + 1}: &k${level + 1} ${nest(`*k${level}`)}`,
  );
  expect(() => parseYaml(['k0: &k0 { x: 1 }', ...levels].join('\n'), 'a.yaml')).toThrow('its aliases expand');
});
