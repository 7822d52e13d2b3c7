// Files that come in by a drop or by the picker, and files that go out as downloads.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import {
  ROOT, answer, button, click, download, drop, newProfile, openPage, pickFiles, sees, share, still, temporaryFolder,
  useChromium, writeCourse, writeJson,
} from './helpers.mjs';

useChromium();

async function takeFromCourse(page) {
  await sees(page, 'Folder: billing');
  await button(page, 'Orders').waitFor();
  await click(page, 'Invoices');
  await answer(page);
}

test('a dropped course opens', async (t) => {
  const page = await openPage(await newProfile(t));
  await drop(page, writeCourse(t));
  await takeFromCourse(page);
});

test('a picked course opens', async (t) => {
  const page = await openPage(await newProfile(t));
  await pickFiles(page, ['More', 'Open a course folder…'], writeCourse(t));
  await takeFromCourse(page);
});

test('a page that is built with a folder carries that course, and nothing else from the folder', async (t) => {
  const course = writeCourse(t);
  const file = path.join(temporaryFolder(t), 'billing.html');
  writeJson(path.join(course, 'definitions.json'), { users: [{ name: 'admin' }] });
  execFileSync(process.execPath, [path.join(ROOT, 'tools/web/bundle.mjs'), file, course]);
  const page = await openPage(await newProfile(t), '', pathToFileURL(file).href);
  await button(page, 'Orders').waitFor();
  assert.equal(await page.getByText('definitions').count(), 0);
  await takeFromCourse(page);
  await page.reload();
  await sees(page, 'The first question?');
});

test('a definitions export opens in the sandbox, and Save downloads a lesson', async (t) => {
  const page = await openPage(await newProfile(t));
  await pickFiles(page, ['Open…'], path.join(ROOT, 'tests/scenario/definitions.json'));
  await page.getByRole('dialog', { name: 'Dialog' }).waitFor({ state: 'attached' });
  await page.keyboard.press('Escape');
  const { name, bytes } = await download(page, 'Save');
  const file = path.join(temporaryFolder(t), name);
  assert.match(name, /\.json$/);
  fs.writeFileSync(file, bytes);
  execFileSync(path.join(ROOT, 'build/acklab'), ['run', file]);
});

test('a damaged lesson gets an error with its line', async (t) => {
  const page = await openPage(await newProfile(t));
  const file = path.join(temporaryFolder(t), 'damaged.json');
  fs.writeFileSync(file, '{\n"format": 1,\n"title" "Orders"\n}');
  await drop(page, file);
  await sees(page, 'This lesson cannot be opened');
  await sees(page, /^damaged\.json:3:/);
});

test('an export downloads a picture, or an animation', async (t) => {
  const page = await openPage(await newProfile(t));
  await drop(page, writeCourse(t));
  await click(page, 'Orders');
  await answer(page);
  for (const [format, name, start] of [['A picture (PNG)', 'orders-1.png', '\x89PNG'], ['An animation (GIF)', 'orders-1.gif', 'GIF8']]) {
    await page.keyboard.press('Control+e');
    const file = await download(page, format, 'OK');
    assert.deepEqual([file.name, file.bytes.toString('latin1', 0, 4)], [name, start]);
    await sees(page, `acklab saved ${name}`);
  }
});

test('a recording of a real program opens, and can be shared', async (t) => {
  const file = path.join(temporaryFolder(t), 'recording.json');
  const programs = path.join(ROOT, 'tests/programs');
  const worker = ['/usr/bin/python3', path.join(programs, 'worker.py'), 'no_idempotency'];
  execFileSync(path.join(ROOT, 'build/acklab'), ['run', path.join(programs, 'payments.json'), '--record', file, '--', ...worker]);
  const page = await openPage(await newProfile(t));
  await drop(page, file);
  await button(page, 'Share').waitFor();
  await page.keyboard.press('End');
  await sees(page, /\b[1-9]\d* acked/);
  await still(page);
  const other = await openPage(await newProfile(t), '', await share(page));
  await sees(other, /\b[1-9]\d* acked/);
});

test('the fault search runs', async (t) => {
  const page = await openPage(await newProfile(t), '#sandbox');
  await page.keyboard.press('Shift+B');
  await sees(page, /fails in [\d,]+ of [\d,]+ runs/);
});
