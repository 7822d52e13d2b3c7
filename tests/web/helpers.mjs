// Opens the built page in a browser, and uses it as a person would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PAGE_FILE = path.join(ROOT, 'build-web/acklab.html');
export const PAGE_URL = pathToFileURL(PAGE_FILE).href;
export const LONG_WAIT_MS = 300000; // the tests wait for events, and the machine may be busy

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };

export const launchChromium = () =>
  chromium.launch({ executablePath: '/usr/bin/chromium', args: ['--disable-gpu'], timeout: LONG_WAIT_MS });

// The folder is removed when the test ends.
export function temporaryFolder(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'acklab-web-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

// A new profile of the browser. The test fails if any of its pages reports an error, opens an alert
// box, or asks for anything but the page itself.
export async function newProfile(t, browser, options = DESKTOP) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  const faults = [];
  context.setDefaultTimeout(LONG_WAIT_MS);
  context.on('weberror', (event) => faults.push(event.error().stack));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('dialog', (dialog) => (faults.push(dialog.message()), dialog.dismiss()));
  context.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

// Waits until the elements show what the input so far has done.
export const drawn = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

export async function still(page) {
  await drawn(page);
  await page.locator('main[data-state=still]').waitFor({ state: 'attached' });
}

export async function openPage(context, address = '', url = PAGE_URL) {
  const page = await context.newPage();
  await page.goto(url + address);
  await page.locator('main[data-state]').waitFor();
  return page;
}

export const button = (page, name) => page.getByRole('button', { name, exact: true }).first();

export const sees = (page, text) => page.getByText(text).first().waitFor({ state: 'attached' });

export async function click(page, ...names) {
  for (const name of names) {
    await button(page, name).click();
    await drawn(page);
  }
}

// The browser gets the drop as it would from a file manager.
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await session.detach();
}

// The finger rests before it lifts, so that the page does not go on scrolling.
export async function swipe(page, from, to) {
  const session = await page.context().newCDPSession(page);
  const startS = Date.now() / 1000;
  const touch = (type, touchPoints, afterS) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: startS + afterS });
  await touch('touchStart', [from], 0);
  await touch('touchMove', [{ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }], 0.1);
  await touch('touchMove', [to], 0.2);
  await touch('touchEnd', [], 0.5);
  await session.detach();
  await drawn(page);
}
