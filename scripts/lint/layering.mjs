import { PACKAGES } from '../layers.mjs';
import { FORMAT_NAMES, MAY_IMPORT_A_FORMAT } from './protocols.mjs';

const NAMES = PACKAGES.map(({ name }) => name);

function restrictImports({ name, layer }, files, mayImportAFormat = layer === 'formats') {
  const earlier = NAMES.slice(0, NAMES.indexOf(name));
  const patterns = [
    {
      regex: `^(choreo-rehearsal|@rehearsal/(?!(${earlier.join('|')})$))`,
      message: `${name} may import only the index of a package listed before it in scripts/layers.mjs.`,
    },
    { regex: '^\\..*/src(/|$)', message: 'Import another package as @rehearsal/<name>.' },
  ];
  const oneFormat = {
    regex: `^@rehearsal/(${FORMAT_NAMES.join('|')})$`,
    message: 'Outside the formats, use @rehearsal/contract or @rehearsal/contracts, which serve them all.',
  };
  return {
    files,
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: mayImportAFormat ? patterns : [...patterns, oneFormat] },
      ],
    },
  };
}

export const layering = PACKAGES.flatMap((each) => [
  restrictImports(each, [`${each.source}/**/*.ts`]),
  ...MAY_IMPORT_A_FORMAT.filter((file) => file.startsWith(each.source)).map((file) =>
    restrictImports(each, [file], true),
  ),
]);
