// Opens the built page in a browser, and uses it as a person would.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, before } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PAGE_FILE = path.join(ROOT, 'build-web/acklab.html');
export const PAGE_URL = pathToFileURL(PAGE_FILE).href;
export const LONG_WAIT_MS = Number(process.env.ACKLAB_WAIT_MS ?? 120000); // the tests wait for events, and the machine may be busy

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };

export function programPath(name) {
  const found = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)).find(fs.existsSync);
  assert.ok(found, `${name} is not on the PATH`);
  return found;
}

export const launchChromium = () =>
  chromium.launch({ executablePath: programPath('chromium'), args: ['--disable-gpu'], timeout: LONG_WAIT_MS });

let browser;

// The tests of the calling file share one browser.
export function useChromium() {
  before(async () => (browser = await launchChromium()));
  after(() => browser.close());
}

export const bundledLesson = (id) => JSON.parse(fs.readFileSync(path.join(ROOT, `lessons/${id}.json`), 'utf8'));

// A lesson of two questions, whose words the tests can rely on. Each first option is the right one.
export function ownLesson(title, text = 'A worker handles three orders.') {
  const page = (name) => ({
    title: `${name} page`,
    text,
    question: { ask: `The ${name} question?`, ordered: true, options: [{ text: 'Yes', right: true }, { text: 'No', feedback: 'It is.' }] },
    after: `That was the ${name} answer.`,
  });
  return {
    format: 1,
    title,
    scenario: {
      duration: '5s',
      queues: [{ name: 'orders' }],
      publishers: [{ name: 'shop', routing_key: 'orders', count: 3 }],
      consumers: [{ name: 'worker', queue: 'orders', prefetch: 1, handler: [{ work: '1s' }, { effect: title }, 'ack'] }],
    },
    pages: [page('first'), page('second')],
  };
}

export function writeJson(file, json) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(json, null, 1));
  return file;
}

export function writeCourse(t) {
  const folder = path.join(temporaryFolder(t), 'billing');
  writeJson(path.join(folder, 'orders.json'), ownLesson('Orders'));
  writeJson(path.join(folder, 'invoices.json'), ownLesson('Invoices'));
  return folder;
}

// The folder is removed when the test ends.
export function temporaryFolder(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'acklab-web-'));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

// A new profile of the browser. The test fails if any of its pages reports an error, opens an alert
// box, or asks for anything but the page itself.
export async function newProfile(t, options = DESKTOP) {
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

// The button that this key presses. Enter is the way on, and 1 is the first answer.
export const buttonOfKey = (page, key) => page.locator(`button[aria-keyshortcuts="${key}"]`).first();

export const addressOf = (page) => page.evaluate(() => location.hash);

export const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());

export const sees = (page, text) => page.getByText(text).first().waitFor({ state: 'attached' });

export async function click(page, ...names) {
  for (const name of names) {
    await button(page, name).click();
    await drawn(page);
  }
}

// Answers the first question of `ownLesson`, or the second.
export async function answer(page, option = 'Yes') {
  await click(page, option);
  await buttonOfKey(page, 'Enter').click();
  await sees(page, /That was the \w+ answer/);
}

// Returns the link.
export async function share(page) {
  await click(page, 'Share');
  await sees(page, 'The link is on the clipboard.');
  return clipboardOf(page);
}

export async function pickFiles(page, buttons, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click(page, ...buttons)]);
  await chooser.setFiles(files);
}

// Returns the name and the bytes of the file that those buttons download.
export async function download(page, ...buttons) {
  const [file] = await Promise.all([page.waitForEvent('download'), click(page, ...buttons)]);
  return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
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
