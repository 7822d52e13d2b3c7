// Repeats the texts and controls of the picture as elements, in the same places.
// browser/elements.h describes what the program says about a frame.
import { isDialogOpen } from './messages.js';
import { call, describeFrame } from './program.js';
import { main, pixelRatio } from './screen.js';

const MOVING_UPDATE_MS = 250;

const root = document.getElementById('elements');
const groups = ['before', 'page-text', 'after'].map((id) => document.getElementById(id));
const notice = document.getElementById('notice');
export const field = document.getElementById('field');

let elementByKey = new Map();
let focusedId;
let updatedMs = 0;
let composing = false;

function setAttribute(element, name, value) {
  if (!value) {
    element.removeAttribute(name);
  } else if (element.getAttribute(name) !== value) {
    element.setAttribute(name, value);
  }
}

function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

function place(element, box, sized) {
  const [left, top, width, height] = box.map((pixels) => `${pixels / pixelRatio}px`);
  Object.assign(element.style, sized ? { left, top, width, height } : { left, top });
}

function fill(element, item) {
  setText(element, item.text);
  place(element, item.box, !!item.id);
  if (item.id) {
    setAttribute(element, 'data-id', item.id);
    setAttribute(element, 'tabindex', item.tab ? '' : '-1');
    setAttribute(element, 'aria-description', item.tip === item.text ? '' : item.tip);
    setAttribute(element, 'aria-current', item.chosen ? 'true' : '');
    setAttribute(element, 'aria-keyshortcuts', item.key);
  }
}

// An element stays while its control or its text does. So it keeps the focus, and a screen reader
// announces only what is new.
function showItems(items) {
  const kept = new Map();
  const lists = groups.map(() => []);
  const counts = new Map();
  const first = items.findIndex((item) => item.in_panel);
  const last = items.findLastIndex((item) => item.in_panel);
  items.forEach((item, index) => {
    const tag = item.id ? 'button' : item.heading ? 'h2' : 'p';
    const name = `${tag} ${item.id ?? item.text}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const key = `${counts.get(name)} ${name}`;
    const element = elementByKey.get(key) ?? document.createElement(tag);
    fill(element, item);
    elementByKey.delete(key);
    kept.set(key, element);
    lists[index < first ? 0 : index <= last ? 1 : 2].push(element);
  });
  elementByKey.forEach((element) => element.remove());
  elementByKey = kept;
  groups.forEach((group, index) => {
    let next = group.firstChild;
    for (const element of lists[index]) {
      if (element === next) {
        next = next.nextSibling;
      } else {
        group.insertBefore(element, next);
      }
    }
  });
}

// A real field lies on the program's text box, so that the browser does the editing and pasting.
function showField(description) {
  const appears = description && (field.hidden || field.ariaLabel !== description.label);
  field.hidden = !description;
  if (!description) {
    return;
  }
  place(field, description.box, true);
  setAttribute(field, 'aria-label', description.label);
  field.inputMode = description.prompt ? 'text' : 'decimal';
  field.placeholder = description.prompt ? '' : 'Type a number';
  if (!composing && field.value !== description.value) {
    field.value = description.value;
  }
  if (appears && description.prompt) {
    field.focus({ preventScroll: true });
    field.setSelectionRange(description.selected ? 0 : field.value.length, field.value.length);
  }
}

// The program moves the focus too, for example into a menu. `had` is the element that had it.
function showFocus(id, had) {
  const wanted = root.querySelector(`[data-id="${id}"]`);
  const lostByMoving = wanted === had && document.activeElement !== had;
  if ((id !== focusedId || lostByMoving) && !isDialogOpen()) {
    if (wanted) {
      wanted.focus({ preventScroll: true });
    } else if (focusedId && document.activeElement.dataset.id === focusedId) {
      document.activeElement.blur();
    }
  }
  focusedId = id;
}

// While the picture moves by itself, the elements follow it only a few times a second.
export function updateElements(still, followsInput) {
  if (still || followsInput || performance.now() > updatedMs + MOVING_UPDATE_MS) {
    const frame = describeFrame();
    const had = document.activeElement;
    updatedMs = performance.now();
    showItems(frame.items);
    showField(frame.field);
    showFocus(frame.focused, had);
    setText(notice, frame.notice);
    setAttribute(root, 'role', frame.overlay ? 'dialog' : '');
    setAttribute(root, 'aria-label', frame.overlay);
    document.documentElement.classList.toggle('light', frame.light);
  }
  setAttribute(main, 'data-state', still ? 'still' : 'moving');
}

export function startElements() {
  root.addEventListener('focusin', ({ target }) => {
    focusedId = target.dataset.id;
    call('focus', focusedId ?? '');
  });
  // A screen reader sends a click with no pointer. pointer.js handles the other clicks.
  root.addEventListener('click', ({ target, detail, pointerType }) => {
    if (target.dataset.id && detail === 0 && !pointerType) {
      call('activate', target.dataset.id);
    }
  });
  field.addEventListener('input', () => call('set_field', field.value));
  field.addEventListener('compositionstart', () => (composing = true));
  field.addEventListener('compositionend', () => (composing = false));
}
