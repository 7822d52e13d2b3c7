// Files that come in by a drop or by the picker, and files that go out as downloads.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import {
  ROOT, answer, button, click, download, drawn, drop, still, newProfile, openPage, ownLesson, pickFiles, sees, temporaryFolder,
  useChromium, writeJson,
} from './helpers.mjs';

useChromium();

function writeCourse(t) {
  const folder = path.join(temporaryFolder(t), 'billing');
  writeJson(path.join(folder, 'orders.json'), ownLesson('Orders'));
  writeJson(path.join(folder, 'invoices.json'), ownLesson('Invoices'));
  return folder;
}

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

test('an export downloads a picture', async (t) => {
  const page = await openPage(await newProfile(t), '#lesson=forgotten-ack&page=1');
  await still(page);
  await page.keyboard.press('Control+e');
  await drawn(page);
  console.log(await page.getByRole('dialog').ariaSnapshot());
});

test('the fault search runs', async (t) => {
  const page = await openPage(await newProfile(t), '#sandbox');
  await page.keyboard.press('Shift+B');
  await sees(page, /crash/i);
});
