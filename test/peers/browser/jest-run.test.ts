import path from 'node:path';
import { runReported, useFolder } from '../../features/report/reported-run';
import { chosenIn, detailsOf, diagramOf, hasFocus, isInView, rowsOf } from './report-page';
import { inEachBrowser, NARROW } from './use-browser';

const DECLINED = 'a declined payment follows the model';
const file = path.join(useFolder(), 'report.html');

beforeAll(() => runReported(['actors', 'findings', 'output'], file));

inEachBrowser(({ open, photograph }) => {
  test('failures come first, and one opens at its failing message', async () => {
    const page = await open(file, DECLINED);

    const statuses = await page
      .getByRole('navigation')
      .getByRole('img')
      .evaluateAll((signs: { ariaLabel: string }[]) => signs.map((sign) => sign.ariaLabel));
    expect(statuses.lastIndexOf('failed')).toBe(statuses.filter((status) => status === 'failed').length - 1);
    expect(await page.locator('.failure').innerText()).toContain('the model does not allow');
    expect(await chosenIn(page)).toMatch(/supermarket → shipper setDeliveryData request, failed/);
    expect(await page.locator('.heads .mock').allInnerTexts()).toEqual(['bankmock']);
    expect(await rowsOf(page).filter({ hasText: 'injected delay' }).count()).toBe(1);
    await photograph(page, 'failure');
  });

  test('a click shows the payload, the headers and the raw bytes', async () => {
    const page = await open(file, DECLINED);
    const details = detailsOf(page);

    await page.getByRole('option', { name: 'pay response, 402' }).click();

    expect(await details.innerText()).toContain('"reason": "no funds"');
    await details.getByRole('tab', { name: 'Headers' }).click();
    expect(await details.innerText()).toMatch(/content-type\s+application\//);
    await details.getByRole('tab', { name: 'Raw' }).click();
    await details.getByText('In hexadecimal').click();
    await details.getByText('0000  7b 22 72').waitFor();
    expect(await details.innerText()).toContain('{"reason":"no funds"}');
    await photograph(page, 'raw');
  });

  test('it filters by role, conversation and text, and exports what is left', async () => {
    const page = await open(file, DECLINED);
    const labels = (): Promise<string[]> => rowsOf(page).locator('.label > b').allTextContents();

    await page.getByLabel('Role', { exact: true }).selectOption('bank');
    expect(await labels()).toEqual(['pay', 'pay']);
    await page.getByRole('button', { name: 'Mermaid' }).click();
    expect(await page.getByRole('dialog').innerText()).toMatch(
      /p1->>p2: pay \[injected delay\]\n.*402\]\n```/,
    );
    await photograph(page, 'mermaid');
    await page.keyboard.press('Escape');

    await page.getByLabel('Role', { exact: true }).selectOption('');
    await page.getByLabel('Conversation').selectOption({ index: 1 });
    expect(await labels()).toContain('getPriceOfProductList');
    expect(await labels()).not.toContain('purchase');

    await page.getByLabel('Conversation').selectOption('');
    await page.getByLabel('Filter by text').fill('NO FUNDS');
    expect(await labels()).toEqual(['pay']);
    await page.getByRole('button', { name: 'Go to failure' }).click();
    expect(await chosenIn(page)).toContain('setDeliveryData');
  });

  test('a payload with </script> and markup is shown as text', async () => {
    const page = await open(file, 'too many calls');

    expect(await detailsOf(page).innerText()).toContain('</script><script>document.title=');
    expect(await detailsOf(page).innerText()).toContain('<b>bold</b><!--');
    expect(await page.locator('main img, main script, b:text-is("bold")').count()).toBe(0);
    expect(await page.title()).toBe('Future Market');
    await photograph(page, 'markup');
  });

  test('it works by keyboard alone', async () => {
    const page = await open(file);
    const press = async (...keys: string[]): Promise<void> => {
      for (const key of keys) await page.keyboard.press(key);
    };

    await press('Tab', 'Enter');
    expect(await page.locator('html').getAttribute('data-theme')).toBe('dark');
    await press('Tab');
    await page.keyboard.type('declined');
    await press('ArrowDown');
    await page.getByRole('heading', { name: DECLINED }).waitFor();
    await press('ArrowRight', 'Home', 'ArrowDown');
    expect(await chosenIn(page)).toMatch(/^#2 customer → registry/);
    await press('Tab', 'Tab', 'ArrowRight');
    expect(await detailsOf(page).innerText()).toContain('traceparent');
  });

  test('the model shows the deviation, and what all the tests reached', async () => {
    const page = await open(file, DECLINED);
    const tasks = (standing: string): Promise<string[]> =>
      page.locator(`.bpmn .${standing} > title`).allTextContents();

    await page.getByRole('tab', { name: 'Model' }).click();
    const reachedByOne = await tasks('reached');
    expect(await tasks('deviating')).toEqual([expect.stringMatching(/delivery/i)]);
    expect(await tasks('expected')).not.toEqual([]);
    await photograph(page, 'model');

    await page.getByRole('link', { name: 'future-market.bpmn' }).click();
    await page.getByText('What 2 checks of this model reached.').waitFor();
    expect((await tasks('reached')).length).toBeGreaterThan(reachedByOne.length);
    expect(await tasks('missed')).not.toEqual([]);
    await photograph(page, 'coverage');
  });

  test("a violated rule's picture stands beside the messages that matched", async () => {
    const page = await open(file, 'nothing ships unpaid');
    expect(await chosenIn(page)).toMatch(/setDeliveryData request, failed/);

    await page.getByRole('tab', { name: 'Rules' }).click();
    await page.getByRole('button', { name: /setDeliveryData/ }).click();

    expect(
      (await page.getByAltText('The rule "nothing ships unpaid"').boundingBox())!.height,
    ).toBeGreaterThan(80);
    expect(await detailsOf(page).innerText()).toContain('1 Main Street');
    await photograph(page, 'rule');
  });

  test('an exploration has its chart', async () => {
    const page = await open(file, 'price lists scale');

    expect(await page.getByRole('tabpanel').innerText()).toContain('Verdict: degrades');
    expect((await page.getByAltText('A chart of Price list').boundingBox())!.height).toBeGreaterThan(200);
    await photograph(page, 'scalability');
  });

  test('what happened to a service stands among the messages, and an event has an arrow for each receiver', async () => {
    const page = await open(file, 'a supermarket comes back');
    expect(await rowsOf(page).first().getAttribute('aria-label')).toMatch(/^east: /);
    await photograph(page, 'restart');

    await page.getByRole('link', { name: 'an event for two' }).click();
    await page.getByRole('heading', { name: 'an event for two' }).waitFor();
    expect(await rowsOf(page).first().locator('.arrow').count()).toBe(2);
    await photograph(page, 'events');
  });

  test("a service's output is folded, stays with its role, and opens in full", async () => {
    const page = await open(file, 'a talkative service');
    const fold = rowsOf(page).filter({ hasText: '1,502 lines of output' });
    expect(await diagramOf(page).innerText()).not.toContain('stock line');

    await page.getByLabel('Role', { exact: true }).selectOption('shop');
    await fold.click();
    const lines = (await detailsOf(page).locator('pre').innerText()).split('\n');
    expect([lines.length, lines[749], lines.at(-1)]).toEqual([
      1502,
      'stock line 750.',
      `${'a long line '.repeat(60)}and its end`,
    ]);
    await photograph(page, 'output');

    await page.reload();
    await detailsOf(page).getByRole('heading', { name: 'Output of east' }).waitFor();
    await page.getByLabel('Filter by text').fill('C:\\temp');
    expect(await rowsOf(page).locator('code').allInnerTexts()).toEqual(['{"folder":"C:\\\\temp"}']);
    await page.getByLabel('Role', { exact: true }).selectOption('test');
    expect(await rowsOf(page).count()).toBe(0);
  });

  test("at 420 px, a card's message opens in view, is in the address, and gives the focus back", async () => {
    const page = await open(file, 'nothing ships unpaid', NARROW);
    const card = page.getByRole('button', { name: /setDeliveryData/ });
    const heading = detailsOf(page).getByRole('heading', { level: 3, name: /setDeliveryData/ });
    await page.getByRole('tab', { name: 'Rules' }).click();

    await card.click();
    expect([await isInView(heading), await isInView(card)]).toEqual([true, true]);
    await page.reload();
    await heading.waitFor();
    await page.getByRole('tab', { name: 'Raw' }).press('Escape');

    expect([await detailsOf(page).count(), await hasFocus(card)]).toEqual([0, true]);
  });

  test('a divider heads each execution, and under a filter only those with a message left', async () => {
    const page = await open(file, 'a filter never adds pets');
    const dividers = diagramOf(page).getByRole('separator');
    await page.getByRole('tab', { name: 'Messages' }).click();

    await dividers.first().waitFor();
    expect(await dividers.allTextContents()).toEqual([
      expect.stringMatching(/source/i),
      expect.stringMatching(/follow-up/i),
    ]);
    await photograph(page, 'dividers');
    await page.getByLabel('Filter by text').fill('Rex');
    expect(await dividers.allTextContents()).toEqual([expect.stringMatching(/follow-up/i)]);
  });
});
