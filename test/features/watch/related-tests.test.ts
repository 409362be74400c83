import { rmSync } from 'node:fs';
import path from 'node:path';
import { ShopProject } from './shop-project';

const PRICE = 'services/shared/price.rb';

const LISTS = {
  jest: { changed: ['--listTests', '--onlyChanged'], since: ['--listTests', '--changedSince=HEAD~'] },
  vitest: {
    changed: ['list', '--filesOnly', '--changed'],
    since: ['list', '--filesOnly', '--changed=HEAD~'],
  },
};

test.concurrent.each(['jest', 'vitest'] as const)(
  '%s chooses the tests by what git has seen change',
  async (runner) => {
    const { changed, since } = LISTS[runner];
    using project = new ShopProject(runner);
    for (const file of [
      'README.md',
      'services/shop/shop.log',
      'services/__pycache__/a.pyc',
      'website/page.js',
    ])
      project.save(file, '');
    expect(await project.testsChosenBy(...changed)).toEqual([]);

    rmSync(path.join(project.folder, PRICE));
    expect(await project.testsChosenBy(...changed)).toEqual(['shop']);

    project.save('contracts/types.xsd', '');
    project.commit();
    expect(await project.testsChosenBy(...since)).toEqual(['mock', 'shop']);
  },
);

test.concurrent.each([
  ['jest', ['--listTests', '--findRelatedTests']],
  ['vitest', ['related', '--run', '--reporter=verbose']],
] as const)('%s finds the tests that are related to a service, with no git', async (runner, words) => {
  using project = new ShopProject(runner, { hasGit: false });

  expect(await project.testsChosenBy(...words, `../${PRICE}`)).toEqual(['shop']);
});
