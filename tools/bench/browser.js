// Plays programs in Chromium with their sound on, and prints, as JSON, how each kept up.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { chromium } from 'playwright-core';

const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
const DIST = join(import.meta.dirname, '../../dist');
const [executablePath, seconds, ...programs] = process.argv.slice(2);

const server = createServer((request, response) => {
  const name = decodeURIComponent(new URL(request.url, 'http://127.0.0.1').pathname.slice(1));
  const program = programs[Number(name)];
  const page =
    program && `<script src="element.js"></script><tercet-player paused src="${basename(program)}"></tercet-player>`;
  const built = [join(DIST, name), join(DIST, 'web', name)].filter((path) => path.startsWith(DIST));
  const file = programs.find((path) => basename(path) === name) ?? built.find(existsSync);
  const type = page ? 'text/html' : name.endsWith('.js') ? 'text/javascript' : 'application/octet-stream';
  response.writeHead(page || file ? 200 : 404, { 'Content-Type': type }).end(page ?? (file && readFileSync(file)));
});

/** In the page. All compiling is done within a slice, which is never longer than one of the guest's frames. */
async function play(seconds) {
  const player = document.querySelector('tercet-player');
  const { executor, clock } = player.session.processor;
  const run = executor.run.bind(executor);
  let longestSlice = 0;
  executor.run = () => {
    const start = performance.now();
    run();
    longestSlice = Math.max(longestSlice, performance.now() - start);
  };
  const [start, firstCycle] = [performance.now(), clock.now];
  player.play();
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  // A notice means that the program has stopped, or that part of its sound is missing.
  if (player.deck.notice) throw new Error(player.deck.notice.text);
  return { longestSlice, pace: (clock.now - firstCycle) / clock.hz / ((performance.now() - start) / 1000) };
}

await once(server.listen(0, '127.0.0.1'), 'listening');
const browser = await chromium.launch({
  executablePath,
  args: [...FLAGS, '--autoplay-policy=no-user-gesture-required'],
});
try {
  const results = [];
  for (const [index, program] of programs.entries()) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/${index}`);
    await page.waitForFunction(() => document.querySelector('tercet-player').session);
    // A page is silent until it has been touched.
    await page.keyboard.press('Shift');
    await page.locator('tercet-player canvas').click({ force: true });
    results.push({ name: basename(program), ...(await page.evaluate(play, Number(seconds))) });
    await page.close();
  }
  console.log(JSON.stringify(results));
} finally {
  await browser.close();
  server.close();
}
