import path from 'node:path';
import ts from 'typescript';
import { unimportableTypes } from './unimportable-types.mjs';

/** The packages whose types users may meet in ours. */
const ALLOWED_PACKAGES = /\/node_modules\/(typescript|@types\/node|fast-check)\//;

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

function isPrivate(node) {
  return (
    ts.isClassElement(node) &&
    !ts.isConstructorDeclaration(node) &&
    ((node.name && ts.isPrivateIdentifier(node.name)) ||
      (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) !== 0)
  );
}

/** Without what may change freely: comments, private members and the paths of our files. */
function textOf(declaration) {
  const shown = ts.isClassDeclaration(declaration)
    ? ts.factory.updateClassDeclaration(
        declaration,
        declaration.modifiers,
        declaration.name,
        declaration.typeParameters,
        declaration.heritageClauses,
        declaration.members.filter((member) => !isPrivate(member)),
      )
    : declaration;
  const text = printer
    .printNode(ts.EmitHint.Unspecified, shown, declaration.getSourceFile())
    .replace(/^(export )?(default )?(declare )?/, '')
    .replace(/import\((["'])\.[^)]*\1\)\./g, '');
  return ts.isVariableDeclaration(declaration) ? `const ${text};` : text;
}

/** The name by which a node refers to another declaration, if it does. */
function referenceIn(node) {
  if (ts.isTypeReferenceNode(node)) return node.typeName;
  if (ts.isExpressionWithTypeArguments(node) || ts.isComputedPropertyName(node)) return node.expression;
  if (ts.isTypeQueryNode(node)) return node.exprName;
  if (ts.isImportTypeNode(node)) return node.qualifier;
  return undefined;
}

function byName(symbols) {
  const key = (symbol) => `${symbol.name.toLowerCase()} ${symbol.declarations.map(textOf).join('')}`;
  return [...symbols].sort((left, right) => (key(left) < key(right) ? -1 : 1));
}

/**
 * Lists what each entry point exports, and then the constants that those exports reach.
 * @param entries The declaration file of each entry point, by the name that users import.
 * @param folder Holds our own declarations.
 */
export function listDeclarations(entries, folder) {
  const program = ts.createProgram(Object.values(entries), {
    module: ts.ModuleKind.Node20,
    target: ts.ScriptTarget.ES2022,
    types: [],
  });
  const checker = program.getTypeChecker();
  const resolve = (symbol) =>
    symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  /** What each of our declarations refers to. */
  const reached = new Map();
  const problems = [];
  const isOurs = (file) => !path.relative(folder, file).startsWith('..');

  function inspect(node, owner, references) {
    if (isPrivate(node)) return;
    if (node.kind === ts.SyntaxKind.AnyKeyword) problems.push(`${owner} uses any: ${node.parent.getText()}`);
    const name = referenceIn(node);
    if (name) {
      const symbol = resolve(checker.getSymbolAtLocation(name));
      const file = symbol?.declarations?.[0]?.getSourceFile().fileName;
      if (!file) problems.push(`${owner} uses ${name.getText()}, which is not declared, and so is any`);
      else if (isOurs(file)) reach(symbol, references);
      else if (!ALLOWED_PACKAGES.test(file)) problems.push(`${owner} exposes ${name.getText()}, of ${file}`);
    }
    ts.forEachChild(node, (child) => inspect(child, owner, references));
  }

  function reach(symbol, references) {
    const isLocal = symbol.flags & ts.SymbolFlags.TypeParameter || ts.isParameter(symbol.declarations[0]);
    if (isLocal) return;
    references?.add(symbol);
    if (reached.has(symbol)) return;
    reached.set(symbol, new Set());
    for (const declaration of symbol.declarations) inspect(declaration, symbol.name, reached.get(symbol));
  }

  /** The members of a namespace count as exports, under its name. */
  function exportsOf(module, prefix = '') {
    return checker.getExportsOfModule(module).flatMap((alias) => {
      const name = prefix + alias.name;
      const isNamespace = resolve(alias).declarations?.some(ts.isSourceFile);
      return isNamespace ? exportsOf(resolve(alias), `${name}.`) : [{ alias, name }];
    });
  }

  const exportsByEntry = new Map();
  const isExported = (symbol) => [...exportsByEntry.values()].some((exported) => exported.has(symbol));
  const sections = Object.entries(entries).map(([title, file]) => {
    const source = program.getSourceFile(file);
    const exported = new Set();
    exportsByEntry.set(title, exported);
    const items = exportsOf(checker.getSymbolAtLocation(source)).flatMap(({ alias, name }) => {
      const symbol = resolve(alias);
      if (!symbol.declarations) {
        problems.push(`${title} exports ${name}, which is not declared`);
        return [];
      }
      const isListed = isExported(symbol);
      exported.add(symbol);
      // One that another entry point or another package declares is listed by its name alone.
      if (isListed || !isOurs(symbol.declarations[0].getSourceFile().fileName))
        return [{ name, declarations: [] }];
      reach(symbol);
      const typeOnly = alias.declarations.some(ts.isTypeOnlyExportDeclaration) && symbol.valueDeclaration;
      const head = `export ${typeOnly ? 'type ' : ''}${name === symbol.name ? '' : `(as ${name}) `}`;
      return [{ name, declarations: symbol.declarations, head }];
    });
    const augmentations = source.statements.filter(ts.isModuleDeclaration);
    const blocks = byName(items).map(
      ({ name, head, declarations }) =>
        declarations.map((declaration) => head + textOf(declaration)).join('\n') || `export { ${name} };`,
    );
    return { title, blocks: [...blocks, ...augmentations.map((node) => `declare ${textOf(node)}`)] };
  });

  problems.push(...unimportableTypes(exportsByEntry, reached, folder));
  const unexported = byName([...reached.keys()].filter((symbol) => !isExported(symbol)));
  const blocks = unexported.map(({ declarations }) => declarations.map(textOf).join('\n'));
  return { sections: [...sections, { title: 'Constants that types are made from', blocks }], problems };
}
