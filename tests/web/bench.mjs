// Measures the built page in Chromium with no GPU. docs/performance.md describes the method.
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { DESKTOP, LONG_WAIT_MS, PAGE_FILE, PHONE, launchChromium, openPage, still } from './helpers.mjs';

const STARTS = 5;
const PLAY_MS = 4000;
const STILL_MS = 5000;
const SCREENS = {
  '1440x900, pixel ratio 1': DESKTOP,
  '1440x900, pixel ratio 2': { ...DESKTOP, deviceScaleFactor: 2 },
  '390x844, pixel ratio 3': { ...PHONE, deviceScaleFactor: 3 },
};

const print = (what, figure) => console.log(`${what.padEnd(64)} ${figure}`);
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

// Runs in the page, and notes when each of its frames begins and ends.
function recordFrames() {
  const request = requestAnimationFrame;
  window.frameTimes = [];
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      const startMs = performance.now();
      draw(time);
      frameTimes.push({ startMs, endMs: performance.now() });
    });
}

// Each measurement has a new profile, so nothing is cached.
async function withPage(screen, address, measure) {
  const profile = await browser.newContext(screen);
  profile.setDefaultTimeout(LONG_WAIT_MS);
  await profile.addInitScript(recordFrames);
  const result = await measure(await openPage(profile, address));
  await profile.close();
  return result;
}

// The CPU time that the page's main thread uses while `act` runs.
async function cpuMsOf(page, act) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const read = async () => (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
  const before = await read();
  await act();
  return ((await read()) - before) * 1000;
}

async function measureStart(name, screen) {
  const times = [];
  for (let i = 0; i < STARTS; i++) {
    times.push(await withPage(screen, '', (page) => page.evaluate(() => frameTimes[0].endMs)));
  }
  print(`${name}: first frame, median`, `${percentile(times, 0.5).toFixed(0)} ms`);
}

async function measurePlay(name, page) {
  await still(page);
  await page.keyboard.press('Space');
  await page.evaluate(() => (frameTimes.length = 0));
  const cpuMs = await cpuMsOf(page, () => page.waitForTimeout(PLAY_MS));
  const frames = await page.evaluate(() => frameTimes);
  const lengths = frames.map((frame) => frame.endMs - frame.startMs);
  print(`${name}: frames a second`, ((frames.length - 1) * 1000 / (frames.at(-1).startMs - frames[0].startMs)).toFixed(1));
  print(`${name}: a frame, median; 99th percentile`, [0.5, 0.99].map((share) => `${percentile(lengths, share).toFixed(1)} ms`).join('; '));
  print(`${name}: CPU time for each frame`, `${(cpuMs / frames.length).toFixed(1)} ms`);
}

async function measureStill(page) {
  await still(page);
  print(`A still page: CPU time in ${STILL_MS / 1000} s`, `${(await cpuMsOf(page, () => page.waitForTimeout(STILL_MS))).toFixed(1)} ms`);
}

const html = fs.readFileSync(PAGE_FILE);
print('The file; with gzip', [html, gzipSync(html)].map((bytes) => `${(bytes.length / 1e6).toFixed(2)} MB`).join('; '));
const browser = await launchChromium();
for (const [name, screen] of Object.entries(SCREENS)) {
  await measureStart(name, screen);
  await withPage(screen, '#sandbox', (page) => measurePlay(name, page));
}
await withPage(DESKTOP, '#lesson=forgotten-ack', measureStill);
await browser.close();
