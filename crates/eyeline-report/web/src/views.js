// The three pictures: the scene, the view through a camera, and a face.
import { drawHead, headBasis } from './head.js';
import { drawMeshes } from './meshes.js';
import { cornersOf } from './order.js';
import { UPRIGHT, add, clamp, distance, roundStep, toLocal, toWorld, turned } from './space.js';
import { blank } from './theme.js';
import { Viewer } from './viewer.js';
import { drawBody, drawCamera, drawGaze, drawGround, drawThings, labeller } from './world.js';

/** @import { Part, Run } from './run.js' */
/** @import { Basis, Vector } from './space.js' */
/** @import { Theme } from './theme.js' */

/** @typedef {{run: Run, theme: Theme, time: number, parts: Part[], ghosts: Part[]}} Moment */

/** Paths are drawn for this many seconds either side of the cursor. */
const TRAIL = 30;
/** Of the scene's picture, one metre from the eye. */
const HALF_HEIGHT = 0.25;

/** The view of the whole scene, which the reader can turn and zoom. */
export class Overview {
  /** @param {Run} run */
  constructor(run) {
    const feet = run.partsAt(0).filter(({ kind }) => kind === 'character').map((it) => add(it.position, it.basis[1], -it.height));
    this.points = [...run.names.flatMap((name) => run.path(run.after, name, 0, Infinity, 100)), ...feet];
    const ends = [Math.min, Math.max].map((pick) => [0, 1, 2].map((axis) =>
      this.points.reduce((end, point) => pick(end, point[axis]), this.points[0]?.[axis] ?? 0)));
    const [low, high] = /** @type {Vector[]} */ (ends);
    this.center = add(low, add(high, low, -1), 0.5);
    this.radius = Math.max(distance(low, high) / 2, 1);
    this.floor = low[1] > 5 ? low[1] : 0;
    // A floor or a long wall would push the action into the distance.
    const isNear = (/** @type {Vector} */ corner) => distance(corner, this.center) < 1.1 * this.radius + 1;
    this.points.push(...run.solidsAt(0).flatMap(cornersOf).filter(isNear));
    // It looks across the longer side, so that the scene fills a wide picture.
    this.yaw = high[2] - low[2] > high[0] - low[0] ? 72 : 18;
    this.pitch = -34;
    this.zoom = 1;
  }

  /** @param {number} yaw @param {number} pitch */
  turn(yaw, pitch, zoom = 1) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -90, 30);
    this.zoom = clamp(this.zoom * zoom, 0.05, 200);
  }

  /** The nearest place from which every path is in view. @param {Basis} basis @param {number} aspect */
  fit(basis, aspect) {
    const locals = this.points.map((point) => toLocal(basis, add(point, this.center, -1)));
    const margin = 0.45 + this.radius * 0.1;
    const [across, upward] = [aspect * HALF_HEIGHT, HALF_HEIGHT].map((slope, axis) => {
      const [low, high] = [-1, 1].map((side) => locals.reduce((most, it) => Math.max(most, side * it[axis] + it[2] * slope), -Infinity));
      return { middle: (high - low) / 2, away: ((high + low) / 2 + margin) / slope };
    });
    return { center: toWorld(basis, [across.middle, upward.middle, 0], this.center), away: Math.max(across.away, upward.away, 4) };
  }

  /** @param {HTMLCanvasElement} canvas @param {Moment} moment @param {string} followed */
  draw(canvas, { run, theme, time, parts, ghosts }, followed) {
    const { pen, width, height } = blank(canvas);
    const [basis, aspect] = [turned(this.yaw, this.pitch), width / height];
    const subject = parts.find(({ name }) => name === followed);
    const { center, away: unzoomed } = subject ? { center: subject.position, away: 14 } : this.fit(basis, aspect);
    const away = unzoomed / this.zoom;
    const eye = { position: add(center, basis[2], away), basis, lens: { aspect, halfHeight: HALF_HEIGHT, near: away / 100, isFlat: false } };
    const viewer = new Viewer(pen, [width / 2, height / 2], height, eye);
    const step = roundStep(away / 28);
    const standing = drawGround(viewer, theme, run.solidsAt(time), [center[0], this.floor, center[2]], step);
    const top = subject?.position[1] ?? parts.reduce((most, { position }) => Math.max(most, position[1]), -Infinity);
    drawMeshes(viewer, theme, run.meshesAt(time), top + 0.5);
    drawThings(viewer, theme, standing, parts, 0.5);

    const frustum = away / 24;
    const path = (/** @type {Run['after']} */ motion, /** @type {string} */ name, /** @type {number} */ from, /** @type {number} */ to) =>
      run.path(motion, name, from, to, clamp(Math.floor(4000 / parts.length), 20, 900));
    for (const ghost of ghosts) {
      if (!run.before) break;
      const [ink, trail] = [{ stroke: theme.before, width: 1.5, isDashed: true }, path(run.before, ghost.name, time - TRAIL, time + TRAIL)];
      // Nothing is known between the rows of a thinned snapshot, so they are not joined.
      if (run.before.stride > 1) viewer.dots(trail, 1.2, { fill: theme.before });
      else viewer.lines([trail], ink);
      if (ghost.kind === 'camera') drawCamera(viewer, ghost, frustum, ink);
      else if (ghost.kind === 'character') drawGaze(viewer, ghost, run.before.names, parts, ink);
      else viewer.dots([ghost.position], 6, { stroke: theme.before, width: 1.5 });
    }
    for (const part of parts) {
      const ink = { stroke: theme.hue(part.hue), width: 1.5 };
      viewer.lines([path(run.after, part.name, time, time + TRAIL)], { ...ink, alpha: 0.35 });
      viewer.lines([path(run.after, part.name, time - TRAIL, time)], { ...ink, width: 2 });
      viewer.lines([[part.position, [part.position[0], this.floor, part.position[2]]]], { stroke: ink.stroke, alpha: 0.25 });
      if (part.kind === 'camera') drawCamera(viewer, part, frustum, ink);
      else if (part.kind === 'character') drawGaze(viewer, part, run.after.names, parts, ink);
    }
    parts.forEach(labeller(viewer, theme));
    [pen.textAlign, pen.fillStyle] = ['left', theme.quiet];
    pen.fillText(`grid ${Number(step.toPrecision(1))} m`, 8, height - 8);
  }
}

/** @type {(canvas: HTMLCanvasElement, moment: Moment, name: string, floor: number) => void} */
export function drawThrough(canvas, { run, theme, time, parts, ghosts }, name, floor) {
  const camera = parts.find((part) => part.name === name);
  if (!camera) return;
  const { pen, width, height } = blank(canvas);
  const tall = Math.min(height, width / camera.lens.aspect);
  const wide = tall * camera.lens.aspect;
  const [left, top] = [(width - wide) / 2, (height - tall) / 2];
  pen.rect(left, top, wide, tall);
  pen.clip();
  pen.fillStyle = theme.sky;
  pen.fill();
  const viewer = new Viewer(pen, [width / 2, height / 2], tall, camera);
  const [x, y, z] = camera.position;
  const standing = drawGround(viewer, theme, run.solidsAt(time), [x, floor, z], roundStep(Math.max(Math.abs(y - floor) / 4, 1)));
  const others = parts.filter((part) => part.kind !== 'camera' && distance(part.position, camera.position) > 0.01);
  const isHidden = drawMeshes(viewer, theme, run.meshesAt(time));
  drawThings(viewer, theme, standing, others.filter((part) => !isHidden(part.position)), 0.88, labeller(viewer, theme));

  // Where the same things stood in the picture before.
  if (ghosts.length) {
    const was = (/** @type {Part} */ part) => ghosts.find((ghost) => ghost.name === part.name);
    const old = new Viewer(pen, [width / 2, height / 2], tall, was(camera) ?? camera);
    const ink = { stroke: theme.before, width: 1.5, isDashed: true };
    for (const part of others.flatMap((it) => was(it) ?? (was(camera) ? it : []))) {
      if (part.kind === 'character') drawHead(old, part, theme.before);
      else old.dots([part.position], clamp(0.12 * old.scaleAt(part.position), 6, 30), ink);
    }
    // With nothing in the picture to go by, a cross shows where it aimed.
    if (was(camera) && !others.some((part) => viewer.project(part.position))) {
      const ahead = add(old.eye.position, old.eye.basis[2], -(camera.value('distance') || 10));
      const reach = 7 / viewer.scaleAt(ahead);
      viewer.lines([0, 1].map((axis) => [-reach, reach].map((by) => add(ahead, old.eye.basis[axis], by))), { stroke: theme.before, width: 1.5 });
    }
  }
  const thirds = [1, 2].flatMap((x) => [1, 2].map((y) => `M${left + (wide * x) / 3 - 4} ${top + (tall * y) / 3}h8m-4 -4v8`));
  viewer.paint(new Path2D(thirds.join('')), { stroke: theme.quiet, alpha: 0.5 });
  viewer.paint(new Path2D(`M${width / 2 - 6} ${height / 2}h12m-6 -6v12`), { stroke: theme.text, alpha: 0.7 });
}

/** From in front of its body, so that the head is seen to turn. @type {(canvas: HTMLCanvasElement, moment: Moment, name: string) => void} */
export function drawFace(canvas, { run, theme, parts, ghosts }, name) {
  const [part, ghost] = [parts, ghosts].map((list) => list.find((it) => it.name === name));
  if (!part) return;
  const { pen, width, height } = blank(canvas);
  const lens = { aspect: width / height, halfHeight: 0.12 * Math.max(1, (0.8 * height) / width), near: 0.1, isFlat: false };
  /** @type {import('./viewer.js').Eye} */
  const eye = { position: [0, -0.03, -1.3], basis: turned(180, 0), lens };
  const viewer = new Viewer(pen, [width / 2, height / 2], height, eye);
  /** @type {(part: Part) => Part} */
  const seated = (part) => ({ ...part, position: [0, 0, 0], basis: UPRIGHT, height: 1.6 });
  // The head turns about the top of the neck, not about the eyes.
  const onNeck = (/** @type {Part} */ part) =>
    ({ ...seated(part), position: toWorld(headBasis(seated(part)), [0, 0.05, -0.09], [0, -0.05, 0.09]) });
  drawBody(viewer, seated(part), theme.hue(part.hue));
  drawHead(viewer, onNeck(part));
  if (ghost) {
    drawHead(viewer, onNeck(ghost), theme.before);
    // An outline shows how far apart they are, and a whole face how it looked.
    const frame = new Path2D();
    frame.roundRect(width - 86, height - 96, 80, 90, 6);
    viewer.paint(frame, { fill: theme.sky, stroke: theme.before, width: 1.5 });
    drawHead(new Viewer(pen, [width - 46, height - 51], 100, { ...eye, position: [0, 0, -1.3], lens: { ...lens, halfHeight: 0.1 } }), onNeck(ghost));
  }
  const attended = run.after.names[part.value('attending')];
  pen.fillStyle = theme.quiet;
  if (attended !== undefined) pen.fillText(`${part.value('eye_contact') ? 'eye contact with' : 'attends to'} ${attended}`, 8, 16);
}
