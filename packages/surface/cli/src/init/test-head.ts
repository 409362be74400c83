import type { Dialect } from './set-up/set-up';
import { literal } from './test-code';

export interface TestHead {
  readonly dialect: Dialect;
  /** From the test's folder. */
  readonly descriptor: string;
  /** The module of the roles' types, from the test's folder. */
  readonly roles: string;
  /** For `useChoreography`. */
  readonly options: object | undefined;
}

export function importsOf({ dialect, roles }: TestHead, hasStub: boolean): string {
  const { isTypeScript, isModule, adapter, sources, globalTypes } = dialect;
  const wanted = [
    isModule ? ['fileURLToPath', 'node:url'] : ['join', 'node:path'],
    ['expect', sources.expect],
    ['test', sources.test],
    ['MockResponse', hasStub ? 'choreo-rehearsal' : undefined],
    ['useChoreography', adapter],
  ];
  const modules = new Set(wanted.flatMap(([, from]) => from ?? []));
  const lines = [...modules].map((from) => {
    const names = wanted.flatMap(([name, source]) => (source === from ? name : [])).join(', ');
    return isTypeScript || isModule
      ? `import { ${names} } from '${from}';`
      : `const { ${names} } = require('${from}');`;
  });
  return [
    ...(globalTypes ? [`/// <reference types="${globalTypes}" />`] : []),
    ...lines,
    ...(isTypeScript ? [`import type { Roles } from '${roles}';`] : []),
  ].join('\n');
}

export function runOf({ dialect, descriptor, roles, options }: TestHead): string {
  const file = dialect.isModule
    ? `fileURLToPath(new URL(${literal(descriptor)}, import.meta.url))`
    : `join(__dirname, ${literal(descriptor)})`;
  const args = options ? `${file}, ${literal(options)}` : file;
  return dialect.isTypeScript
    ? `const run = useChoreography<Roles>(${args});`
    : `/** @type {import('choreo-rehearsal').Run<import('${roles}').Roles>} */\nconst run = useChoreography(${args});`;
}
