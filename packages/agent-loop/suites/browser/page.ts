import { join } from 'node:path';
import axe from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

export const SCREENS = [
  { name: 'desktop', viewport: { width: 1280, height: 900 } },
  { name: 'phone', viewport: { width: 375, height: 740 } },
];

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--disable-quic'] });
});
afterAll(() => browser.close());

/** The test fails if the page throws, breaks its policy or asks another server for anything. */
export async function openPage(url: URL, { viewport } = SCREENS[0]): Promise<Page> {
  const page = await browser.newPage({ viewport });
  const faults: string[] = [];
  page.setDefaultTimeout(150_000);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
  page.on('request', (request) => request.url().startsWith(url.origin) || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url.href);
  return page;
}

export async function openCard(page: Page, title: string) {
  const card = page.getByRole('article', { name: title });
  const heading = card.getByRole('heading', { level: 2 }).getByRole('button');
  // It may unfold by itself meanwhile, and the key then folds it.
  while ((await heading.getAttribute('aria-expanded')) === 'false') await heading.press('Enter');
  await card.getByText('Timeline').waitFor();
  return card;
}

export async function inspectOnEachScreen(page: Page, state: string): Promise<void> {
  for (const { viewport } of SCREENS.toReversed()) {
    await page.setViewportSize(viewport);
    await inspect(page, state);
  }
}

/** With `SCREENSHOTS`, saves the page or a part of it, in a window so tall that nothing sticks to its edge. */
export async function photograph(page: Page, name: string, part: Page | Locator = page): Promise<void> {
  const { SCREENSHOTS } = process.env;
  if (!SCREENSHOTS) return;
  const size = page.viewportSize();
  await page.setViewportSize({
    ...size,
    height: await page.evaluate('document.documentElement.scrollHeight'),
  });
  await part.screenshot({ path: join(SCREENSHOTS, name) });
  await page.setViewportSize(size);
}

const COVERED_TITLES = `[...document.querySelectorAll('article:has(.actions)')]
  .filter((card) => card.querySelector('.actions').getBoundingClientRect().top < card.querySelector('h2').getBoundingClientRect().bottom)
  .map((card) => card.ariaLabel)`;

/** In light and dark: accessible, no wider than the screen, and no button above the title that it acts on. */
export async function inspect(page: Page, state: string): Promise<void> {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate('axe.run({ preload: false })');
    const name = `${state}-${page.viewportSize().width}-${colorScheme}.png`;
    await photograph(page, name);
    expect
      .soft(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        name,
      )
      .toEqual([]);
  }
  expect
    .soft(await page.evaluate('document.documentElement.scrollWidth - innerWidth'), state)
    .toBeLessThan(1);
  expect.soft(await page.evaluate(COVERED_TITLES), state).toEqual([]);
}
