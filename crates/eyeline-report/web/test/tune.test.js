// Tunes scenarios as a designer would, against the real command.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { sliderRange } from '../src/tune-slider.js';
import { drawn, eyeline, folder, near, open, painted, save, traced } from './browser.js';

const command = process.env.EYELINE ?? fileURLToPath(new URL('../../../../target/debug/eyeline', import.meta.url));
const read = (name) => readFileSync(join(folder, name), 'utf8');

// `open` starts from a report.
save({ 'empty.ron': '(duration: 1)' });
eyeline('simulate', 'empty.ron', '--report', 'report');

async function settled(page) {
  await page.waitForSelector('body:not(.measuring) .setting');
  await drawn(page);
}

/** Serves the first of `files`, and opens its page. A request to anywhere else fails the test. */
async function tune(t, files, options = {}) {
  save(files);
  const server = spawn(command, ['tune', Object.keys(files)[0], '--no-open'], { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  const page = await open(t, null, { offline: false, ...options }).finally(() => t.after(() => server.kill()));
  const [address] = await once(createInterface(server.stdout), 'line');
  const faults = [];
  page.removeAllListeners('request').removeAllListeners('console');
  page.on('request', (request) => request.url().startsWith(new URL(address).origin) || /^(data|blob):/.test(request.url()) || faults.push(request.url()));
  page.on('console', (message) => message.type() === 'error' && !message.text().includes('409') && faults.push(message.text()));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(address);
  await settled(page);
  return page;
}

const control = (page, role, name) => page.getByRole(role, { name, exact: true });
const pressSave = (page) => page.locator('#save').click();
const saved = (page) => page.locator('.saved').waitFor().then(() => settled(page));

/** The numbers that a plot shows at the cursor: the saved one, if it differs, and the new one. */
async function readout(page, channel) {
  const text = await page.locator('.plot', { has: page.getByText(channel, { exact: true }) }).locator('.readouts').innerText();
  return text.replaceAll('−', '-').match(/-?[\d.]+/g).map(Number);
}

const CHASE = `// A chase.\r
(\r
  duration: 2,\r
  targets: {"t": Path(points: [(0, (0, 0, 0)), (2, (4, 0, -1))])},\r
  cameras: {\r
    "c": Orbit(\r
      target: "t",\r
      radius: 3, // room for the sword\r
    ),\r
  },\r
  expect: [Always(value: "c.z", max: 4)],\r
)`;

test('a dragged slider shows its motion over the old, and saving keeps that motion', async (t) => {
  const page = await tune(t, { 'drag.ron': CHASE });
  assert.equal(await page.locator('#verdict').innerText(), 'its expectation holds');
  const { x, y, width, height } = await control(page, 'slider', 'c.radius').boundingBox();
  await page.mouse.move(x + 0.2 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.45 * width, y + height / 2, { steps: 12 });
  await page.mouse.up();
  await settled(page);

  const radius = Number(await control(page, 'textbox', 'c.radius').inputValue());
  assert.ok(radius > 6 && radius < 12, String(radius));
  assert.deepEqual(await readout(page, 'c.z'), [3, radius]);
  assert.ok((await painted(page, '#scene', 'before')).count > 20);
  assert.match(await page.locator('#summary').innerText(), /expected always at most 4/);
  assert.equal(await page.locator('#verdict').innerText(), '1 failed');
  assert.equal(read('drag.ron'), CHASE);

  await control(page, 'switch', 'c.collision').check();
  await control(page, 'switch', 'c.collision.avoid').check();
  await pressSave(page);
  await saved(page);
  assert.match(await page.locator('#status').innerText(), /eyeline simulate drag\.ron --accept/);
  assert.equal(read('drag.ron'), CHASE.replace('radius: 3', `radius: ${radius}`).replace('sword', 'sword\r\n      collision: (avoid: ()),'));
  near(traced('drag.ron', 0)['c.z'], radius, 1e-4);
  assert.deepEqual(await readout(page, 'c.z'), [radius]);
  assert.ok(await page.locator('#save').isDisabled());
});

test('a bad value has its message and stops a save, until it is undone', async (t) => {
  const page = await tune(t, { 'bad.ron': CHASE });
  // On the way, it is the saved value several times.
  await control(page, 'textbox', 'c.height').selectText();
  await page.keyboard.type('-0.05');
  await control(page, 'textbox', 'c.radius').fill('-2');
  await settled(page);
  const row = page.locator('div.setting', { has: control(page, 'slider', 'c.radius') });
  assert.match(await row.innerText(), /must be more than 0, not -2[^]*with this distance\. Default\s4/);
  assert.ok(await page.locator('#save').isDisabled());
  assert.deepEqual(await readout(page, 'c.y'), [0, -0.05]);

  await page.locator('#among').selectOption('changed');
  assert.equal(await page.locator('#settings').getByRole('slider').count(), 2);
  await control(page, 'button', 'Undo c.radius').click();
  await settled(page);
  assert.equal(await page.locator('#save:enabled').innerText(), 'Save 1');
  await page.locator('#undo-all').click();
  assert.equal(await control(page, 'textbox', 'c.height').inputValue(), '0');
  assert.ok(await page.locator('#save').isDisabled());
});

test('a shared value changes every part that has it, and changes outlast an edit of the file', async (t) => {
  const page = await tune(t, {
    'two.ron': '(duration: 1, cameras: {"<i>": Orbit(from: "shared.ron"), "b": Orbit(from: "shared.ron")})',
    'shared.ron': '(radius: 3)',
  });
  await page.locator('#search').fill('centre that it starts');
  await control(page, 'slider', 'b.radius').fill('9');
  await control(page, 'slider', '<i>.radius').fill('5');
  await settled(page);
  assert.equal(await control(page, 'textbox', 'b.radius').inputValue(), '5');
  assert.match(await page.locator('#settings').innerText(), /Through shared\.ron it is also <i>\.radius/);
  assert.deepEqual(await readout(page, 'b.z'), [3, 5]);

  save({ 'shared.ron': '(radius: 2, height: 1)' });
  await pressSave(page);
  await page.getByText('Nothing was saved. shared.ron has changed').waitFor();
  await Promise.all([page.waitForEvent('load'), control(page, 'button', 'Reload and keep my changes').click()]);
  await settled(page);
  assert.deepEqual(await readout(page, 'b.z'), [2, 5]);
  await pressSave(page);
  await saved(page);
  assert.equal(read('shared.ron'), '(radius: 5, height: 1)');
});

test('on a phone, the pictures stay in view beside the last setting, and a preset gives its defaults', async (t) => {
  const text = '(duration: 1, cameras: {"c": Orbit()}, characters: {"a": (look_at: "c")})';
  const page = await tune(t, { 'phone.ron': text }, { viewport: { width: 375, height: 700 }, isMobile: true, hasTouch: true });
  await page.locator('#search').fill('a.gaze');
  await control(page, 'combobox', 'a.gaze.preset').selectOption('Shy');
  await page.getByText('With 0 it never blinks. Default 20.').waitFor();
  await control(page, 'slider', 'a.gaze.watched_within').tap();
  await settled(page);
  const panel = await page.locator('#panel').boundingBox();
  for (const view of ['#scene', '#through', '#face']) {
    const { x, y, width, height } = await page.locator(view).boundingBox();
    assert.ok(x >= 0 && x + width <= 375 && y >= 0 && y + height <= panel.y && height > 100, view);
  }
  assert.equal(await page.locator('#settings').evaluate((it) => it.scrollWidth - it.clientWidth), 0);
  await pressSave(page);
  await saved(page);
  assert.match(read('phone.ron'), /\(look_at: "c", gaze: \(preset: Shy, watched_within: \d+\)\)/);
});

test('a slider reaches its value, keeps to the rules and has fine steps', () => {
  for (const unit of ['s', 'm', 'deg', 'Hz']) {
    for (const [min, max] of [[null, null], [0, null], [1e-6, null], [0.01, 1e6], [-90, 90], [0, 0.95], [1, 100]]) {
      for (const value of [-1e4, -15, 0, 0.025, 0.9, 1.1, 4, 300, 1e4].filter((it) => it >= (min ?? it) && it <= (max ?? it))) {
        const range = sliderRange({ unit, min, max, is_whole: false }, value, value);
        const steps = (range.max - range.min) / range.step;
        const holds = range.min - range.step <= value && value <= range.max && range.min >= (min ?? -Infinity) && range.max <= (max ?? Infinity);
        assert.ok(holds && steps >= 90 && steps <= 1000, JSON.stringify({ unit, value, range }));
      }
    }
  }
});
