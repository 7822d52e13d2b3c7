// Unpacks the program and its files, starts it, and connects it to the page.
import { fromBase64, inflate } from './bytes.js';
import { startElements, updateElements } from './elements.js';
import { downloadLater, pick, startDownloads, startFiles } from './files.js';
import { startKeyboard } from './keyboard.js';
import { share, showAddress, startLinks } from './links.js';
import { copy, showDialog } from './messages.js';
import { startPointer } from './pointer.js';
import { call, load, onFileChange, onFrame, runLoop, writeFile } from './program.js';
import { drawText, setFullScreen, showPixels, startScreen } from './screen.js';
import { DATA_FOLDER, readDataFolder, startStorage, storeChange } from './storage.js';

// The archive is one line of JSON, and then the contents of the files that it lists. The first
// file is the program. tools/web/bundle.mjs makes it.
async function unpackArchive() {
  const pieces = [...document.getElementById('pieces').children];
  const bytes = await inflate(pieces.map((piece) => fromBase64(piece.dataset.bytes)));
  let at = bytes.indexOf(10) + 1;
  const { course, files } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  return { course, files: files.map(([path, size]) => [path, bytes.subarray(at, (at += size))]) };
}

function showState(title, address, fullScreen) {
  showAddress(address);
  if (document.title !== title) {
    document.title = title;
  }
  setFullScreen(fullScreen);
}

function openTab(address) {
  const isWeb = /^https?:\/\//.test(address);
  if (isWeb) {
    open(address, '_blank', 'noopener,noreferrer');
  }
  return isWeb;
}

function fileChanged(path, exists) {
  if (path.startsWith(`${DATA_FOLDER}/`)) {
    storeChange(path, exists);
  } else if (exists) {
    downloadLater(path);
  }
}

function reportCrash(error) {
  if (error instanceof WebAssembly.RuntimeError || error?.name === 'ExitStatus') {
    showDialog('acklab has stopped, perhaps because it needed too much memory. Please reload the page.');
  }
}

async function start() {
  const { course, files } = await unpackArchive();
  const page = { runLoop, copy, openTab, showPixels, showState, drawText, share, startDownloads, pick };
  await load(files.shift()[1], page);
  files.forEach((file) => writeFile(...file));
  readDataFolder();
  onFileChange(fileChanged);
  if (!call('start', DATA_FOLDER, course)) {
    throw new Error('its fonts cannot be read');
  }
  document.getElementById('loading').remove();
  startScreen();
  onFrame(updateElements);
  startElements();
  startPointer();
  startKeyboard();
  startFiles();
  await startLinks();
  startStorage();
}

addEventListener('error', (event) => reportCrash(event.error));
addEventListener('unhandledrejection', (event) => reportCrash(event.reason));
start().catch((error) => {
  showDialog(`acklab cannot start. It needs a browser from 2023 or later. The error is: ${error.message}`);
  throw error;
});
