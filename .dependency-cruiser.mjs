/** An element holds elements, so the files that read one, or write one, must call each other. */
const RECURSIVE_CODECS = '^packages/formats/xsd/src/(decode|encode)/';

export default {
  forbidden: [
    { name: 'no-cycle', severity: 'error', from: { pathNot: RECURSIVE_CODECS }, to: { circular: true } },
  ],
  options: { includeOnly: '^packages/', tsPreCompilationDeps: true },
};
