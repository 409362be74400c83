import path from 'node:path';
import { build } from 'esbuild';
import { PACKAGES } from './layers.mjs';

/** What users load or run. Each other package is in one of two libraries. */
export const DOORS = ['main', 'jest', 'vitest', 'node-test', 'cli'];

const FOR_SYSTEMS = ['compose', 'otlp', 'telemetry', 'deployers', 'redirects', 'containers'];

/** Reading code is much of a cold start, so what a client, a mock or an interceptor needs is a file of its own. */
function libraryOf({ name, layer }) {
  return ['model', 'formats', 'actors'].includes(layer) && !FOR_SYSTEMS.includes(name) ? 'actors' : 'systems';
}

const MEMBERS = PACKAGES.filter(({ name }) => !DOORS.includes(name));

export const LIBRARIES = ['actors', 'systems'].map((name) => ({
  name,
  members: MEMBERS.filter((member) => libraryOf(member) === name),
}));

async function namesExportedBy(entry) {
  const { metafile } = await build({ entryPoints: [entry], format: 'esm', write: false, metafile: true });
  return Object.values(metafile.outputs)[0].exports;
}

function atOnce(load, names) {
  return `export const { ${names} } = ${load};`;
}

// Under jest it loads at once: after resetModules, a late require would bring in a second copy of each class.
function onFirstUse(load, names) {
  return `let loaded = process.env.JEST_WORKER_ID && ${load};
    module.exports = { ${names.map((name) => `get ${name}() { return (loaded ||= ${load}).${name}; }`)} };`;
}

/**
 * An esbuild plugin that keeps one copy of each class: a package that is not among `members` is taken from its library.
 * @param lateLibrary The one to load only when one of its names is read.
 */
export function linkLibraries(root, members, lateLibrary) {
  const indexOf = ({ source }) => path.join(root, source, 'index.ts');
  return {
    name: 'link-libraries',
    setup(bundler) {
      bundler.onResolve({ filter: /^@rehearsal\// }, (found) => {
        const wanted = MEMBERS.find(({ name }) => name === path.basename(found.path));
        if (members.includes(wanted)) return { path: indexOf(wanted) };
        return { path: wanted.name, namespace: 'library', pluginData: wanted };
      });
      bundler.onResolve({ filter: /./, namespace: 'library' }, () => ({ external: true }));
      bundler.onLoad({ filter: /./, namespace: 'library' }, async ({ pluginData: wanted }) => {
        const library = libraryOf(wanted);
        const link = library === lateLibrary ? onFirstUse : atOnce;
        const names = await namesExportedBy(indexOf(wanted));
        return { contents: link(`require('./${library}.js')['${wanted.name}']`, names) };
      });
    },
  };
}
