import { existsSync } from 'node:fs';
import path from 'node:path';
import * as main from 'choreo-rehearsal';
import { pages, read, root } from './pages';

/** The architecture page is for contributors, and is not in the tarball. */
const manual = pages.filter((page) => page !== 'docs/architecture.md');

function proseOf(page: string): string {
  return read(page).replace(/^ *```[^]*?^ *```$/gm, '');
}

/** As GitHub names them. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function localLinksOf(page: string): string[] {
  return [...proseOf(page).matchAll(/\]\(([^)\s]+)\)/g)]
    .map(([, target = '']) => target)
    .filter((target) => !/^https?:/.test(target));
}

function fileOf(link: string, page: string): string {
  const [file] = link.split('#');
  return file ? path.posix.join(path.posix.dirname(page), file) : page;
}

function isDead(link: string, page: string): boolean {
  const target = fileOf(link, page);
  const [, anchor] = link.split('#');
  return (
    !existsSync(path.join(root, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor))
  );
}

test.each([...pages, 'CONTRIBUTING.md'])('%s has no dead link', (page) => {
  expect(localLinksOf(page).filter((link) => isDead(link, page))).toEqual([]);
});

test('the README or the index of the manual leads to every page', () => {
  const linked = ['README.md', 'docs/README.md'].flatMap((index) =>
    localLinksOf(index).map((link) => fileOf(link, index)),
  );

  expect(manual.filter((page) => page !== 'README.md' && !linked.includes(page))).toEqual([]);
});

test('the reference names every export', () => {
  const reference = read('docs/reference/exports.md');
  const names = Object.keys(main).filter((name) => name !== 'default');

  expect(names).toContain('WSClient');
  expect(names.filter((name) => !reference.includes(`\`${name}\``))).toEqual([]);
});
