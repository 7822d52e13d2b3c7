// A whole bundled lesson, taken with each kind of input. The learner here knows none of its words:
// it chooses the first answer, and asks for hints until it gets the solution.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  PHONE, addressOf, bundledLesson, button, buttonOfKey, newProfile, openPage, still, swipe, useChromium,
} from './helpers.mjs';

const ID = 'forgotten-ack';
const LESSON = bundledLesson(ID);
const MOST_MOVES = 100;

useChromium();

const exists = async (locator) => (await locator.count()) > 0;

// A control that is out of view has no size. `scroll` gets the middle of the page's text.
async function bringIntoView(page, control, scroll) {
  const { width, height } = page.viewportSize();
  const middle = { x: width - 120, y: height - 170 };
  for (let tries = 0; tries < 30 && (await control.boundingBox()).height < 20; tries++) {
    await scroll(middle, (await control.boundingBox()).y > middle.y ? 100 : -100);
    await still(page);
  }
  return control;
}

function byPointer(page, press, scroll) {
  const use = async (control) => press(await bringIntoView(page, control, scroll));
  return { useKey: (key) => use(buttonOfKey(page, key)), typeDigit: (digit) => use(button(page, digit)) };
}

const mouse = (page) =>
  byPointer(page, (control) => control.click(), async ({ x, y }, down) => {
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, down);
  });

const finger = (page) =>
  byPointer(page, (control) => control.tap(), (from, down) => swipe(page, from, { x: from.x, y: from.y - down }));

const keyboard = (page) => ({
  useKey: (key) => page.keyboard.press(key.replace('H', 'h')),
  typeDigit: (digit) => page.keyboard.press(digit),
});

async function makeMove(page, input) {
  const field = page.getByRole('textbox');
  if (await exists(buttonOfKey(page, 'H'))) {
    const isLast = await exists(button(page, 'Solution'));
    await input.useKey('H');
    if (!isLast) {
      return;
    }
  } else if (await exists(field)) {
    await input.typeDigit('7');
  } else if (await exists(buttonOfKey(page, '1'))) {
    await input.useKey('1');
  }
  await still(page);
  await input.useKey('Enter');
}

// Returns the addresses that the lesson went through.
async function takeLesson(page, input) {
  const addresses = new Set();
  for (let moves = 0; moves < MOST_MOVES; moves++) {
    await still(page);
    if (await exists(page.getByText('You finished this lesson'))) {
      return [...addresses];
    }
    addresses.add(await addressOf(page));
    await makeMove(page, input);
  }
  assert.fail(`The lesson does not end: ${await page.locator('main').innerText()}`);
}

describe('a whole lesson', { concurrency: true }, () => {
  for (const [name, input, device] of [['mouse', mouse], ['keyboard', keyboard], ['touch, on a phone', finger, PHONE]]) {
    test(`by ${name}`, async (t) => {
      const page = await openPage(await newProfile(t, device), `#lesson=${ID}`);
      assert.deepEqual(
        await takeLesson(page, input(page)),
        LESSON.pages.map((_, index) => `#lesson=${ID}&page=${index + 1}`),
      );
    });
  }
});
