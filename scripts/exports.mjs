/** esbuild exports through getters, which every call from one package to another would pay for. */
export const PLAIN_EXPORTS =
  "module.exports = Object.defineProperty({ ...module.exports }, '__esModule', { value: true });";

// Under jest all loads at once: after resetModules, a late require would bring in a second copy of each class.
const IN_JEST = 'process.env.JEST_WORKER_ID';
const ON_DEMAND = `function onDemand(load, loaded) {
  return ${IN_JEST} ? load() : new Proxy({}, { get: (_, name) => (loaded ??= load())[name] });
}`;

/** For each bundle, the siblings that most programs do without. */
const OPTIONAL_SIBLINGS = { 'main.js': '[\\w-]+', 'mocks.js': 'brokers' };

/** Makes a bundle load an optional sibling when one of that sibling's names is first read. */
export function loadingOnDemand(bundle, name) {
  const siblings = OPTIONAL_SIBLINGS[name];
  if (siblings === undefined) return bundle;
  // main only passes names on, and would read them all to make its exports plain.
  const exports = name === 'main.js' ? `if (${IN_JEST}) ${PLAIN_EXPORTS}` : PLAIN_EXPORTS;
  return bundle
    .replaceAll(new RegExp(`(?<=^var \\w+ = )require\\("./${siblings}.js"\\)`, 'gm'), 'onDemand(() => $&)')
    .replace(PLAIN_EXPORTS, `${exports}\n${ON_DEMAND}`);
}
