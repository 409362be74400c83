import { setTimeout as sleep } from 'node:timers/promises';
import { ShopProject } from './shop-project';

const PRICE = 'services/shared/price.rb';
const ANYTHING = /(?:)/;

/** Long enough for a run that set itself off to begin. A busy machine can only hide one. */
const QUIET = 700;

test.concurrent.each([
  ['jest', /Ran all test suites.*\n|No tests found[^]*\n\n/],
  ['vitest', /(Waiting|Watching) for file changes.*\n.*quit\n/],
] as const)('%s --watch turns red and green as a service is saved', async (runner, end) => {
  using project = new ShopProject(runner);
  await using session = project.watch('--watch');
  await session.until(end);

  project.save(PRICE, '4');
  const red = await session.until(end);
  expect(red).toMatch(/FAIL +(\.\/)?shop\.test/);
  expect(red).toMatch(/Tests:? +1 failed(, 1 total| \(1\))/);

  // Git sees no change in the service after this.
  project.git('add', '--all', ':!services');
  project.git('commit', '--message', 'What the service wrote');
  project.save(PRICE, '3');
  expect(await session.until(end)).toMatch(/Tests:? +\d passed/);

  await sleep(QUIET);
  expect((await session.until(ANYTHING)).trim()).toBe('');
});

test.concurrent('with no git, jest --watchAll follows a descriptor to a new service', async () => {
  const end = /Ran all test suites.*\n/;
  using project = new ShopProject('jest', { hasGit: false });
  project.save('later/shop/shop.js', project.read('services/shop/shop.js'));
  project.save('later/shared/price.rb', '4');
  await using session = project.watch('--watchAll', 'shop.test');
  expect(await session.until(end)).toContain('1 passed');

  project.save('e2e/shop.yaml', project.read('e2e/shop.yaml').replace('../services', '../later'));
  expect(await session.until(end)).toContain('1 failed');

  project.save('later/shared/price.rb', '3');
  expect(await session.until(end)).toContain('1 passed');
});

test.concurrent('node --test --watch turns red and green as a service is saved', async () => {
  using project = new ShopProject('node-test');
  await using session = project.watch('--watch', 'shop.test.js');
  await session.until(/^ok \d+ - the price is 3/m);

  project.save(PRICE, '4');
  await session.until(/^not ok \d+ - the price is 3/m);

  project.save(PRICE, '3');
  expect(await session.until(/^ok \d+ - the price is 3/m)).toMatch(/^ok/m);
});
