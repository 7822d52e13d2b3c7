// Progress and unsaved work, in the browser's storage and as a file.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import {
  ROOT, answer, button, click, download, drop, newProfile, openPage, pickFiles, sees, temporaryFolder,
  useChromium, writeCourse, writeJson,
} from './helpers.mjs';

useChromium();

const storedQuestions = (page) =>
  page.evaluate(() =>
    JSON.parse(localStorage.getItem('acklab:/data/progress.json')).entries.flatMap((entry) => entry.question ?? []));

async function openOwnLesson(t, page, title) {
  await drop(page, writeCourse(t));
  await click(page, title);
}

test('progress survives a reload', async (t) => {
  const page = await openPage(await newProfile(t));
  await openOwnLesson(t, page, 'Orders');
  await answer(page, 'No');
  await click(page, 'Course');
  await page.reload();
  await button(page, 'Progress').waitFor();
  await drop(page, writeCourse(t));
  await sees(page, 'Folder: billing');
  await click(page, 'Progress');
  await sees(page, 'The first question?');
  await click(page, 'Orders');
  await sees(page, 'The second question?');
});

test('two tabs add to the same progress', async (t) => {
  const profile = await newProfile(t);
  const [one, two] = [await openPage(profile), await openPage(profile)];
  await openOwnLesson(t, one, 'Orders');
  await openOwnLesson(t, two, 'Invoices');
  await Promise.all([answer(one, 'No'), answer(two, 'No')]);
  for (const page of [one, two]) {
    await click(page, 'Course', 'Progress');
    await page.getByText('The first question?').nth(1).waitFor({ state: 'attached' });
  }
  await one.waitForFunction(() => ['orders', 'invoices'].every((id) => localStorage['acklab:/data/progress.json'].includes(id)));
  assert.equal((await storedQuestions(one)).length, 2);
});

test('exported progress opens on the desktop, and in another browser', async (t) => {
  const page = await openPage(await newProfile(t));
  await openOwnLesson(t, page, 'Orders');
  await answer(page, 'No');
  const { bytes } = await download(page, 'Course', 'Progress', 'Export progress…');
  const data = temporaryFolder(t);
  const file = path.join(data, 'acklab/progress.json');
  fs.mkdirSync(path.dirname(file));
  fs.writeFileSync(file, bytes);
  const report = execFileSync(path.join(ROOT, 'build/acklab'), ['progress', writeCourse(t)], { env: { XDG_DATA_HOME: data }, encoding: 'utf8' });
  assert.match(report, /The first question\?/);

  const other = await openPage(await newProfile(t));
  await drop(other, writeCourse(t));
  await sees(other, 'Folder: billing');
  await pickFiles(other, ['Progress', 'Import progress…'], file);
  await sees(other, 'The first question?');
  await drop(other, file);
  await sees(other, 'New entries: 0.');
  assert.deepEqual(await storedQuestions(other), ['The first question?']);

  await pickFiles(other, ['Import progress…'], writeJson(path.join(data, 'wrong.json'), { format: 1, entries: 3 }));
  await sees(other, 'This progress file cannot be imported');
  assert.deepEqual(await storedQuestions(other), ['The first question?']);
});

test('a browser that cannot store progress says so, and the lesson goes on', async (t) => {
  const profile = await newProfile(t);
  await profile.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  const page = await openPage(profile);
  await openOwnLesson(t, page, 'Orders');
  await answer(page);
  await page.getByRole('alert').getByText('does not store your progress').waitFor();
  const { bytes } = await download(page, 'Course', 'Progress', 'Export progress…');
  assert.match(bytes.toString(), /The first question\?/);
});

test('unsaved work in the sandbox is offered after a reload', async (t) => {
  const page = await openPage(await newProfile(t), '#sandbox');
  await click(page, 'Publish…');
  await page.getByRole('dialog').getByRole('button').first().click();
  await page.waitForFunction(() => Object.keys(localStorage).some((key) => key.includes('/recovery/')));
  await page.reload();
  await button(page, 'Restore').waitFor();
});
