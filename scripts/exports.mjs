/** esbuild exports through getters, which every call from one package to another would pay for. */
export const PLAIN_EXPORTS =
  "module.exports = Object.defineProperty({ ...module.exports }, '__esModule', { value: true });";

// Under jest all loads at once: after resetModules, a late require would bring in a second copy of each class.
const EXPORTS_ON_DEMAND = `if (process.env.JEST_WORKER_ID) ${PLAIN_EXPORTS}
function onDemand(load, loaded) {
  return new Proxy({}, { get: (_, name) => (loaded ??= load())[name] });
}`;

/** Makes a bundle that only re-exports load each sibling when one of its names is first read. */
export function loadingOnDemand(bundle) {
  return bundle
    .replaceAll(/^(var \w+ = )(require\("\.\/[\w-]+\.js"\));$/gm, '$1onDemand(() => $2);')
    .replace(PLAIN_EXPORTS, EXPORTS_ON_DEMAND);
}
