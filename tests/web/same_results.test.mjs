// The model, compiled to WebAssembly, must give what the native program gives.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { ROOT } from './helpers.mjs';

const LESSONS = path.join(ROOT, 'lessons');
const FILES = fs.readdirSync(LESSONS, { recursive: true }).filter((name) => name.endsWith('.json')).sort();

// A trace can be very long, so only its hash is kept.
async function resultOf(program, values) {
  const child = spawn(program, values, { cwd: path.join(ROOT, 'build-web'), stdio: ['ignore', 'pipe', 'inherit'] });
  const hash = createHash('sha256');
  let size = 0;
  child.stdout.on('data', (bytes) => (hash.update(bytes), (size += bytes.length)));
  const [status] = await once(child, 'close');
  return { status, size, hash: hash.digest('hex') };
}

async function assertSame(...values) {
  const native = await resultOf(path.join(ROOT, 'build/acklab'), values);
  assert.ok(native.size > 0 && native.status < 2, `acklab ${values.join(' ')} has failed`);
  assert.deepEqual(await resultOf(process.execPath, ['acklab.js', ...values]), native, values.join(' '));
}

describe('the same results as the native program', { concurrency: 2 }, () => {
  assert.ok(FILES.length > 40);
  for (const name of FILES) {
    test(name, async () => {
      await assertSame('run', path.join(LESSONS, name), '--json');
      await assertSame('run', path.join(LESSONS, name), '--trace');
    });
  }
  test('the fault search', () => assertSame('explore', path.join(LESSONS, 'idempotent-retries.json'), '--json'));
  test('every page, answer and solution', () => assertSame('check', LESSONS));
});
