// The C functions that JavaScript implements. Most convert their arguments, and call the function
// that page/main.js has put in `Module.page`.
addToLibrary({
  // It returns at once. The browser runs the loop.
  main_loop_run: (step, context) => Module.page.runLoop(() => {{{ makeDynCall('ii', 'step') }}}(context)),

  clipboard_write: (text) => Module.page.copy(UTF8ToString(text)),
  browser_open: (address) => Module.page.openTab(UTF8ToString(address)),

  page_show_pixels: (rgba, width, height, top, bottom) => {
    const bytes = new Uint8ClampedArray(HEAPU8.buffer, rgba, width * height * 4);
    Module.page.showPixels(new ImageData(bytes, width, height), top, bottom);
  },
  page_show_state: (title, address, fullScreen) =>
    Module.page.showState(UTF8ToString(title), UTF8ToString(address), !!fullScreen),
  page_draw_text: (text, bold, size, mask, width) =>
    Module.page.drawText(UTF8ToString(text), bold, size, HEAPU8.subarray(mask), width),
  page_share: (place, json) => Module.page.share(UTF8ToString(place), UTF8ToString(json)),
  page_start_downloads: () => Module.page.startDownloads(),
  page_pick: (kind) => Module.page.pick(kind),

  // There is no terminal to ask for its width.
  __syscall_ioctl: () => -{{{ cDefs.ENOTTY }}},

  page_try_lock: (descriptor) => {
    const stream = FS.getStream(descriptor);
    stream.locked = !FS.streams.some((other) => other?.locked && other.path === stream.path);
    return stream.locked;
  },
  page_try_lock__deps: ['$FS'],
});
