import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { runReported, useFolder } from '../../features/report/reported-run';
import { chosenIn, detailsOf, isInView } from './report-page';
import { inEachBrowser, NARROW, WIDE } from './use-browser';

const file = path.join(useFolder(), 'report.html');

beforeAll(() => runReported(['verdicts'], file));

const panelOf = (page: Page): Locator => page.getByRole('tabpanel').first();
const textsOf = async (locator: Locator): Promise<string[]> =>
  (await locator.allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim());

async function choose(page: Page, tab: string): Promise<void> {
  await page.getByRole('tab', { name: tab, exact: true }).click();
}

/** The texts of what has a red colour of any kind in the open tab. */
function redIn(page: Page): Promise<string[]> {
  return page.evaluate(`(() => {
    const probe = document.body.appendChild(document.createElement('i'));
    const reds = ['--red', '--red-tint'].map((name) => ((probe.style.color = 'var(' + name + ')'), getComputedStyle(probe).color));
    probe.remove();
    const isRed = (style) => ['color', 'backgroundColor', 'borderTopColor', 'stroke'].some((name) => reds.includes(style[name]));
    return [...document.querySelectorAll('[role=tabpanel]:not([hidden]) *')]
      .filter((one) => isRed(getComputedStyle(one)))
      .map((one) => one.textContent);
  })()`);
}

/** A panel scrolls a frame or two after it is drawn. */
async function comesIntoView(locator: Locator): Promise<boolean> {
  await locator.waitFor();
  for (let frame = 0; frame < 4; frame++) await locator.page().evaluate('new Promise(requestAnimationFrame)');
  return await isInView(locator);
}

inEachBrowser(({ open, photograph }) => {
  test('what a test expected is shown, but not in red, though the test failed', async () => {
    const page = await open(file, 'all was expected, and something else fails');
    const verdicts = { Relations: 'violated', Scalability: 'degrades', Model: 'deviates', Rules: 'violated' };

    expect(await page.locator('.failure').innerText()).toContain('Expected: 2');
    for (const [tab, verdict] of Object.entries({
      ...verdicts,
      Messages: '#2',
      'Checked by the model': '#1',
    })) {
      await choose(page, tab);
      await panelOf(page).getByText(verdict).filter({ visible: true }).first().waitFor();
      expect([tab, await redIn(page)]).toEqual([tab, []]);
      await photograph(page, `expected-${tab}`);
    }
  });

  test('of two violated rules, the one that failed the test is red', async () => {
    const page = await open(file, 'one rule was to be violated, and one was not');
    expect(await textsOf(page.locator('.row.failed .label > b'))).toEqual(['listPets']);

    await choose(page, 'Rules');

    expect(await textsOf(page.locator('.finding:has(> summary .failed) h3'))).toEqual(['never listPets']);
    expect(await page.locator('.finding').count()).toBe(2);
    await photograph(page, 'rules');
  });

  test('a model is red if the test wanted a deviation and got none', async () => {
    const page = await open(file, 'a model was to be broken');

    await choose(page, 'Model');

    expect(await redIn(page)).toContain('conforms');
  });

  test('a model shows the deviation of every conversation', async () => {
    const page = await open(file, 'one deviation was expected, and five are not');
    await choose(page, 'Model');
    const [failed, expected] = [page.locator('.finding').first(), page.locator('.finding').last()];
    const cards = failed.getByRole('button', { name: /^deviation/ });

    expect([await cards.count(), await expected.getByRole('button', { name: /^deviation/ }).count()]).toEqual(
      [5, 1],
    );
    expect(await textsOf(failed.locator('.bpmn .deviating > title'))).toEqual([
      'addSupermarket: deviating',
      'setDeliveryData: deviating',
    ]);
    await photograph(page, 'deviations');
    await cards.nth(1).click();
    await failed.locator('.canvas').scrollIntoViewIfNeeded();
    expect(await comesIntoView(failed.locator('.bpmn [data-element=add]'))).toBe(true);
  });

  test('a relation shows all its follow-ups, and tints the keys that it compares', async () => {
    const page = await open(file, 'the second follow-up adds a pet');

    expect(await textsOf(page.locator('.values h4'))).toEqual([
      'Source',
      'Follow-up 1',
      'Follow-up 2breaks it',
      'Follow-up 3',
    ]);
    expect(await textsOf(page.locator('.values .output .compared'))).toEqual(Array(4).fill('"id": 1,'));
    expect(await textsOf(page.locator('.values .output .differing'))).toEqual([
      '{ "id": 2, "name": "Rex", "kind": "dog" }',
    ]);
    await page.getByRole('button', { name: 'Follow-up 3' }).click();
    expect(await textsOf(page.locator('.executions mark'))).toEqual([
      'query.limit: nothing',
      'query.limit: 3',
    ]);
  });

  test.each([WIDE, NARROW])('a relation opens where the executions part, in a window of %j', async (size) => {
    const page = await open(file, 'the second follow-up adds a pet', size);
    const parting = page.getByRole('row', { name: /^They part/ });

    expect(await parting.innerText()).toContain('#42');
    expect(await comesIntoView(parting)).toBe(true);
    await photograph(page, `follow-ups-${size.width}`);
  });

  test('a reply that is the same in both executions is not marked', async () => {
    const page = await open(file, 'equal replies');

    expect(await textsOf(page.locator('.executions tbody th'))).toEqual([
      'Same',
      'Same',
      'They part',
      'Same',
    ]);
    expect((await redIn(page)).join()).not.toMatch(/listPets|getPet/);
    await choose(page, 'Messages');
    await page.locator('.row').first().waitFor();
    expect(await page.locator('.row.failed, .row.suspect').count()).toBe(0);
  });

  test('a reordering is tinted, and a field that is ignored or lies elsewhere is not', async () => {
    const page = await open(file, 'a reordered output');

    expect(await textsOf(page.locator('.values .output .differing'))).toEqual(['"Bo", "Cy"', '"Cy", "Bo"']);
    expect((await textsOf(page.locator('.output mark'))).join()).not.toMatch(/page|time/);
    await photograph(page, 'reordered-output');
  });

  test('a sum tints its terms in every follow-up', async () => {
    const page = await open(file, 'parts that do not add up');

    expect(await textsOf(page.locator('.values .output .compared'))).toEqual([
      '"price": 1.5',
      '"price": 2.5',
    ]);
    expect(await textsOf(page.locator('.values .output .differing'))).toEqual(['"price": 2', '"price": 3']);
    await photograph(page, 'sum');
  });

  test('messages that changed places say so', async () => {
    const page = await open(file, 'reordered messages');

    expect(await textsOf(page.getByRole('row', { name: /^Reordered/ }).locator('td:last-child b'))).toEqual([
      '#9 pay',
      '#7 ship',
    ]);
    await photograph(page, 'reordered-messages');
  });

  test('a reload leads back to the follow-up whose message was chosen', async () => {
    const page = await open(file, 'the second follow-up adds a pet');
    await page.getByRole('button', { name: 'Follow-up 3' }).click();
    await page.getByRole('button', { name: /^#55 / }).click();

    await page.reload();

    expect(await page.getByRole('button', { pressed: true }).innerText()).toBe('Follow-up 3');
    expect(await detailsOf(page).innerText()).toContain('#55');
  });

  test('what a hook found is red if a test failed on it', async () => {
    const page = await open(file, 'Set-up and tear-down');
    await page.getByRole('tab', { name: 'Checked by a rule' }).waitFor();
    expect(await chosenIn(page)).toMatch(/^#2 .* ship request, failed/);

    await choose(page, 'Rules');

    expect(await textsOf(page.locator('.finding:has(> summary .failed) h3'))).toEqual(['never ship']);
  });

  test.each([
    ['faults', ['Run 1: no fault', '1a', '2a', 'Run 2: fail shop -> shelter listPets', '✕ 1', '✕ 2']],
    ['a reset', ['1a', '2a', 'After a reset', '1', '✕ 2']],
    ['a role', ['The role\'s test "lists"', '1a', '2a', 'The role\'s test "finds"', '1', '✕ 2']],
    [
      'steps',
      [1, 2, 3].flatMap((n) => [`Step ${n} (rate ${20 * n}, nodes ${n})`, `${2 * n - 1}`, `${2 * n}`]),
    ],
    [
      'generated tests',
      [
        ...['Execution 1, a case of "listPets answers generated requests"', '1', '✕ 2'],
        ...['Execution 1, a case of "listPets answers a sample"', '3', '✕ 4'],
      ],
    ],
  ])('in "%s", each run has a divider, and no number repeats', async (title, lines) => {
    const page = await open(file, title);

    await choose(page, 'Messages');
    await page.locator('.row').first().waitFor();

    expect(
      (await textsOf(page.locator('.divider, .gutter > b'))).map((text) => text.replace('#', '')),
    ).toEqual(lines);
    await photograph(page, `runs-${title}`);
  });
});
