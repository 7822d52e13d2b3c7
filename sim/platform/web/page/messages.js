// The page's own messages, and the clipboard. Text only ever goes in as `textContent` or `value`.

const dialog = document.querySelector('dialog');
const warning = document.getElementById('warning');

warning.querySelector('button').addEventListener('click', () => (warning.hidden = true));

// A bar below the program, which stays until it is closed. With no text, the bar is removed.
export function showWarning(text) {
  const paragraph = warning.querySelector('p');
  if (paragraph.textContent !== text) {
    warning.hidden = !text;
    paragraph.textContent = text;
  }
}

export function showDialog(text, toCopy = '') {
  const area = dialog.querySelector('textarea');
  dialog.querySelector('p').textContent = text;
  area.hidden = !toCopy;
  area.value = toCopy;
  if (!dialog.open) {
    dialog.showModal();
  }
  area.select();
}

export const isDialogOpen = () => dialog.open;

// Returns whether the browser allowed it. It does not on a page that comes by plain HTTP.
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    showDialog('Your browser does not let acklab use the clipboard. Please copy this yourself.', text);
    return false;
  }
}
