// The ways in which acklab must behave like any other web page.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import {
  DESKTOP, PAGE_FILE, PHONE, addressOf, button, click, clipboardOf, drawn, drop, newProfile, openPage, ownLesson, sees,
  still, temporaryFolder, useChromium, writeJson,
} from './helpers.mjs';

useChromium();

test('the file is at most 2.5 MB when it is compressed', () => {
  assert.ok(gzipSync(fs.readFileSync(PAGE_FILE)).length <= 2500000);
});

test('from a static host, it shows its loading and asks for nothing else', async (t) => {
  const html = fs.readFileSync(PAGE_FILE);
  const half = html.length >> 1;
  const requests = [];
  const rest = Promise.withResolvers();
  const server = http.createServer(async (request, response) => {
    requests.push(request.url);
    response.setHeader('Content-Type', 'text/html').write(html.subarray(0, half));
    response.end(await rest.promise);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const page = await (await newProfile(t)).newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/acklab.html`, { waitUntil: 'commit' });
  await page.getByRole('progressbar').locator('i').nth(5).waitFor();
  assert.ok((await page.getByRole('progressbar').locator('i').count()) < 20);
  rest.resolve(html.subarray(half));
  await click(page, 'Sandbox');
  assert.deepEqual(requests, ['/acklab.html']);
});

test('a still page asks for no frames and sets no timers', async (t) => {
  const page = await openPage(await newProfile(t), '#lesson=forgotten-ack');
  await still(page);
  const asked = await page.evaluate(async () => {
    const wait = setTimeout.bind(window);
    let count = 0;
    window.requestAnimationFrame = window.setTimeout = window.setInterval = () => ++count;
    await new Promise((resolve) => wait(resolve, 500));
    return count;
  });
  assert.equal(asked, 0);
});

test('the canvas has one pixel for each pixel of the display', async (t) => {
  for (const ratio of [1, 1.25, 2]) {
    const page = await openPage(await newProfile(t, { ...DESKTOP, deviceScaleFactor: ratio }));
    for (const [width, height] of [[1440, 900], [1000, 700]]) {
      await page.setViewportSize({ width, height });
      await page.waitForFunction((wanted) => {
        const canvas = document.querySelector('canvas');
        return `${[canvas.width, canvas.height, canvas.clientWidth]}` === wanted;
      }, `${[width * ratio, height * ratio, width]}`);
    }
    await click(page, 'Sandbox');
    assert.equal(await addressOf(page), '#sandbox');
  }
});

test('the browser keeps its own shortcuts', async (t) => {
  const page = await openPage(await newProfile(t), '#sandbox');
  const taken = (event) =>
    page.evaluate((init) => !document.body.dispatchEvent(new KeyboardEvent('keydown', { ...init, bubbles: true, cancelable: true })), event);
  for (const key of ['F5', 'F11', 'F12', 'Tab']) {
    assert.ok(!(await taken({ key })), key);
  }
  for (const key of 'lrtwfcvp+-0') {
    assert.ok(!(await taken({ key, ctrlKey: true })) && !(await taken({ key, metaKey: true })), key);
  }
  assert.ok(!(await taken({ key: 'ArrowLeft', altKey: true })));
  assert.ok(await taken({ key: 'z', ctrlKey: true }));
});

test('Tab reaches a control, and a screen reader can press it', async (t) => {
  const page = await openPage(await newProfile(t));
  const isFocused = (name) => button(page, name).evaluate((element) => element === document.activeElement);
  for (let presses = 0; !(await isFocused('Sandbox')); presses++) {
    assert.ok(presses < 20);
    await page.keyboard.press('Tab');
    await drawn(page);
  }
  await page.keyboard.press('Enter');
  await button(page, 'File').waitFor();
  assert.deepEqual((await page.getByRole('button').allTextContents()).filter((name) => !name.trim()), []);
  await button(page, 'Course').evaluate((element) => element.click());
  await button(page, 'Progress').waitFor();
});

test('copy and paste use the real clipboard', async (t) => {
  const page = await openPage(await newProfile(t), '#sandbox');
  await page.evaluate(() => navigator.clipboard.writeText('2500ms'));
  await page.keyboard.press('u');
  await page.getByRole('textbox').waitFor();
  await still(page);
  await page.keyboard.press('Control+v');
  await page.keyboard.press('Enter');
  await sees(page, /^2\.50* s$/);
  await click(page, 'Code', 'Copy');
  assert.match(await clipboardOf(page), /basic_ack/);
});

test('Chinese and Japanese are drawn', async (t) => {
  const page = await openPage(await newProfile(t));
  const pictures = new Set();
  const texts = ['消息确认', '队列重试', 'こんにちは', 'メッセージ'];
  for (const text of texts) {
    await drop(page, writeJson(path.join(temporaryFolder(t), 'own.json'), ownLesson('Orders', text)));
    await sees(page, text);
    await still(page);
    const { x, y } = await page.getByText(text).boundingBox();
    pictures.add((await page.screenshot({ clip: { x, y: y - 10, width: 60, height: 20 } })).toString('hex'));
  }
  assert.equal(pictures.size, texts.length, 'Boxes in place of the characters would all look the same.');
});

test('on a phone, the stage is above the text', async (t) => {
  const page = await openPage(await newProfile(t, PHONE));
  await drop(page, writeJson(path.join(temporaryFolder(t), 'own.json'), ownLesson('Orders')));
  await sees(page, 'first page');
  const topOf = async (text) => (await page.getByText(text, { exact: true }).first().boundingBox()).y;
  assert.ok((await topOf('worker')) < (await topOf('first page')));
  for (const name of ['shop', 'Queue orders', 'worker', 'ledger']) {
    const { x, width, height } = await button(page, name).boundingBox();
    assert.ok(x > 6 && x + width < 382 && height > 30, `${name} is cut off`);
  }
});
