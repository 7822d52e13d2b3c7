// The address, Back, and the links that Share makes.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import {
  PAGE_URL, addressOf, bundledLesson, button, click, drop, newProfile, openPage, ownLesson, sees, share, still,
  temporaryFolder, useChromium, writeJson,
} from './helpers.mjs';

const LESSON = bundledLesson('poison-loop');
const packed = (bytes) => deflateSync(bytes).toString('base64url');

useChromium();

// The time, the counts of the queues, and the messages on the stage.
const stageOf = (page) => page.getByText(/^(Message|Ready|Unacked) |^[\d.]+ s$/).allTextContents();

test('the address names the lesson and the page, and Back works', async (t) => {
  const page = await openPage(await newProfile(t));
  await page.goto(`${PAGE_URL}#lesson=poison-loop&page=2`);
  await sees(page, `2 of ${LESSON.pages.length}`);
  assert.equal(await page.title(), `${LESSON.title} - acklab`);
  await click(page, `3. ${LESSON.pages[2].title}`);
  assert.equal(await addressOf(page), '#lesson=poison-loop&page=3');
  await page.reload();
  await sees(page, `3 of ${LESSON.pages.length}`);
  await page.goBack();
  await sees(page, `2 of ${LESSON.pages.length}`);
  await page.goBack();
  await button(page, 'Sandbox').waitFor();
  await page.goForward();
  await sees(page, `2 of ${LESSON.pages.length}`);
});

test('a shared link opens the same moment in another browser', async (t) => {
  const sender = await openPage(await newProfile(t), '#sandbox');
  await still(sender);
  const atStart = await stageOf(sender);
  for (let i = 0; i < 25; i++) {
    await sender.keyboard.press('ArrowRight');
  }
  await still(sender);
  const atMoment = await stageOf(sender);
  assert.notDeepEqual(atMoment, atStart);
  const link = await share(sender);

  const receiver = await openPage(await newProfile(t), '', link);
  await button(receiver, 'Share').waitFor();
  await still(receiver);
  assert.equal(await share(receiver), link);
  assert.deepEqual(await stageOf(receiver), atMoment);
});

test('a link to an open question carries the lesson, and not its answer', async (t) => {
  const sender = await openPage(await newProfile(t));
  await drop(sender, writeJson(path.join(temporaryFolder(t), 'own.json'), ownLesson('Orders')));
  await click(sender, '2. second page');
  const receiver = await openPage(await newProfile(t), '', await share(sender));
  await sees(receiver, 'The second question?');
  await click(receiver, '1. first page');
  await receiver.reload();
  await sees(receiver, 'The first question?');
  assert.equal(await receiver.getByText('That was').count(), 0);
});

test('a link that cannot be opened says why', async (t) => {
  const page = await openPage(await newProfile(t));
  const good = packed(JSON.stringify(ownLesson('Orders')));
  const cases = [
    [`event=1&at=0&share=${good.slice(0, -9)}`, 'This link is damaged'],
    [`event=x&at=0&share=${good}`, 'This link is damaged'],
    ['event=1&at=0', 'This link is damaged'],
    ['event=1&at=0&share=%%%', 'This link is damaged'],
    [`event=1&at=0&share=${packed(Buffer.alloc(20 << 20, ' '))}`, 'holds more than acklab opens'],
    [`event=1&at=0&share=${packed(randomBytes(100000))}`, 'holds more than acklab opens'],
    [`event=1&at=0&share=${packed('{"format": 1}')}`, 'The scenario in this link cannot be opened'],
    ['lesson=no-such-lesson', 'a lesson that is not in this course'],
    ['lesson=poison-loop&page=99', 'a page that this lesson does not have'],
  ];
  for (const [address, message] of cases) {
    await page.goto(`${PAGE_URL}#${address}`);
    await page.getByText(message).filter({ visible: true }).first().waitFor();
    await page.keyboard.press('Escape');
  }
});

test('a scenario that is too large for a link says so', async (t) => {
  const page = await openPage(await newProfile(t));
  const lesson = ownLesson('Orders');
  lesson.pages[1].text = Array.from({ length: 50 }, () => randomBytes(2000).toString('hex'));
  await drop(page, writeJson(path.join(temporaryFolder(t), 'large.json'), lesson));
  await click(page, 'Share');
  await page.getByText('This is too large for a link.').waitFor();
});

test('markup in a link stays text', async (t) => {
  const markup = '<img src=x onerror=alert(1)></script><i id=made>';
  const data = packed(JSON.stringify(ownLesson(markup, markup)));
  const page = await openPage(await newProfile(t), `#lesson=${encodeURIComponent(markup)}&page=1&share=${data}`);
  await page.locator('#page-text').getByText(markup).waitFor({ state: 'attached' });
  assert.equal(await page.title(), `${markup} - acklab`);
  assert.equal(await page.locator('img, #made').count(), 0);
});
