export default {
  forbidden: [{ name: 'no-cycle', severity: 'error', from: {}, to: { circular: true } }],
  options: { includeOnly: '^packages/', tsPreCompilationDeps: true },
};
