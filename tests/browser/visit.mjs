// Visits the web example in any browser, with the calls that Playwright and Puppeteer share.
import { MINILM } from '../../examples/models/minilm.mjs';
import { listen, startHub } from '../models/mock-hub.mjs';
import { TINY_BERT } from '../models/tiny-bert.mjs';
import { until } from '../models/until.mjs';

/** A new origin, and so an empty cache, for the demo. Its pages take the mock for the hub. */
async function startSite(t, address, hub) {
  const site = { answers: {} };
  site.origin = await listen(t, async (request, response) => {
    const answer = site.answers[request.url.split('/').at(-1)];
    if (answer) return answer(response);
    const original = await fetch(new URL(request.url, address));
    const body = (await original.text())
      .replaceAll('https://huggingface.co', hub.origin)
      .replaceAll('https://*.hf.co', hub.storage);
    response.writeHead(original.status, Object.fromEntries(original.headers)).end(body);
  });
  return site;
}

/** A blank tab until the test `t` ends, with `files` as the model on the hub. */
export async function visit(t, { address, browser, reloads = 0 }, files = TINY_BERT) {
  const page = await browser.newPage();
  t.after(() => page.close());
  const hub = await startHub(t, MINILM, files);
  const site = await startSite(t, address, hub);

  /** The texts that can be seen in the elements that match. */
  const read = (selector) =>
    page.evaluate(
      (selector) =>
        [...document.querySelectorAll(selector)]
          .filter((node) => node.checkVisibility({ visibilityProperty: true }))
          .map((node) => node.textContent),
      selector,
    );

  /** Opens a page, and waits for its engine. */
  async function open(name = '', spare = reloads) {
    await page.goto(`${site.origin}/examples/web/${name}`);
    try {
      await until(
        async () => (await read('#engine')).join(),
        /Kernels/,
        spare ? 10_000 : undefined,
      );
    } catch (error) {
      if (!spare) throw error;
      t.diagnostic('The worker did not answer, so the page was loaded again.');
      await open(name, spare - 1);
    }
  }

  return {
    page,
    hub,
    site,
    read,
    open,
    see: (selector, pattern) => until(async () => (await read(selector)).join('\n'), pattern),
    resize: (size) => (page.setViewportSize ?? page.setViewport).call(page, size),

    /** Sets a field, and gives what is seen of `watched` before the worker can have answered. */
    fill: (selector, value, watched = ':not(*)') =>
      page.evaluate(
        ([selector, value, watched]) => {
          const field = Object.assign(document.querySelector(selector), { value });
          for (const type of ['input', 'change']) field.dispatchEvent(new Event(type));
          return [...document.querySelectorAll(watched)]
            .filter((node) => node.checkVisibility({ visibilityProperty: true }))
            .map((node) => node.textContent.trim())
            .join('');
        },
        [selector, value, watched],
      ),

    /** Gives the file picker these bytes, by name. */
    pick: (picked) =>
      page.evaluate(
        (entries) => {
          const transfer = new DataTransfer();
          for (const [name, bytes] of entries)
            transfer.items.add(new File([new Uint8Array(bytes)], name));
          const picker = Object.assign(document.querySelector('[type=file]'), {
            files: transfer.files,
          });
          picker.dispatchEvent(new Event('change'));
        },
        Object.entries(picked).map(([name, bytes]) => [name, [...bytes]]),
      ),
  };
}
