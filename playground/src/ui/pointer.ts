// A click fires. A drag that starts on a figure carries it, and any other turns the camera.

import { Plane, Vector3 } from "three";
import type { Ray } from "three";
import { BLAST } from "../game/game.js";
import type { Game, Target } from "../game/game.js";
import type { View } from "../view/view.js";
import { input } from "./dom.js";

/** A press that moves farther than this many pixels is a drag. */
const SLOP = 5;
/** The farthest from the camera that a figure is carried, in metres. */
const REACH = 80;
/** How high it is carried, in metres. Its feet then clear the rails. */
const LIFT = 2.6;
const STREET = new Plane(new Vector3(0, 1, 0), 0);

interface Press {
  start: PointerEvent;
  target: Target | undefined;
  isDrag: boolean;
}

/** Has the hand go over the place that the pointer is on, so that a figure drops there when it is let go. */
function lead(game: Game, ray: Ray): void {
  // The pool counts as level with the street, since that is where its water seems to be.
  const street = Math.min(ray.distanceToPlane(STREET) ?? REACH, REACH);
  const scenery = game.simulation.castScenery(ray, street);
  ray.at(scenery ? scenery.distance - 0.3 : street, game.hand.goal).y += LIFT;
}

export function bindPointer(game: Game, view: View): void {
  const { canvas } = view;
  let press: Press | undefined;

  // Captured, so that it comes before the camera's own listener.
  const down = (event: PointerEvent): void => {
    if (event.target !== canvas || event.button !== 0) return;
    if (press) press.isDrag = true;
    if (!event.isPrimary) return;
    press = { start: event, target: game.aim(view.rayAt(event)), isDrag: false };
    view.controls.enabled = !press.target?.figure;
    canvas.setPointerCapture(event.pointerId);
  };
  window.addEventListener("pointerdown", down, { capture: true });

  canvas.addEventListener("pointermove", (event) => {
    if (press?.start.pointerId !== event.pointerId) return;
    const { start, target } = press;
    if (
      !press.isDrag &&
      Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SLOP
    ) {
      press.isDrag = true;
      if (target?.figure && game.figures.includes(target.figure)) {
        game.hand.grab(target.figure, target.part, target.point);
        canvas.classList.add("holding");
      }
    }
    if (press.isDrag && target?.figure) lead(game, view.rayAt(event));
  });

  const up = (event: PointerEvent): void => {
    if (press?.start.pointerId !== event.pointerId) return;
    const { start, target, isDrag } = press;
    [press, view.controls.enabled, view.isStale] = [undefined, true, true];
    game.hand.letGo();
    canvas.classList.remove("holding");
    if (isDrag || !target || event.type === "pointercancel") return;
    if (input("bomb").checked) {
      game.blast(target.point);
      view.flashes.show(target.point, 0.6 * BLAST.radius, 0xffb347, game.time);
    } else {
      game.shoot(target, view.rayAt(start).direction);
      view.flashes.show(target.point, 0.3, 0xfff2b0, game.time);
    }
  };
  canvas.addEventListener("pointerup", up);
  canvas.addEventListener("pointercancel", up);
}
