import type { Body } from "./body.js";
import { Handle } from "./handle.js";

/** What one client has been told about one body. */
export class Sender extends Handle {
  /** Spent on a moving body's limbs, up to 255; an update takes 20 more. Zero is 8 for a humanoid. */
  limbBytes = 0;

  /** An update for the server's time in seconds. It is empty if there is nothing to send. */
  write(body: Body, time: number): Uint8Array {
    this.native.call("sender_write", this.id, body.idIn(this.native), this.limbBytes, time);
    return this.native.bytes().slice();
  }

  acknowledge(receipt: number): void {
    this.native.call("sender_acknowledge", this.id, receipt);
  }

  /** @internal */
  protected free(): void {
    this.native.call("sender_destroy", this.id);
  }
}
