import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';

/** xmllint's complaints about each document; empty for a valid one. Throws if it cannot compile the schema. */
export function xmllintComplaints(schemaFile: string, documents: readonly string[]): string[] {
  const cwd = path.dirname(schemaFile);
  const names = documents.map((xml, index) => {
    writeFileSync(path.join(cwd, `message-${index}.xml`), xml);
    return `message-${index}.xml`;
  });
  const { error, stderr } = spawnSync(
    'xmllint',
    ['--noout', '--nonet', '--schema', path.basename(schemaFile), ...names],
    {
      cwd,
      encoding: 'utf8',
      maxBuffer: 2 ** 26,
    },
  );
  if (error) throw new Error(`Cannot run xmllint, from the package libxml2-utils: ${error.message}`);
  const lines = stderr.split('\n');
  return names.map((name) => {
    if (lines.includes(`${name} validates`)) return '';
    if (!lines.includes(`${name} fails to validate`))
      throw new Error(`xmllint gave no verdict on ${name}:\n${stderr}`);
    return lines.filter((line) => line.startsWith(`${name}:`)).join('\n') || 'invalid';
  });
}

/** The same from the JDK's validator, for documents that each have their own schema. */
export function javaComplaints(cases: readonly { file: string; xml: string }[]): string[] {
  const files = cases.flatMap(({ file, xml }, index) => {
    const document = path.join(path.dirname(file), `appeal-${index}.xml`);
    writeFileSync(document, xml);
    return [file, document];
  });
  const program = path.join(__dirname, 'fixtures/ValidateXml.java');
  return execFileSync('java', [program, ...files], { encoding: 'utf8' })
    .split('\n')
    .slice(0, cases.length);
}
