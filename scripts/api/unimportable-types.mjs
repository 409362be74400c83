import path from 'node:path';
import ts from 'typescript';

/**
 * A problem for each type that an entry point reaches, and that neither it nor the main one exports.
 * @param exportsByEntry The symbols that each entry point exports, the main one first.
 * @param references The symbols that each of our declarations refers to.
 */
export function unimportableTypes(exportsByEntry, references, folder) {
  const [[main, ofMain]] = exportsByEntry;
  const problems = new Map();
  for (const [entry, exported] of exportsByEntry) {
    // Iterating a Map also visits the entries that are added meanwhile.
    const users = new Map([...exported].map((symbol) => [symbol, undefined]));
    for (const [symbol, user] of users) {
      for (const used of references.get(symbol) ?? []) if (!users.has(used)) users.set(used, symbol);
      if (!(symbol.flags & ts.SymbolFlags.Type) || exported.has(symbol) || ofMain.has(symbol)) continue;
      if (problems.has(symbol)) continue;
      const file = path.relative(folder, symbol.declarations[0].getSourceFile().fileName);
      const from = entry === main ? main : `${entry} or ${main}`;
      problems.set(
        symbol,
        `${user.name} uses ${symbol.name} (${file}), which cannot be imported from ${from}. Export it, or mark what uses it @internal.`,
      );
    }
  }
  return [...problems.values()];
}
