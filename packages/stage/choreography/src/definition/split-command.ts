import type { Site } from './site';

const WORD = /(?:\$\{[^}]*\}|"[^"]*"|'[^']*'|[^\s"'])+/g;
const SHELL_SYNTAX = /^(&&?|\|\|?|\d?[<>].*)$|;$|\$\w|\$\(|`/;

/** The words of a command line. Quotes keep spaces; nothing else is special, so an address cannot become code. */
export function splitCommand(line: string, site: Site): string[] {
  if (line.replace(WORD, '').trim() !== '') throw site.error('a quote is not closed.');
  const words = line.match(WORD) ?? [];
  const forShell = words.find(
    (word, index) =>
      SHELL_SYNTAX.test(word.replace(/\$?\$\{[^}]*\}|"[^"]*"|'[^']*'/g, '_')) ||
      (index === 0 && /^\w+=/.test(word)),
  );
  if (forShell !== undefined) {
    throw site.error(
      `no shell reads the command, so "${forShell}" would be passed on as it is. ` +
        'Use env, cwd and ${port}; or start a shell yourself: [sh, -c, "..."].',
    );
  }
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
