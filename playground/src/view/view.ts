// The camera, the light and the renderer.

import type { Vec3 } from "ragdoll-wasm";
import {
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  MathUtils,
  NeutralToneMapping,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Ray } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Game } from "../game/game.js";
import { FiguresView } from "./figures.js";
import { Flashes } from "./flashes.js";
import { LinesView } from "./lines.js";
import { StreetView } from "./street.js";

const SKY = 0xd5e3ea;
const TOWARD_SUN = new Vector3(-0.62, 0.72, 0.42).normalize();
const HOME = { eye: new Vector3(8.5, 9.6, 24.5), target: new Vector3(2.6, 0.2, 2) };

export class View {
  readonly camera = new PerspectiveCamera(38, 1, 0.3, 500);
  readonly controls: OrbitControls;
  readonly figures: FiguresView;
  readonly lines = new LinesView();
  readonly flashes = new Flashes();
  /** Whether the picture is out of date. A paused page draws only when it is. */
  isStale = true;

  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #street = new StreetView();
  readonly #sun = new DirectionalLight(0xfff0d8, 2.5);

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly game: Game,
  ) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;

    const sun = this.#sun;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.radius = 2;
    this.figures = new FiguresView(game);
    this.#scene.background = new Color(SKY);
    this.#scene.fog = new Fog(SKY, 45, 230);
    this.#scene.add(new HemisphereLight(0xd8e8ff, 0xd9c3a8, 1.9), sun, sun.target);
    this.#scene.add(this.#street, this.figures, this.lines, this.flashes);

    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { minDistance: 2, maxDistance: 90, maxPolarAngle: 1.52 });
    Object.assign(this.controls, {
      screenSpacePanning: false,
      zoomToCursor: true,
      maxTargetRadius: 60,
    });
    this.controls.addEventListener("change", () => (this.isStale = true));
    this.goHome();
    this.#resize();
    window.addEventListener("resize", () => this.#resize());
  }

  goHome(): void {
    this.look(HOME.eye, HOME.target);
  }

  look(eye: Vec3, target: Vec3): void {
    this.camera.position.copy(eye);
    this.controls.target.copy(target);
    this.controls.update();
    this.camera.updateMatrixWorld();
  }

  rayAt({ clientX, clientY }: MouseEvent): Ray {
    const { clientWidth, clientHeight } = this.canvas;
    const caster = new Raycaster();
    const point = new Vector2((2 * clientX) / clientWidth - 1, 1 - (2 * clientY) / clientHeight);
    caster.setFromCamera(point, this.camera);
    return caster.ray;
  }

  draw(): void {
    this.isStale = false;
    this.#street.update(this.game.truck);
    this.figures.update(this.camera.position);
    this.lines.update(this.game, this.camera.position, this.controls.target);
    this.flashes.update(this.game.time);
    this.#aimShadows();
    this.#renderer.render(this.#scene, this.camera);
  }

  /** The shadow map covers what the camera looks at, so it is sharper from close by. */
  #aimShadows(): void {
    const { position, target, shadow } = this.#sun;
    const reach = MathUtils.clamp(1.3 * this.controls.getDistance(), 14, 80);
    target.position.copy(this.controls.target);
    position.copy(target.position).addScaledVector(TOWARD_SUN, 100);
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      bottom: -reach,
      top: reach,
      far: 200,
    });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = reach / 600;
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = clientWidth / Math.max(clientHeight, 1);
    this.camera.fov = this.camera.aspect < 1 ? 62 : 38;
    this.camera.updateProjectionMatrix();
    this.isStale = true;
  }
}
