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
const REACH = 150;

interface Press {
  start: PointerEvent;
  target: Target | undefined;
  isDrag: boolean;
}

/** Keeps the hand on the upright plane that it grabbed in, and short of any scenery. */
function lead(game: Game, ray: Ray, first: Ray, { point }: Target): void {
  const facing = first.direction
    .clone()
    .setY(0.1 * first.direction.y)
    .normalize();
  const plane = new Plane().setFromNormalAndCoplanarPoint(facing, new Vector3().copy(point));
  const distance = Math.min(ray.distanceToPlane(plane) ?? REACH, REACH);
  const scenery = game.simulation.castScenery(ray, distance);
  ray.at(scenery ? scenery.distance - 0.3 : distance, game.hand.goal);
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
    if (press.isDrag && target?.figure) lead(game, view.rayAt(event), view.rayAt(start), target);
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
