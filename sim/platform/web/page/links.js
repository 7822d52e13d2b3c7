// The address after the "#", the browser's history, and the links that Share makes.
import { TooLarge, deflate, fromBase64, inflate, toBase64 } from './bytes.js';
import { field } from './elements.js';
import { newFolder } from './files.js';
import { copy, showDialog } from './messages.js';
import { call, writeFile } from './program.js';

const MOST_LINK_LENGTH = 100000;
const MOST_SHARED_BYTES = 4 << 20;
const DAMAGED =
  'This link is damaged, so acklab cannot open it. A chat or mail program may have shortened it. ' +
  'Ask the sender for the whole link, or for the file.';
const TOO_LARGE = 'This link holds more than acklab opens from a link. Ask the sender for the file.';

let shown; // the program's own address for what it shows
let following = 0; // how many addresses are being followed; meanwhile, the history does not change
let shared; // the latest link that carried a file: its `data`, its `address`, and what it `opened`

const currentAddress = () => location.hash.slice(1);

// A screen that came from a link keeps that link's data in the address, so that a reload finds it.
function fullAddress(address) {
  const lessonOf = (text) => new URLSearchParams(text).get('lesson');
  if (shared && address === shared.opened) {
    return shared.address;
  }
  const inSharedLesson = shared && lessonOf(address) && lessonOf(address) === lessonOf(shared.opened);
  return inSharedLesson ? `${address}&share=${shared.data}` : address;
}

function writeHistory(method) {
  const address = fullAddress(shown);
  if (address !== currentAddress()) {
    history[method](null, '', address ? `#${address}` : location.pathname + location.search);
  }
}

export function showAddress(address) {
  if (address !== shown) {
    shown = address;
    if (!following) {
      shared = fullAddress(address) === address ? undefined : shared;
      writeHistory('pushState');
    }
  }
}

class DamagedLink extends Error {}

function wholeNumber(parameters, name) {
  const text = parameters.get(name) ?? '0';
  if (!/^\d{1,15}$/.test(text)) {
    throw new DamagedLink();
  }
  return Number(text);
}

// Returns the path of the file that the link carries.
async function unpack(data, name) {
  if (data.length > MOST_LINK_LENGTH) {
    throw new TooLarge();
  }
  try {
    const packed = fromBase64(data.replaceAll('-', '+').replaceAll('_', '/'));
    const path = `${newFolder()}/link/${name.replace(/[/\0]/g, '-').slice(0, 200)}.json`;
    writeFile(path, await inflate([packed], MOST_SHARED_BYTES));
    return path;
  } catch (error) {
    throw error instanceof TooLarge ? error : new DamagedLink();
  }
}

// Returns false if the program must first ask about unsaved work.
async function goTo(address) {
  const parameters = new URLSearchParams(address);
  const lesson = parameters.get('lesson');
  const data = parameters.get('share');
  const page = Math.min(wholeNumber(parameters, 'page'), 1e9);
  if (data !== null) {
    const moment = [wholeNumber(parameters, 'event'), wholeNumber(parameters, 'at')];
    const path = await unpack(data, lesson || 'shared');
    const arrived = lesson
      ? call('go_to_shared_lesson', path, page)
      : call('go_to_shared_moment', path, ...moment);
    shared = arrived && shown ? { data, address, opened: shown } : shared;
    return arrived;
  }
  if (parameters.has('event') || parameters.has('at')) {
    throw new DamagedLink();
  }
  const arrived = lesson
    ? call('go_to_lesson', lesson, page)
    : call(address === 'sandbox' ? 'go_to_sandbox' : 'go_home');
  shared = arrived ? undefined : shared;
  return arrived;
}

async function follow(address) {
  let arrived = true;
  following++;
  try {
    arrived = await goTo(address);
  } catch (error) {
    if (!(error instanceof TooLarge || error instanceof DamagedLink)) {
      throw error;
    }
    showDialog(error instanceof TooLarge ? TOO_LARGE : DAMAGED);
  } finally {
    following--;
  }
  // If the screen could not change, it gets a new entry, so that Back can be tried again.
  shown ??= '';
  writeHistory(arrived ? 'replaceState' : 'pushState');
}

// The data comes last, so a link that is cut short always fails its checksum.
export async function share(place, json) {
  const packed = toBase64(await deflate([json]));
  const data = packed.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  if (data.length > MOST_LINK_LENGTH || new Blob([json]).size > MOST_SHARED_BYTES) {
    showDialog('This is too large for a link. Save it in the sandbox, and send the file instead.');
  } else if (await copy(`${location.href.split('#')[0]}#${place}${json && `&share=${data}`}`)) {
    call('notice', 'The link is on the clipboard.');
  }
}

// A link to a copy of the page on someone else's disk opens when it is pasted on this one.
function paste(event) {
  const link = /#((lesson|event)=\S+)\s*$/.exec(event.clipboardData.getData('text/plain'));
  if (link && event.target !== field) {
    location.hash = link[1];
  }
}

export function startLinks() {
  addEventListener('hashchange', () => follow(currentAddress()));
  document.addEventListener('paste', paste);
  return follow(currentAddress());
}
