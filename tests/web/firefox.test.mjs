// Playwright needs its own build of Firefox, so this speaks WebDriver BiDi to Debian's.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { LONG_WAIT_MS, PAGE_URL, bundledLesson, programPath } from './helpers.mjs';

// Returns the address at which it listens.
async function startFirefox(t) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'acklab-firefox-'));
  const options = ['--headless', '--no-remote', '--offline', '--profile', home, '--remote-debugging-port=0'];
  const child = spawn(programPath('firefox-esr'), options, { env: { ...process.env, HOME: home }, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  t.after(async () => {
    child.kill();
    await closed;
    fs.rmSync(home, { recursive: true, maxRetries: 5 });
  });
  const { promise, resolve } = Promise.withResolvers();
  createInterface(child.stderr).on('line', (line) => line.includes('ws://') && resolve(/ws:\S+/.exec(line)[0]));
  return promise;
}

// Returns a function that sends one command, and waits for its result.
async function connect(address) {
  const socket = new WebSocket(`${address}/session`);
  await once(socket, 'open');
  return async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const reply = JSON.parse((await once(socket, 'message'))[0].data);
    assert.equal(reply.type, 'success', reply.message);
    return reply.result;
  };
}

// These two run in the page.
async function findText(text) {
  for (;;) {
    const found = [...document.querySelectorAll('#elements :is(h2, button)')].find((one) => one.textContent === text);
    if (found) {
      const { x, y, width, height } = found.getBoundingClientRect();
      return { x: Math.round(x + width / 2), y: Math.round(y + height / 2), address: location.hash };
    }
    await new Promise(requestAnimationFrame);
  }
}

function countColours() {
  const canvas = document.querySelector('canvas');
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}

test('Firefox opens a lesson, draws it, and turns its page on a click', { timeout: 2 * LONG_WAIT_MS }, async (t) => {
  const [first, second] = bundledLesson('forgotten-ack').pages;
  const send = await connect(await startFirefox(t));
  await send('session.new', { capabilities: {} });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  const evaluate = async (run, value) => {
    const expression = `(async () => JSON.stringify(await (${run})(${JSON.stringify(value)})))()`;
    return JSON.parse((await send('script.evaluate', { expression, target: { context }, awaitPromise: true })).result.value);
  };
  await send('browsingContext.navigate', { context, url: `${PAGE_URL}#lesson=forgotten-ack&page=1`, wait: 'complete' });
  await evaluate(findText, first.title);
  assert.ok((await evaluate(countColours)) > 100);
  const { x, y } = await evaluate(findText, `2. ${second.title}`);
  const actions = [{ type: 'pointerMove', x, y }, { type: 'pointerDown', button: 0 }, { type: 'pointerUp', button: 0 }];
  await send('input.performActions', { context, actions: [{ type: 'pointer', id: 'mouse', actions }] });
  assert.equal((await evaluate(findText, second.title)).address, '#lesson=forgotten-ack&page=2');
});
