import type { Native } from "./native.js";
import { RagdollError } from "./values.js";

/**
 * An object that lives in the module's memory until it is destroyed or its simulation is collected.
 */
export abstract class Handle {
  /** @internal */
  protected readonly native: Native;
  readonly #registry: Map<number, Handle> | undefined;
  #id: number | undefined;

  /** @internal */
  constructor(native: Native, id: number, registry?: Map<number, Handle>) {
    this.native = native;
    this.#registry = registry?.set(id, this);
    this.#id = id;
  }

  /** Frees the object. Any later use throws, and destroying it again does nothing. */
  destroy(): void {
    if (this.#id !== undefined) this.free();
    this.expire();
  }

  /** Invalidates the handle, once the module no longer has the object. @internal */
  expire(): void {
    if (this.#id !== undefined) this.#registry?.delete(this.#id);
    this.#id = undefined;
  }

  /** @internal */
  get id(): number {
    if (this.#id === undefined) throw new RagdollError("it has been destroyed");
    return this.#id;
  }

  /** @internal */
  idIn(native: Native): number {
    if (native !== this.native) throw new RagdollError("it belongs to another simulation");
    return this.id;
  }

  /** @internal */
  protected abstract free(): void;
}
